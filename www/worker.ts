// A worker: it is sent the compiled module, and then one job at a time.
import { type Instance, instantiate, isTrap } from "./engine/instance.js";
import { drive, type Request } from "./engine/job.js";
import { builtin } from "./engine/threads.js";

export type Reply =
  | { progress: Float64Array }
  | { result: unknown; bytes: number }
  | { error: string; key?: string; trapped: boolean };

const port = builtin("node:worker_threads")?.parentPort ?? (globalThis as unknown as MessagePort);
const reply = (message: Reply): void => port.postMessage(message);
let instance: Instance;

async function handle(data: WebAssembly.Module | Request): Promise<unknown> {
  if ("kind" in data) return drive(instance.engine, data, 80, (progress) => reply({ progress }));
  instance = await instantiate(data);
  return undefined;
}

function refuse(error: Error & { key?: string }): void {
  reply({ error: error.message, key: error.key, trapped: isTrap(error) });
}

port.addEventListener("messageerror", () => refuse(new Error("the module cannot be shared")));
port.addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  handle(data).then((result) => reply({ result, bytes: instance.memory.buffer.byteLength }), refuse);
});
