// Hands an experiment's batches to workers until none is left.
import type { Experiment } from "../../build/bindings.js";
import { type Pool, performHere } from "./pool.js";

export async function conduct(
  experiment: Experiment,
  pool: Pool,
  workers: number,
  outer: AbortSignal | undefined,
  /** If it gives a promise, that worker waits for it. */
  onBatch: () => void | Promise<void>,
): Promise<void> {
  const failed = new AbortController();
  const signal = outer ? AbortSignal.any([outer, failed.signal]) : failed.signal;
  const lane = async (index: number): Promise<void> => {
    signal.throwIfAborted();
    // Without workers, one lane keeps the page's thread busy enough.
    for (let next; !(index > 0 && pool.refused) && (next = experiment.nextBatch());) {
      const [point, scenario, detail] = next;
      const request = { kind: "batch", scenario, detail } as const;
      const tally = await (workers > 0 ? pool.perform(request, signal) : performHere(request, signal));
      signal.throwIfAborted();
      experiment.absorb(point, tally as string);
      await onBatch();
      signal.throwIfAborted();
    }
  };
  try {
    await Promise.all(Array.from({ length: Math.max(workers, 1) }, (_, index) => lane(index)));
  } finally {
    failed.abort();
  }
}
