// The cost search of Write: started by one press, stopped, and shown while it is about this program.
import { computed, effect, signal } from "@preact/signals";
import type { Cost, CostPoint } from "../../../build/bindings.js";
import { only } from "../../state/keys.js";
import type { Lab, Model } from "../../state/lab.js";
import { Task } from "../../state/task.js";

/** The search chooses these itself, so a change to one leaves its result true. */
const CHOSEN_BY_SEARCH = ["labels", "seed", "schedule", "coins"];

export class Costing implements Model {
  /** Its progress is the share of the work that is done. */
  readonly task: Task<Cost, number>;
  /** All that is known so far. It stays when the search is stopped. */
  readonly found = signal<Cost | undefined>(undefined);
  /** Whether the card is on show. */
  readonly isOpen = signal(false);
  /** What a search would be about now. It is empty while a typed program does not load. */
  #identity = computed(() => {
    const { lab } = this;
    if (!lab.isOpen || lab.view !== "write" || lab.place.draft) return "";
    // It also tries rings of every size.
    const isChosen = (key: string): boolean =>
      CHOSEN_BY_SEARCH.includes(key) ||
      (key === "topology" && (lab.ownKeys.topology ?? "").startsWith("ring:"));
    const general = only(lab.ownKeys, (key) => !isChosen(key));
    return lab.identity(["sizes", "vary"], general);
  });
  #searched = "";
  #stopWatching: () => void;

  constructor(private lab: Lab) {
    this.task = new Task(lab, "owner");
    this.#stopWatching = effect(() => {
      if (this.#identity.value === this.#searched) return;
      this.task.stop();
      this.isOpen.value = false;
    });
  }

  /** Shows the card, and searches unless it has the whole answer already. */
  open(): void {
    const state = this.task.state.value;
    const isKnown = this.#identity.value === this.#searched && (state === "done" || state === "running");
    if (!isKnown) void this.start();
    this.isOpen.value = true;
  }

  close(): void {
    this.task.stop();
    this.isOpen.value = false;
  }

  async start(): Promise<void> {
    const { lab } = this;
    const request = { kind: "cost", scenario: lab.ownKeys } as const;
    this.#searched = this.#identity.value;
    this.found.value = undefined;
    const whole = await this.task.run((aborted, report) =>
      lab.host.pool.perform(request, aborted, ({ fraction, cost }) => {
        if (cost && !aborted.aborted) this.found.value = cost;
        report(fraction);
      }),
    );
    if (whole) this.found.value = whole;
  }

  /** The point of the user's own size, or else the nearest. */
  nearest(points: CostPoint[]): CostPoint | undefined {
    const { nodes } = this.lab.engine.form(this.lab.ownKeys);
    return points.toSorted((a, b) => Math.abs(a.n - nodes) - Math.abs(b.n - nodes))[0];
  }

  /** Opens a run in the card's place. The search goes on, and the button Cost brings the card back. */
  show(link: string): void {
    this.isOpen.value = false;
    this.lab.openFound(link);
  }

  dispose(): void {
    this.#stopWatching();
    this.task.stop();
  }
}
