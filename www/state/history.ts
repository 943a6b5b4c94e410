// Undo and Redo, for all that one playground holds: its scenario, its figures and its sheets.
import { batch, type Signal, signal } from "@preact/signals";

/** Brings something back to how it was, and gives the way to reverse that. */
export type Restore = () => Restore;

interface Step {
  restores: Restore[];
  /** The text that is being typed, if the step is typing. */
  typing?: string;
}

const MOST_STEPS = 300;
/** Milliseconds without typing, after which the next key starts a new step. */
const TYPING_PAUSE = 1000;

/** Brings back the value that `read` gives now. */
export function restoring<Value>(read: () => Value, write: (value: Value) => void): Restore {
  const value = read();
  return () => {
    const reverse = restoring(read, write);
    write(value);
    return reverse;
  };
}

export class History {
  #past = signal<Step[]>([]);
  #future = signal<Step[]>([]);
  /** The step of the action that is under way, which all of its changes join. */
  #joined: Restore[] | undefined;
  #lastTyped = -Infinity;

  get canUndo(): boolean {
    return this.#past.value.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.value.length > 0;
  }

  /** Notes how to reverse a change. Changes with the same `typing`, made without a pause, are one step. */
  record(restore: Restore, typing?: string): void {
    if (this.#joined) this.#joined.push(restore);
    else this.#add({ restores: [restore], typing });
  }

  #add(step: Step): void {
    const past = this.#past.peek();
    const now = performance.now();
    const goesOn = step.typing && step.typing === past.at(-1)?.typing && now - this.#lastTyped < TYPING_PAUSE;
    this.#lastTyped = now;
    if (goesOn) return;
    batch(() => {
      this.#past.value = [...past.slice(1 - MOST_STEPS), step];
      this.#future.value = [];
    });
  }

  /** Makes one step of all that `action` changes, with whatever follows from that at once. */
  together<T>(action: () => T): T {
    if (this.#joined) return action();
    const restores: Restore[] = [];
    try {
      return this.#joining(restores, action);
    } finally {
      if (restores.length > 0) this.#add({ restores });
    }
  }

  /** Makes no step for what `action` changes, since that only completes an earlier step. */
  unrecorded<T>(action: () => T): T {
    return this.#joined ? action() : this.#joining([], action);
  }

  #joining<T>(restores: Restore[], action: () => T): T {
    this.#joined = restores;
    try {
      return action();
    } finally {
      this.#joined = undefined;
    }
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  #travel(from: Signal<Step[]>, to: Signal<Step[]>): void {
    const step = from.peek().at(-1);
    if (!step) return;
    this.#lastTyped = -Infinity;
    this.unrecorded(() =>
      batch(() => {
        from.value = from.peek().slice(0, -1);
        const restores = step.restores.toReversed().map((restore) => restore());
        to.value = [...to.peek(), { restores }];
      }),
    );
  }
}
