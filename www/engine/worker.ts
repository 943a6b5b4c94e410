// A worker: it is sent the compiled module, and then one job at a time.
import type { Progress, Request } from "../../build/bindings.js";
import { type Instance, instantiate, isTrap } from "./instance.js";
import { runJob } from "./job.js";
import { builtin } from "./threads.js";

/** A job, with the number of workers that can help it; or what they found. */
export type Order = WebAssembly.Module | { request: Request; helpers: number } | { tallies: string[] };

export type Reply =
  | { progress: Progress }
  | { batches: number[] }
  | { result: unknown; bytes: number }
  /** `details` are the error's own properties, such as `key`, which posting an Error would lose. */
  | { error: string; details?: object; trapped: boolean };

const port = builtin("node:worker_threads")?.parentPort ?? (globalThis as unknown as MessagePort);
const reply = (message: Reply): void => port.postMessage(message);
let instance: Instance;
let resume: (tallies: string[]) => void;

function run(batches: number[]): Promise<string[]> {
  reply({ batches });
  return new Promise((resolve) => (resume = resolve));
}

async function handle(data: Order): Promise<unknown> {
  if ("request" in data) {
    const helpers = data.helpers > 0 ? { count: data.helpers, run } : undefined;
    return runJob(instance.engine, data.request, 80, (progress) => reply({ progress }), helpers);
  }
  instance = await instantiate(data);
  return undefined;
}

function refuse(error: Error): void {
  reply({ error: error.message, details: { ...error }, trapped: isTrap(error) });
}

port.addEventListener("messageerror", () => refuse(new Error("The module cannot be sent to a worker.")));
port.addEventListener("message", ({ data }: MessageEvent<Order>) => {
  if ("tallies" in data) return resume(data.tallies);
  handle(data).then((result) => reply({ result, bytes: instance.memory.buffer.byteLength }), refuse);
});
