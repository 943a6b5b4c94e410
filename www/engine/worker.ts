// A worker: it is sent the compiled module, and then one job at a time.
import type { Progress, Request } from "../../build/bindings.js";
import { type Instance, instantiate, isTrap } from "./instance.js";
import { runJob } from "./job.js";
import { builtin } from "./threads.js";

export type Reply =
  | { progress: Progress }
  | { result: unknown; bytes: number }
  /** `details` are the error's own properties, such as `key`, which posting an Error would lose. */
  | { error: string; details?: object; trapped: boolean };

const port = builtin("node:worker_threads")?.parentPort ?? (globalThis as unknown as MessagePort);
const reply = (message: Reply): void => port.postMessage(message);
let instance: Instance;

async function handle(data: WebAssembly.Module | Request): Promise<unknown> {
  if ("kind" in data) return runJob(instance.engine, data, 80, (progress) => reply({ progress }));
  instance = await instantiate(data);
  return undefined;
}

function refuse(error: Error): void {
  reply({ error: error.message, details: { ...error }, trapped: isTrap(error) });
}

port.addEventListener("messageerror", () => refuse(new Error("The module cannot be sent to a worker.")));
port.addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  handle(data).then((result) => reply({ result, bytes: instance.memory.buffer.byteLength }), refuse);
});
