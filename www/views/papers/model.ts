// The claims in Papers, and the work that tests them.
import { signal } from "@preact/signals";
import type { ClaimInfo, Experiment, Exploration, Finding, Spot } from "../../../build/bindings.js";
import { runExperiment } from "../../engine/experiment.js";
import { isCrash, release } from "../../engine/instance.js";
import { yieldToBrowser } from "../../engine/job.js";
import { cores } from "../../engine/threads.js";
import type { Lab, ViewModel } from "../../state/lab.js";
import { Task } from "../../state/task.js";

export class Claim {
  readonly size = signal("64");
  readonly finding = signal<Finding | undefined>(undefined);
  /** The searches that have ended. */
  readonly searched = signal<Exploration[]>([]);
  /** Its progress is the states of the search that is running. */
  readonly searching: Task<void, number>;
  #measuring: Task<void>;
  /** Why the measurements could not be judged. */
  #unjudged = signal("");
  #experiment: Experiment | undefined;
  /** The width and theme of the finding's figure. */
  #drawnFor: string | undefined;

  constructor(
    private lab: Lab,
    readonly info: ClaimInfo,
  ) {
    this.searching = new Task(lab, "owner");
    this.#measuring = new Task(lab, "owner");
  }

  get refusal(): string {
    return this.#measuring.failure.value || this.searching.failure.value || this.#unjudged.value;
  }

  get state(): "waiting" | "measuring…" | "measured" | "not measured" {
    const state = this.#measuring.state.value;
    if (state === "idle") return "waiting";
    if (state === "running") return "measuring…";
    // A size that is refused leaves the last finding in place.
    return this.refusal && !this.finding.value ? "not measured" : "measured";
  }

  get ruling(): string | undefined {
    return this.state === "measured" ? this.finding.value?.ruling : this.state;
  }

  async measure(size = this.size.value): Promise<void> {
    const { lab } = this;
    this.size.value = size;
    this.#unjudged.value = "";
    await this.#measuring.run(async (aborted) => {
      let spare: Experiment | undefined = lab.engine.Experiment.ofClaim(this.info.id, size);
      try {
        await runExperiment(spare, lab.host.pool, cores(), aborted);
        await yieldToBrowser();
        if (aborted.aborted) return;
        [this.#experiment, spare] = [spare, this.#experiment];
        this.#drawnFor = undefined;
      } finally {
        release(spare);
      }
    });
  }

  /** Runs the searches that are left, one after another. */
  search(): void {
    const { engine, host } = this.lab;
    void this.searching.run(async (aborted, report) => {
      for (const link of this.info.searches.slice(this.searched.value.length)) {
        report(0);
        const request = { kind: "explore", scenario: engine.read(link), options: {} } as const;
        const found = await host.pool.perform(request, aborted, ({ states }) => report(states));
        if (aborted.aborted) return;
        this.searched.value = [...this.searched.value, found];
      }
    });
  }

  /** Judges the claim once it is measured, and again if its figure needs another width or theme. */
  draw(width: number, dark: boolean): void {
    const searched = this.searched.value;
    const look = `${width} ${dark} ${searched.length}`;
    if (this.state !== "measured" || this.#drawnFor === look) return;
    this.#drawnFor = look;
    try {
      const room = Math.max(width, 280);
      const verdicts = searched.map((it) => it.verdict);
      const states = Float64Array.from(searched, (it) => it.states);
      this.finding.value =
        this.info.searches.length > 0
          ? this.lab.engine.searchFinding(verdicts, states, room, dark)
          : this.#experiment?.finding(this.info.id, room, dark);
    } catch (error) {
      if (isCrash(error)) this.lab.fail(error);
      this.#unjudged.value = (error as Error).message;
    }
  }

  watch({ trial, link }: Spot): void {
    const run = trial ? this.lab.attempt(() => this.#experiment?.trial(...trial)) : link;
    if (run) this.lab.openFound(run, `${this.info.title}. This is the run behind the mark.`);
  }

  dispose(): void {
    this.#measuring.stop();
    this.searching.stop();
    release(this.#experiment);
    this.#experiment = undefined;
    this.#drawnFor = undefined;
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
      if (claim.state === "waiting") await claim.measure().then(yieldToBrowser);
    }
    this.#busy = false;
  }

  leave(): void {
    this.#shown = false;
    for (const claim of this.all) claim.searching.stop();
  }

  dispose(): void {
    this.leave();
    for (const claim of this.all) claim.dispose();
  }
}
