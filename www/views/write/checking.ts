// The Check button's work, and the failing run that it opens.
import { signal } from "@preact/signals";
import type { Check, Keys } from "../../../build/bindings.js";
import { copyScenario } from "../../engine/arguments.js";
import { type Lab, type Model, only } from "../../state/lab.js";

export class Checking implements Model {
  /** The share of the work that is done, while there is a check under way. */
  readonly progress = signal<number | undefined>(undefined);
  readonly result = signal<Check | undefined>(undefined);
  /** The scenario that a failing run has replaced, for as long as that run is on show. */
  readonly replaced = signal<{ keys: Keys; by: string } | undefined>(undefined);
  /** The run that `progress` and `result` belong to. */
  #identity = "";
  #running: AbortController | undefined;

  constructor(private lab: Lab) {}

  /** Stays the same while only the program changes. */
  #setting(keys: Keys): string {
    return this.lab.identity(
      [],
      only(keys, (key) => key !== "program"),
    );
  }

  follow(): void {
    if (this.replaced.value?.by !== this.#setting(this.lab.keys)) this.replaced.value = undefined;
    if (this.lab.identity() === this.#identity) return;
    this.stop();
    this.result.value = undefined;
  }

  /** The writer's own network and settings, with the program as it is now. */
  get #own(): Keys {
    const { keys } = this.lab;
    return { ...(this.replaced.value?.keys ?? keys), program: keys.program ?? "" };
  }

  async start(): Promise<void> {
    const [{ lab }, scenario] = [this, this.#own];
    this.stop();
    const { signal: aborted } = (this.#running = new AbortController());
    [this.#identity, this.progress.value, this.result.value] = [lab.identity(), 0, undefined];
    try {
      const request = { kind: "check", scenario } as const;
      const found = await lab.host.pool.perform(request, aborted, ({ fraction }) => {
        if (!aborted.aborted) this.progress.value = fraction;
      });
      if (aborted.aborted) return;
      this.stop();
      if (found.counterexample) this.#open(lab.engine.read(copyScenario(found.counterexample)), scenario);
      [this.#identity, this.result.value] = [lab.identity(), found];
    } catch (error) {
      if (aborted.aborted) return;
      this.stop();
      lab.fail(error);
    }
  }

  #open(run: Keys, own: Keys): void {
    const { lab } = this;
    if (lab.identity([], run) === lab.identity()) return;
    lab.host.remember();
    if (this.#show(run) && this.#setting(run) !== this.#setting(own))
      this.replaced.value = { keys: own, by: this.#setting(lab.keys) };
  }

  /** Opens another run, shown as this one is. */
  #show(run: Keys): boolean {
    const { engine, here } = this.lab;
    const display = only(here, (key) => !engine.shapesRun(key) && !["step", "done"].includes(key));
    return this.lab.open(() => engine.read({ ...only(run, engine.shapesRun), ...display }));
  }

  goBack(): void {
    this.#show(this.#own);
  }

  stop(): void {
    this.#running?.abort();
    this.progress.value = undefined;
  }

  dispose(): void {
    this.#running?.abort();
  }
}
