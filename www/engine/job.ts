// Runs one job in slices. Workers and the calling thread share this.
import type { Outcome, Progress, Request } from "../../build/bindings.js";
import { type Engine, isCrash, Trap } from "./instance.js";
import { beginRun } from "./run.js";

/** What a request of this kind gives. */
export type Result<Of extends Request> = Extract<Outcome, { kind: Of["kind"] }>["value"];

export type OnProgress = (progress: Progress) => void;

/** Other workers, which can run batches of an exploration's hunt. */
export interface Helpers {
  count: number;
  /** Gives each batch's tally. */
  run(batches: number[]): Promise<string[]>;
}

/** Enough that a worker seldom waits for the slowest. */
const BATCHES_PER_HELPER = 6;

/** A millisecond or two of work, in messages. */
const SLICE = 50_000;

/** Calls `pause` each time the job has had the thread for `milliseconds`. */
export async function runJob<Of extends Request>(
  engine: Engine,
  request: Of,
  milliseconds: number,
  pause: (progress: Progress) => void | Promise<void>,
  helpers?: Helpers,
): Promise<Result<Of>> {
  let job;
  try {
    const begun =
      request.kind === "run" ? beginRun(engine, request.scenario, SLICE) : new engine.Job(request);
    if (!(begun instanceof engine.Job)) return begun as Result<Of>;
    job = begun;
    let began = performance.now();
    while (!job.advance(SLICE)) {
      const batches = helpers ? [...job.batchesToShare(BATCHES_PER_HELPER * helpers.count)] : [];
      if (helpers && batches.length > 0)
        for (const [at, tally] of (await helpers.run(batches)).entries()) job.absorb(batches[at] ?? 0, tally);
      if (performance.now() - began < milliseconds) continue;
      await pause(job.progress());
      began = performance.now();
    }
    // Taking the outcome frees the job.
    const finished = job;
    job = undefined;
    return finished.outcome().value as Result<Of>;
  } catch (error) {
    if (!isCrash(error)) throw error;
    job = undefined;
    throw new Trap(error);
  } finally {
    job?.free();
  }
}

/** Lets other tasks run. It uses no timer, since a background tab slows timers to one a second. */
export function yieldToBrowser(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => {
      port1.close();
      resolve();
    });
    port1.start();
    port2.postMessage(0);
  });
}
