// Runs jobs in workers or, where a host refuses them, in slices on the calling thread.
import type { Progress, Request } from "../../build/bindings.js";
import source from "../../build/worker.js";
import { isTrap } from "./instance.js";
import { type Helpers, type OnProgress, type Result, runJob, yieldToBrowser } from "./job.js";
import { Slot, wasmModule } from "./module.js";
import { builtin, cores } from "./threads.js";
import type { Order, Reply } from "./worker.js";

/** Wasm memory never shrinks, so an instance that has grown past this is not kept. */
const KEPT_BYTES = 160 << 20;
/** Milliseconds for which a job may hold the calling thread. */
const TIME_SLICE = 12;

/** Jobs on the calling thread have their own instance, so that a trap in one does not stop the page. */
export const local = new Slot();
let workerUrl: string | undefined;
let lastPause = 0;

export async function performHere<Of extends Request>(
  request: Of,
  signal?: AbortSignal,
  onProgress?: OnProgress,
  helpers?: Helpers,
): Promise<Result<Of>> {
  const { engine, memory } = await local.get();
  const pause = async (progress?: Progress): Promise<void> => {
    if (progress) onProgress?.(progress);
    await yieldToBrowser();
    signal?.throwIfAborted();
    lastPause = performance.now();
  };
  // Many short jobs in a row would add up to one long task.
  if (request.kind === "batch" && performance.now() - lastPause > TIME_SLICE) await pause();
  signal?.throwIfAborted();
  try {
    return await runJob(engine, request, TIME_SLICE, pause, helpers);
  } catch (error) {
    if (isTrap(error)) local.discard();
    throw error;
  } finally {
    if (memory.buffer.byteLength > KEPT_BYTES) local.discard();
  }
}

class PooledWorker {
  /** It has trapped, been aborted or grown too large, and must not get another job. */
  spent = false;
  #worker: { postMessage(data: unknown): void; terminate(): void };
  #listener: ((reply: Reply) => void) | undefined;

  constructor() {
    const receive = (reply: Reply): void => this.#listener?.(reply);
    const fail = (): void => receive({ error: "A worker stopped unexpectedly.", trapped: true });
    const threads = builtin("node:worker_threads");
    if (threads) {
      const worker = new threads.Worker(source, { eval: true, execArgv: [] });
      worker.on("message", receive);
      worker.on("error", fail);
      this.#worker = worker;
    } else {
      const worker = new Worker(
        (workerUrl ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }))),
      );
      worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => receive(data));
      worker.addEventListener("error", fail);
      this.#worker = worker;
    }
  }

  ask(message: Order, signal: AbortSignal, onProgress?: OnProgress, helpers?: Helpers): Promise<unknown> {
    const abort = (): void => this.#listener?.({ error: "", trapped: true });
    signal.addEventListener("abort", abort);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      this.#listener = (reply) => {
        if ("progress" in reply) return onProgress?.(reply.progress);
        if ("batches" in reply) {
          const fail = (error: Error): void => this.#listener?.({ error: error.message, trapped: true });
          return void helpers
            ?.run(reply.batches)
            .then((tallies) => this.#worker.postMessage({ tallies }), fail);
        }
        this.spent = "error" in reply ? reply.trapped : reply.bytes > KEPT_BYTES;
        if ("result" in reply) resolve(reply.result);
        else reject(signal.reason ?? Object.assign(new Error(reply.error), reply.details));
      };
      this.#worker.postMessage(message);
    }).finally(() => signal.removeEventListener("abort", abort));
  }

  terminate(): void {
    this.#listener = undefined;
    this.#worker.terminate();
  }
}

export class Pool {
  #idle: PooledWorker[] = [];
  #closed = false;
  /** Set once the host has refused a worker. */
  refused = false;

  async #start(signal: AbortSignal): Promise<PooledWorker | undefined> {
    let worker;
    try {
      const module = await wasmModule();
      worker = new PooledWorker();
      await worker.ask(module, signal);
      return worker;
    } catch {
      worker?.terminate();
      signal.throwIfAborted();
      this.refused = true;
      return undefined;
    }
  }

  async perform<Of extends Request>(
    request: Of,
    signal: AbortSignal,
    onProgress?: OnProgress,
  ): Promise<Result<Of>> {
    const worker = this.#idle.pop() ?? (this.refused ? undefined : await this.#start(signal));
    if (!worker) return performHere(request, signal, onProgress);
    try {
      const helpers = cores() > 1 ? this.helpers(request, cores(), signal) : undefined;
      const order = { request, helpers: helpers?.count ?? 0 };
      return (await worker.ask(order, signal, onProgress, helpers)) as Result<Of>;
    } finally {
      if (worker.spent || this.#closed) worker.terminate();
      else this.#idle.push(worker);
    }
  }

  /** Up to `count` workers, if the request is one that they can help with. */
  helpers(request: Request, count: number, signal: AbortSignal): Helpers | undefined {
    if (request.kind !== "explore" || count === 0) return undefined;
    const run = async (batches: number[]): Promise<string[]> => {
      const left = batches.entries();
      const tallies = [] as string[];
      const work = async (): Promise<void> => {
        for (const [at, batch] of left)
          tallies[at] = await this.perform({ ...request, kind: "hunt", batch }, signal);
      };
      await Promise.all(batches.slice(0, count).map(work));
      return tallies;
    };
    return { count, run };
  }

  /** Ends the idle workers; a busy one ends with its job, or when its signal aborts. */
  close(): void {
    this.#closed = true;
    for (const worker of this.#idle.splice(0)) worker.terminate();
  }
}
