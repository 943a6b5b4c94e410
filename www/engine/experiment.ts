// Gives an experiment's batches of trials to workers until none is left.
import type { Experiment } from "../../build/bindings.js";
import { type Pool, performHere } from "./pool.js";

/**
 * Each point's batches are added in the order of their trials. So a point always holds its first so
 * many trials, and an experiment that is stopped can be continued, or repeated up to the same place.
 */
export async function runExperiment(
  experiment: Experiment,
  pool: Pool,
  workers: number,
  outer?: AbortSignal,
  onResults?: () => void,
): Promise<void> {
  outer?.throwIfAborted();
  // Ends the other workers when one fails. Safari before 17.4 has no `AbortSignal.any`.
  const stop = new AbortController();
  const { signal } = stop;
  const abort = (): void => stop.abort(outer?.reason);
  outer?.addEventListener("abort", abort);
  const waiting: { tally?: string }[][] = [];

  const work = async (worker: number): Promise<void> => {
    // If the host refuses workers, one loop is enough to keep the page's thread busy.
    for (let next; !(worker > 0 && pool.refused) && (next = experiment.nextBatch());) {
      const { point, request } = next;
      const queue = (waiting[point] ??= []);
      const batch: { tally?: string } = {};
      queue.push(batch);
      batch.tally = await (workers > 0 ? pool.perform(request, signal) : performHere(request, signal));
      signal.throwIfAborted();
      if (queue[0] !== batch) continue;
      for (let tally; (tally = queue[0]?.tally) !== undefined; queue.shift()) experiment.absorb(point, tally);
      onResults?.();
      signal.throwIfAborted();
    }
  };
  try {
    await Promise.all(
      Array.from({ length: Math.max(experiment.workers(workers), 1) }, (_, worker) => work(worker)),
    );
  } finally {
    outer?.removeEventListener("abort", abort);
    stop.abort();
  }
}
