// Long work that the user can start, stop and start again. Only the latest start is ever reported.
import { batch, signal } from "@preact/signals";
import { isCrash } from "../engine/instance.js";
import type { Lab } from "./lab.js";

export type TaskState = "idle" | "running" | "stopped" | "done" | "failed";

export class Task<Result, Progress = never> {
  readonly state = signal<TaskState>("idle");
  /** The latest report of the work. It stays when the work is stopped. */
  readonly progress = signal<Progress | undefined>(undefined);
  readonly result = signal<Result | undefined>(undefined);
  /** Why the work has failed. */
  readonly failure = signal("");
  #running: AbortController | undefined;

  /** A failure goes to the playground's alert, unless the owner shows `failure` itself. */
  constructor(
    private lab: Lab,
    private failureShownBy: "alert" | "owner" = "alert",
  ) {}

  get isRunning(): boolean {
    return this.state.value === "running";
  }

  /** Replaces any earlier work. It gives `undefined` if the work fails, is stopped or is replaced. */
  async run(
    work: (aborted: AbortSignal, report: (progress: Progress) => void) => Promise<Result>,
  ): Promise<Result | undefined> {
    this.#reset("running");
    this.#running = new AbortController();
    const aborted = this.#running.signal;
    try {
      const result = await work(aborted, (progress) => {
        if (!aborted.aborted) this.progress.value = progress;
      });
      if (aborted.aborted) return undefined;
      batch(() => {
        this.result.value = result;
        this.state.value = "done";
      });
      return result;
    } catch (error) {
      if (!aborted.aborted) this.#fail(error);
      return undefined;
    }
  }

  #fail(error: unknown): void {
    batch(() => {
      this.failure.value = error instanceof Error ? error.message : String(error);
      this.state.value = "failed";
    });
    if (this.failureShownBy === "alert" || isCrash(error)) this.lab.fail(error);
  }

  /** Ends work that is under way. A result stays. */
  stop(): void {
    this.#running?.abort();
    if (this.state.peek() === "running") this.state.value = "stopped";
  }

  /** Ends the work, and forgets its result. */
  reset(): void {
    this.#reset("idle");
  }

  #reset(state: TaskState): void {
    this.#running?.abort();
    batch(() => {
      this.state.value = state;
      this.progress.value = undefined;
      this.result.value = undefined;
      this.failure.value = "";
    });
  }
}
