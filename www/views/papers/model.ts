// The claims in Papers, and the work that tests them.
import { signal } from "@preact/signals";
import type { ClaimInfo, Experiment, Exploration, Finding } from "../../../build/bindings.js";
import { runExperiment } from "../../engine/experiment.js";
import { release } from "../../engine/instance.js";
import { yieldToBrowser } from "../../engine/job.js";
import { cores } from "../../engine/threads.js";
import type { Lab, ViewModel } from "../../state/lab.js";

export class Claim {
  readonly size = signal("64");
  readonly state = signal<"waiting" | "measuring…" | "measured" | "not measured">("waiting");
  readonly finding = signal<Finding | undefined>(undefined);
  readonly refusal = signal("");
  /** The searches that have ended, and the states of the one that is running. */
  readonly searched = signal<Exploration[]>([]);
  readonly searching = signal<number | undefined>(undefined);
  #experiment: Experiment | undefined;
  #running: AbortController | undefined;
  /** The width and theme of the finding's figure. */
  #drawnFor: string | undefined;

  constructor(
    private lab: Lab,
    readonly info: ClaimInfo,
  ) {}

  get ruling(): string | undefined {
    return this.state.value === "measured" ? this.finding.value?.ruling : this.state.value;
  }

  async measure(size = this.size.value): Promise<void> {
    const { lab } = this;
    this.#running?.abort();
    const { signal: aborted } = (this.#running = new AbortController());
    [this.size.value, this.state.value, this.refusal.value] = [size, "measuring…", ""];
    let spare: Experiment | undefined;
    try {
      spare = lab.engine.Experiment.ofClaim(this.info.id, size);
      await runExperiment(spare, lab.host.pool, cores(), aborted);
      await yieldToBrowser();
      if (aborted.aborted) return;
      [this.#experiment, spare, this.#drawnFor] = [spare, this.#experiment, undefined];
      this.state.value = "measured";
    } catch (error) {
      if (!aborted.aborted) this.#fail(error);
    } finally {
      release(spare);
    }
  }

  /** Runs the searches that are left, one after another. */
  async search(): Promise<void> {
    this.#running?.abort();
    const { signal: aborted } = (this.#running = new AbortController());
    [this.state.value, this.refusal.value] = ["measured", ""];
    try {
      for (const link of this.info.searches.slice(this.searched.value.length)) {
        this.searching.value = 0;
        const request = { kind: "explore", scenario: this.lab.engine.read(link), options: {} } as const;
        const found = await this.lab.host.pool.perform(request, aborted, ({ states }) => {
          if (!aborted.aborted) this.searching.value = states;
        });
        if (aborted.aborted) return;
        this.searched.value = [...this.searched.value, found];
      }
    } catch (error) {
      if (aborted.aborted) return;
      this.#fail(error);
    }
    this.searching.value = undefined;
  }

  stopSearching(): void {
    if (this.searching.value !== undefined) this.#running?.abort();
    this.searching.value = undefined;
  }

  #fail(error: unknown): void {
    if (error instanceof WebAssembly.RuntimeError) return this.lab.fail(error);
    // A size that is refused leaves the last finding in place.
    this.state.value = this.#experiment && this.finding.value ? "measured" : "not measured";
    this.refusal.value = (error as Error).message;
  }

  /** Judges the claim once it is measured, and again if its figure needs another width or theme. */
  draw(width: number, dark: boolean): void {
    const searched = this.searched.value;
    const look = `${width} ${dark} ${searched.length}`;
    if (this.state.value !== "measured" || this.#drawnFor === look) return;
    this.#drawnFor = look;
    try {
      const room = Math.max(width, 280);
      const [verdicts, states] = [
        searched.map((it) => it.verdict),
        Float64Array.from(searched, (it) => it.states),
      ];
      this.finding.value =
        this.info.searches.length > 0
          ? this.lab.engine.searchFinding(verdicts, states, room, dark)
          : this.#experiment?.finding(this.info.id, room, dark);
    } catch (error) {
      this.#fail(error);
    }
  }

  watch(point: number, trial: number): void {
    const run = this.lab.attempt(() => this.#experiment?.trial(point, trial));
    if (run) this.lab.openFound(run, `${this.info.title}. This is the run behind the mark.`);
  }

  dispose(): void {
    this.#running?.abort();
    release(this.#experiment);
    this.#experiment = this.#drawnFor = undefined;
  }
}

/** Measures the claims one after another, while they can be seen. */
export class Claims implements ViewModel {
  readonly all: Claim[];
  #shown = false;
  #busy = false;

  constructor(private lab: Lab) {
    this.all = lab.engine.claims().map((info) => new Claim(lab, info));
  }

  follow(): void {
    this.#shown = true;
    if (!this.#busy) void this.#work();
  }

  async #work(): Promise<void> {
    this.#busy = true;
    for (const claim of this.all) {
      if (!this.#shown || !this.lab.visible.value) break;
      if (claim.state.value === "waiting") await claim.measure().then(yieldToBrowser);
    }
    this.#busy = false;
  }

  leave(): void {
    this.#shown = false;
    for (const claim of this.all) claim.stopSearching();
  }

  dispose(): void {
    this.leave();
    for (const claim of this.all) claim.dispose();
  }
}
