// The Check button's work, and the failing run that it shows.
import { computed } from "@preact/signals";
import type { Check } from "../../../build/bindings.js";
import { copyScenario } from "../../engine/arguments.js";
import { changed, SEARCH_KEYS } from "../../state/keys.js";
import type { Lab, Model } from "../../state/lab.js";
import { withFound, withoutFound } from "../../state/moves.js";
import { Task } from "../../state/task.js";

export class Checking implements Model {
  /** Its progress is the share of the work that is done. */
  readonly task: Task<Check, number>;
  /** Whether the run on show is the one in which the check failed. */
  readonly showsFailure = computed(() => {
    const { lab } = this;
    const counterexample = this.task.result.value?.counterexample;
    const run = counterexample && lab.attempt(() => lab.engine.read(copyScenario(counterexample)));
    return run !== undefined && lab.identity([], run) === lab.identity();
  });
  /** The scenario that the task is about. */
  #checked = "";

  constructor(private lab: Lab) {
    this.task = new Task(lab);
  }

  get #identity(): string {
    return this.lab.identity(SEARCH_KEYS, this.lab.ownKeys);
  }

  follow(): void {
    if (this.#identity !== this.#checked) this.task.reset();
  }

  /** It always checks the user's own scenario, even while a failing run is on show. */
  async start(): Promise<void> {
    const { lab } = this;
    const { engine, host } = lab;
    const request = { kind: "check", scenario: lab.ownKeys } as const;
    this.#checked = this.#identity;
    const found = await this.task.run((aborted, report) =>
      host.pool.perform(request, aborted, ({ fraction }) => report(fraction)),
    );
    if (!found) return;
    const { counterexample } = found;
    if (!counterexample && !lab.showsFound) return;
    lab.act((state) => {
      const run = counterexample && engine.read(copyScenario(counterexample));
      if (run && lab.identity([], run) !== lab.identity([], lab.ownKeys))
        return withFound(engine, state, run, "");
      const mine = withoutFound(engine, state);
      return run ? { ...mine, keys: changed(mine.keys, { step: run.step }) } : mine;
    });
  }

  dispose(): void {
    this.task.stop();
  }
}
