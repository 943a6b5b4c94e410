// Marks a class: the engine reads the files here, and workers mark the hand-ins.
import type { Class } from "../../build/bindings.js";
import type { ClassFile } from "../types.js";
import { yieldToBrowser } from "./job.js";
import { performHere, type Pool } from "./pool.js";

export type { ClassFile };

export interface Progress {
  done: number;
  total: number;
}

interface Marking {
  /** 0 marks on the calling thread. */
  workers: number;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** Milliseconds for which reading may hold the calling thread. */
const TIME_SLICE = 12;

export const bytesIn = ({ content }: ClassFile): Uint8Array =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;

/** A function to await between steps. It lets the page draw now and then, and throws once stopped. */
function pauses(signal: AbortSignal | undefined): () => Promise<void> {
  let began = performance.now();
  return async () => {
    if (performance.now() - began > TIME_SLICE) {
      await yieldToBrowser();
      began = performance.now();
    }
    signal?.throwIfAborted();
  };
}

export async function readFiles(
  marks: Class,
  files: readonly ClassFile[],
  signal?: AbortSignal,
): Promise<void> {
  const pause = pauses(signal);
  signal?.throwIfAborted();
  for (const file of files) {
    marks.add(file.name, bytesIn(file));
    while (marks.readNext()) await pause();
  }
}

/** Marks the hand-ins that have no marks yet. */
export async function markHandIns(
  marks: Class,
  pool: Pool,
  assignment: string,
  { workers, signal: outer, onProgress }: Marking,
): Promise<void> {
  outer?.throwIfAborted();
  // Ends the other workers when one fails.
  const stop = new AbortController();
  const { signal } = stop;
  const abort = (): void => stop.abort(outer?.reason);
  outer?.addEventListener("abort", abort);
  const pause = pauses(signal);
  const waiting = [...marks.unmarked()];
  const total = waiting.length;
  let done = 0;
  const work = async (worker: number): Promise<void> => {
    // If the host refuses workers, one loop is enough to keep the page's thread busy.
    while (worker === 0 || !pool.refused) {
      const next = waiting.shift();
      if (next === undefined) return;
      const request = { kind: "handIn", assignment, handIn: marks.handIn(next) } as const;
      const job = workers > 0 ? pool.perform(request, signal) : performHere(request, signal);
      // One hand-in that cannot be marked, even for lack of memory, must not stop the others.
      const result = await job.catch((error: Error) => error.message);
      await pause();
      if (typeof result === "string") marks.refuse(next, result);
      else marks.absorb(next, result);
      onProgress?.({ done: ++done, total });
    }
  };
  try {
    onProgress?.({ done, total });
    const loops = Math.max(Math.min(workers, total), 1);
    await Promise.all(Array.from({ length: loops }, (_, worker) => work(worker)));
  } finally {
    outer?.removeEventListener("abort", abort);
    stop.abort();
  }
}
