// Measure's experiments: started, stopped, continued, and kept while the settings change.
import { signal } from "@preact/signals";
import type { Experiment, Keys, Plan } from "../../../build/bindings.js";
import { runExperiment } from "../../engine/experiment.js";
import { release } from "../../engine/instance.js";
import { yieldToBrowser } from "../../engine/job.js";
import { cores } from "../../engine/threads.js";
import { only, SWEEP_KEYS } from "../../state/keys.js";
import type { Lab, ViewModel } from "../../state/lab.js";
import { Task } from "../../state/task.js";
import { throttled } from "../../state/throttle.js";
import { Consent } from "../../ui/memory.js";

/** How many experiments keep their results. */
const KEPT = 6;
/** Milliseconds for which planning may hold the page's thread. */
const TIME_SLICE = 25;

/** Ranks and bits slow a run down, so only the experiment for their chart records them. */
const extraOf = ({ chart = "" }: Keys): string => (["ranks", "bits"].includes(chart) ? chart : "");

/** One experiment, and how far it has come. */
export class Sweep {
  /** An experiment is paused while it is not the one on show. */
  readonly state = signal<"paused" | "running" | "stopped" | "done">("paused");
  /** These count up when there are new results to draw. The table changes less often, to be readable. */
  readonly chartVersion = signal(0);
  readonly tableVersion = signal(0);
  /** What to ask before the work starts, if it needs much memory. */
  readonly question: string | undefined;
  /** The trials to stop after, at each point, as the `done` key has them. */
  goal: string | undefined;
  #task: Task<void>;
  #resumed = { at: 0, fraction: 0 };
  #redraw = [
    throttled(120, () => this.chartVersion.value++),
    throttled(600, () => this.tableVersion.value++),
  ];

  constructor(
    private lab: Lab,
    readonly keys: Keys,
    readonly experiment: Experiment,
    goal: string | undefined,
  ) {
    this.question = experiment.question();
    this.goal = goal;
    this.#task = new Task(lab);
  }

  /** Runs the trials that are missing. */
  run(): void {
    const { lab, experiment } = this;
    if (!lab.use(Consent).allows(this.question)) return;
    experiment.resume(this.goal === undefined);
    this.#resumed = { at: performance.now(), fraction: experiment.progress().fraction };
    this.state.value = "running";
    const redraw = (): void => this.#redraw.forEach((ask) => ask());
    void this.#task.run(async (aborted) => {
      try {
        await runExperiment(experiment, lab.host.pool, cores(), aborted, redraw);
      } finally {
        if (!aborted.aborted) this.#settle();
      }
    });
  }

  pause(): void {
    this.#task.stop();
    if (this.state.value === "running") this.state.value = "paused";
  }

  stop(): void {
    this.#task.stop();
    this.#settle();
  }

  /** The link then says how far each point came, so that it gives the same numbers. */
  #settle(): void {
    this.lab.attempt(() => {
      const { done, total } = this.experiment.progress();
      this.goal = done < total ? this.experiment.done().join() : undefined;
      this.lab.mark({ done: this.goal });
      this.state.value = done < total ? "stopped" : "done";
      this.chartVersion.value++;
      this.tableVersion.value++;
    });
  }

  /** Undo goes back to the numbers as they were when it was stopped. */
  continue(): void {
    this.goal = undefined;
    this.lab.markAsStep({ done: undefined });
    this.run();
  }

  /** The seconds left, once there is a rate to go by. */
  secondsLeft(fraction: number): number | undefined {
    const gained = fraction - this.#resumed.fraction;
    return gained > 0
      ? (((performance.now() - this.#resumed.at) / 1000) * (1 - fraction)) / gained
      : undefined;
  }

  dispose(): void {
    this.#task.stop();
    for (const redraw of this.#redraw) redraw.cancel();
    release(this.experiment);
  }
}

export class Measuring implements ViewModel {
  /** The experiment on show. If the settings were refused, it is the one from before. */
  readonly sweep = signal<Sweep | undefined>(undefined);
  readonly refused = signal(false);
  /** The settings of the experiment that is being planned, if that takes a while. */
  readonly planning = signal<{ identity: string } | undefined>(undefined);
  /** By their settings, the latest last. */
  #kept = new Map<string, Sweep>();

  constructor(private lab: Lab) {}

  /** The keys that choose the chart. */
  get display(): Keys {
    const display = only(this.lab.keys, (key) => ["chart", "at", "axes", "per", "curve"].includes(key));
    // Results from earlier settings may lack what this chart needs.
    const recorded = ["", extraOf(this.sweep.value?.keys ?? {})].includes(extraOf(display));
    return only(display, (key) => key !== "chart" || recorded);
  }

  follow(): void {
    if (this.lab.visible.value) this.#show(this.lab.place.done, false);
  }

  /** The same trials give the same numbers, so an experiment that is not finished keeps those that it has. */
  runAgain(): void {
    const sweep = this.refused.value ? undefined : this.sweep.value;
    const state = sweep?.state.value;
    if (state === "stopped") sweep?.continue();
    else if (state !== "running") this.lab.attempt(() => this.#show(undefined, true));
  }

  #show(goal: string | undefined, afresh: boolean): void {
    const { lab } = this;
    const identity = lab.identity(SWEEP_KEYS) + extraOf(lab.keys);
    const kept = this.#kept.get(identity);
    const fits = kept && !afresh && (goal === undefined || goal === kept.goal);
    if (fits) this.#adopt(identity, kept);
    else if (this.planning.peek()?.identity !== identity) void this.#plan(identity, goal);
  }

  /** Most experiments are planned before this first waits. */
  async #plan(identity: string, goal: string | undefined): Promise<void> {
    const { lab } = this;
    const { keys } = lab;
    const task = { identity };
    this.sweep.value?.pause();
    this.planning.value = task;
    let plan: Plan | undefined;
    let experiment: Experiment | undefined;
    try {
      // Reading a large network has used up this slice already.
      let began = lab.form.nodes > 4096 ? -Infinity : performance.now();
      plan = new lab.engine.Plan({ ...keys, done: goal }, true);
      while (!(experiment = plan.advance())) {
        if (performance.now() - began < TIME_SLICE) continue;
        await yieldToBrowser();
        if (this.planning.peek() !== task) return;
        began = performance.now();
      }
      this.#adopt(identity, new Sweep(lab, keys, experiment, goal));
    } catch (error) {
      this.planning.value = undefined;
      this.refused.value = true;
      lab.fail(error);
    } finally {
      if (plan) release(plan);
    }
  }

  #adopt(identity: string, sweep: Sweep): void {
    const { lab } = this;
    const kept = this.#kept.get(identity);
    if (sweep !== this.sweep.value) this.sweep.value?.pause();
    this.sweep.value = sweep;
    this.planning.value = undefined;
    this.refused.value = false;
    if (kept !== sweep) kept?.dispose();
    this.#kept.delete(identity);
    this.#kept.set(identity, sweep);
    for (const [old, oldest] of [...this.#kept].slice(0, -KEPT)) {
      oldest.dispose();
      this.#kept.delete(old);
    }
    lab.mark({ done: sweep.goal });
    if (sweep.state.value === "paused") sweep.run();
  }

  picture(dark: boolean): string | undefined {
    return this.sweep.value?.experiment.svg(this.display, dark);
  }

  leave(): void {
    this.planning.value = undefined;
    this.sweep.value?.pause();
  }

  dispose(): void {
    this.planning.value = undefined;
    for (const sweep of this.#kept.values()) sweep.dispose();
  }
}
