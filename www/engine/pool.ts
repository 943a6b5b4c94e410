// Runs jobs in workers or, where a host refuses them, in slices on the calling thread.
import source from "../../build/worker.js";
import type { Reply } from "../worker.js";
import { isTrap } from "./instance.js";
import { breathe, drive, type OnProgress, type Request } from "./job.js";
import { Slot, wasmModule } from "./module.js";
import { builtin } from "./threads.js";

/** Wasm memory never shrinks, so an instance that has grown past this is not kept. */
const KEPT_BYTES = 160 << 20;
/** Milliseconds for which a job may hold the calling thread. */
const PATIENCE = 12;

/** For jobs on the calling thread, so that their traps and their memory spare the page's own. */
export const local = new Slot();
let workerUrl: string | undefined;
let lastBreath = 0;

export async function performHere(
  request: Request,
  signal?: AbortSignal,
  onProgress?: OnProgress,
): Promise<unknown> {
  const { engine, memory } = await local.get();
  const pause = async (progress: Float64Array): Promise<void> => {
    onProgress?.(progress);
    await breathe();
    signal?.throwIfAborted();
    lastBreath = performance.now();
  };
  // Many short jobs in a row would add up to one long task.
  if (request.kind === "batch" && performance.now() - lastBreath > PATIENCE) await pause(new Float64Array());
  signal?.throwIfAborted();
  try {
    return await drive(engine, request, PATIENCE, pause);
  } catch (error) {
    if (isTrap(error)) local.discard();
    throw error;
  } finally {
    if (memory.buffer.byteLength > KEPT_BYTES) local.discard();
  }
}

class Hand {
  spent = false;
  #worker: { postMessage(data: unknown): void; terminate(): void };
  #listener: ((reply: Reply) => void) | undefined;

  constructor() {
    const hear = (reply: Reply): void => this.#listener?.(reply);
    const fail = (): void => hear({ error: "A worker stopped unexpectedly.", trapped: true });
    const threads = builtin("node:worker_threads");
    if (threads) {
      const worker = new threads.Worker(source, { eval: true, execArgv: [] });
      worker.on("message", hear);
      worker.on("error", fail);
      this.#worker = worker;
    } else {
      const worker = new Worker(
        (workerUrl ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }))),
      );
      worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => hear(data));
      worker.addEventListener("error", fail);
      this.#worker = worker;
    }
  }

  ask(message: Request | WebAssembly.Module, signal: AbortSignal, onProgress?: OnProgress): Promise<unknown> {
    const abort = (): void => this.#listener?.({ error: "", trapped: true });
    signal.addEventListener("abort", abort);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      this.#listener = (reply) => {
        if ("progress" in reply) return onProgress?.(reply.progress);
        this.spent = "error" in reply ? reply.trapped : reply.bytes > KEPT_BYTES;
        if ("result" in reply) resolve(reply.result);
        else reject(signal.reason ?? Object.assign(new Error(reply.error), { key: reply.key }));
      };
      this.#worker.postMessage(message);
    }).finally(() => signal.removeEventListener("abort", abort));
  }

  dismiss(): void {
    this.#listener = undefined;
    this.#worker.terminate();
  }
}

export class Pool {
  #idle: Hand[] = [];
  #closed = false;
  /** Set once the host has refused a worker. */
  refused = false;

  async #hire(signal: AbortSignal): Promise<Hand | undefined> {
    let hand;
    try {
      const module = await wasmModule();
      hand = new Hand();
      await hand.ask(module, signal);
      return hand;
    } catch {
      hand?.dismiss();
      signal.throwIfAborted();
      this.refused = true;
      return undefined;
    }
  }

  async perform(request: Request, signal: AbortSignal, onProgress?: OnProgress): Promise<unknown> {
    const hand = this.#idle.pop() ?? (this.refused ? undefined : await this.#hire(signal));
    if (!hand) return performHere(request, signal, onProgress);
    try {
      return await hand.ask(request, signal, onProgress);
    } finally {
      if (hand.spent || this.#closed) hand.dismiss();
      else this.#idle.push(hand);
    }
  }

  /** Ends the idle workers; a busy one ends with its job, or when its signal aborts. */
  close(): void {
    this.#closed = true;
    for (const hand of this.#idle.splice(0)) hand.dismiss();
  }
}
