// Marks a class: the engine reads the files here, and workers mark the hand-ins.
import type { ClassMarks } from "../../build/bindings.js";
import type { ClassFile } from "../types.js";
import { type Engine, release } from "./instance.js";
import { yieldToBrowser } from "./job.js";
import { performHere, type Pool } from "./pool.js";

export type { ClassFile };

export interface Marking {
  roster?: ClassFile;
  /** The playground's address, which the links in the CSV start with. */
  page?: string;
  separator?: string;
  /** 0 marks on the calling thread. */
  workers: number;
  signal?: AbortSignal;
  onProgress?(progress: { done: number; total: number }): void;
}

/** Milliseconds for which reading may hold the calling thread. */
const TIME_SLICE = 12;

const bytesOf = ({ content }: ClassFile): Uint8Array =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;

export async function markFiles(
  engine: Engine,
  pool: Pool,
  assignment: string,
  files: readonly ClassFile[],
  { roster, page = "", separator = ",", workers, signal: outer, onProgress }: Marking,
): Promise<ClassMarks> {
  outer?.throwIfAborted();
  // Ends the other workers when one fails.
  const stop = new AbortController();
  const { signal } = stop;
  const abort = (): void => stop.abort(outer?.reason);
  const marks = new engine.Class(assignment);
  outer?.addEventListener("abort", abort);
  let began = performance.now();
  const pause = async (): Promise<void> => {
    if (performance.now() - began > TIME_SLICE) began = await yieldToBrowser().then(() => performance.now());
    signal.throwIfAborted();
  };
  try {
    if (roster) marks.setRoster(bytesOf(roster));
    for (const file of files) {
      marks.add(file.name, bytesOf(file));
      while (marks.readNext()) await pause();
    }
    // A bad option or class list is refused before the long work.
    marks.finish(page, separator);
    const waiting = [...marks.readable()];
    const total = waiting.length;
    let done = 0;
    onProgress?.({ done, total });
    const work = async (worker: number): Promise<void> => {
      // If the host refuses workers, one loop is enough to keep the page's thread busy.
      for (let next; !(worker > 0 && pool.refused) && (next = waiting.shift()) !== undefined;) {
        const request = { kind: "handIn", assignment, handIn: marks.handIn(next) } as const;
        // One hand-in that cannot be marked, even for lack of memory, must not stop the others.
        const result = await (
          workers > 0 ? pool.perform(request, signal) : performHere(request, signal)
        ).catch((error: Error) => error.message);
        await pause();
        if (typeof result === "string") marks.refuse(next, result);
        else marks.absorb(next, result);
        onProgress?.({ done: ++done, total });
      }
    };
    await Promise.all(
      Array.from({ length: Math.max(Math.min(workers, total), 1) }, (_, worker) => work(worker)),
    );
    return marks.finish(page, separator);
  } finally {
    outer?.removeEventListener("abort", abort);
    stop.abort();
    release(marks);
  }
}
