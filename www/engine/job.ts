// Drives one job in slices. Workers and the calling thread share this.
import { type Engine, isTrap, Trap } from "./instance.js";

export interface Request {
  kind: "run" | "digest" | "survey" | "batch" | "explore" | "mark";
  scenario: unknown;
  detail?: unknown;
}

export type OnProgress = (numbers: Float64Array) => void;

/** A millisecond or two of work. */
const SLICE = 50_000;

/** Calls `pause` whenever the job has had the thread for `patience` milliseconds. */
export async function drive(
  engine: Engine,
  { kind, scenario, detail }: Request,
  patience: number,
  pause: (progress: Float64Array) => void | Promise<void>,
): Promise<unknown> {
  let job;
  try {
    job = new engine.Job(kind, scenario, detail);
    let began = performance.now();
    while (!job.advance(SLICE)) {
      if (performance.now() - began < patience) continue;
      await pause(job.progress());
      began = performance.now();
    }
    return job.result();
  } catch (error) {
    if (!isTrap(error)) throw error;
    job = undefined;
    throw new Trap();
  } finally {
    job?.free();
  }
}

/** Lets other tasks run. Timers would be slowed to a crawl in a background tab. */
export function breathe(): Promise<void> {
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
