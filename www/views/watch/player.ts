// One scenario's playback: the clock, the frames, and running ahead to find the end.
import { type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Progress, Report, Watch, WatchStatus } from "../../../build/bindings.js";
import { release } from "../../engine/instance.js";
import { yieldToBrowser } from "../../engine/job.js";
import type { Lab } from "../../state/lab.js";
import { throttled } from "../../state/throttle.js";
import { Consent } from "../../ui/memory.js";

/** Running ahead looks at the time after this many events, and pauses after this many milliseconds. */
const SLICE = 10_000;
const TIME_SLICE = 7;
/** How long the picture takes to follow a step. */
const STEP_SECONDS = 0.35;

const prefersStill = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

function newWatch(lab: Lab): Watch {
  const { Watch } = lab.engine;
  const watch = new Watch(lab.concealed ? { ...lab.here, compare: undefined, step: undefined } : lab.here);
  if (watch.note()) lab.say(watch.note());
  return watch;
}

export class Player {
  readonly watch: Watch;
  /** What to ask before the work starts, if it needs much memory. */
  readonly question: string | undefined;
  readonly status: Signal<WatchStatus>;
  /** The status again, but less often, for the parts that are slow to draw. */
  readonly slowStatus: Signal<WatchStatus>;
  readonly playing = signal(false);
  /** The messages so far in each run that a worker is counting. */
  readonly counting = signal<number[]>([]);
  /** Tick t happens at t, and is shown at rest at t + ½. */
  #clock: number;
  /** Where the clock is going. A step has its own rate, in ticks a second. */
  #goal: { clock: number; rate?: number } | undefined;
  /** The part of the last stride that was too small to add to a very large clock. */
  #owed = 0;
  #frame = 0;
  #lastFrame = 0;
  #runningAhead = false;
  #usesWorker = false;
  /** The scenario's step when this player last read or wrote it. */
  #step: string;
  /** The last position that the host page was told of. */
  #told = "";
  #workerReports: Report[] = [];
  #life = new AbortController();
  #slowly = throttled(70, () => (this.slowStatus.value = this.status.peek()));

  constructor(
    private lab: Lab,
    private speed: ReadonlySignal<number>,
    private paint: (player: Player, clock: number) => void,
  ) {
    this.watch = newWatch(lab);
    this.#step = lab.place.step ?? "start";
    this.question = this.watch.question();
    if (!this.question) this.watch.work(SLICE);
    this.status = signal(this.watch.status());
    this.slowStatus = signal(this.status.value);
    this.#clock = this.status.value.clock;
  }

  report(lane: number): Report | undefined {
    return this.#workerReports[lane] ?? this.watch.report(lane);
  }

  /** Goes to the scenario's step if something else has changed it, and carries on with any work. */
  follow(): void {
    const { lab } = this;
    const step = lab.place.step ?? "start";
    if (step !== this.#step && !lab.concealed) {
      this.#step = step;
      this.jump((watch) => watch.seek(step));
    }
    this.redraw();
    if (lab.visible.value && lab.use(Consent).allows(this.question) && !this.#runningAhead)
      this.#runAhead().catch((error: unknown) => lab.fail(error));
    this.#publish();
  }

  /** Counts the runs that are too large to animate, one at a time, in a worker. */
  async #countLargeRuns(): Promise<void> {
    const { lab } = this;
    const next = (): number =>
      this.status.value.lanes.findIndex(({ animated }, lane) => !animated && !this.#workerReports[lane]);
    if (this.#usesWorker || next() < 0) return;
    this.#usesWorker = true;
    for (let lane = next(); lane >= 0; lane = next()) {
      const scenario = this.watch.lanes()[lane] ?? {};
      const count = ({ messages }: Pick<Progress, "messages">): void =>
        void (this.counting.value = Object.assign([...this.counting.value], { [lane]: messages }));
      const { report, timeline } = await lab.host.pool.perform(
        { kind: "count", scenario },
        this.#life.signal,
        count,
      );
      this.#life.signal.throwIfAborted();
      this.#workerReports[lane] = report;
      count(report);
      this.watch.adopt(lane, timeline);
    }
    this.counting.value = [];
    this.#usesWorker = false;
    // With no picture to play, the result is what the reader wants.
    const animated = this.status.value.lanes.some((lane) => lane.animated);
    this.jump((watch) => watch.seek(lab.place.step ?? (animated ? "start" : "end")));
  }

  async #runAhead(): Promise<void> {
    this.#runningAhead = true;
    for (let done = false, shown = 0; !done;) {
      await yieldToBrowser();
      if (this.#life.signal.aborted || !this.lab.visible.value) break;
      const began = performance.now();
      do done = this.watch.work(SLICE);
      while (!done && performance.now() - began < TIME_SLICE);
      if (!done && began - shown < 100) continue;
      shown = began;
      this.#refresh(!this.#goal);
      // A lane can stop being animated on the way. Its running count would give an exercise away.
      if (!this.lab.concealed) this.#countLargeRuns().catch((error: unknown) => this.lab.fail(error));
    }
    this.#runningAhead = false;
  }

  #refresh(atRest: boolean): void {
    const status = (this.status.value = this.watch.status());
    if (atRest) this.#clock = status.clock;
    this.playing.value = this.#goal?.clock === Infinity;
    this.#slowly();
    this.redraw();
    this.#publish();
  }

  /** Puts the position in the scenario, and tells the host page. */
  #publish(): void {
    const { lab } = this;
    const { step, atEnd, endKnown, lanes } = this.status.value;
    if (lab.concealed || this.#goal?.rate || (!lanes[0]?.animated && !endKnown)) return;
    this.#mark(step);
    if (this.#told === step + atEnd) return;
    this.#told = step + atEnd;
    // Read first, since a listener may open another scenario.
    const report = atEnd && this.report(0);
    lab.host.emit("step", { step, messages: lanes[0]?.messages ?? 0 });
    if (report) lab.host.emit("verdict", report);
  }

  #mark(step: string): void {
    this.#step = step;
    this.lab.mark({ step: step === "start" ? undefined : step });
  }

  /** Stops, and goes straight to where `move` takes the run. */
  jump(move: (watch: Watch) => void): void {
    this.#goal = undefined;
    move(this.watch);
    this.#refresh(true);
  }

  play(playing: boolean): void {
    if (playing === this.playing.value) return;
    if (playing && this.status.value.atEnd) this.jump((watch) => watch.seek("start"));
    if (playing) this.#goTo({ clock: Infinity });
    else this.#stepTo(this.status.value.clock);
  }

  stepTick(forward: boolean, byPhase = false): void {
    // A second press finishes the first step at once.
    if (this.#goal?.rate) this.watch.seekTick(Math.floor(this.#goal.clock));
    const tick = Math.min(this.watch.neighbouringTick(forward, byPhase), this.status.value.lastTick);
    if (prefersStill()) this.jump((watch) => watch.seekTick(tick));
    else this.#stepTo(tick + 0.5);
  }

  /** A step counts at once, and the picture catches up. */
  #stepTo(clock: number): void {
    this.#mark(clock < 0 ? "start" : String(Math.floor(clock)));
    this.#goTo({ clock, rate: Math.max(Math.abs(clock - this.#clock), 1) / STEP_SECONDS });
  }

  #goTo(goal: { clock: number; rate?: number }): void {
    this.#goal = goal;
    this.#lastFrame = performance.now();
    this.#refresh(false);
  }

  redraw(): void {
    // A still picture is drawn even off screen, so that it is there in print.
    if ((!this.lab.visible.peek() && this.#goal) || this.#life.signal.aborted) return;
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.lab.attempt(() => {
        this.#advanceClock();
        if (!this.#life.signal.aborted)
          this.paint(this, prefersStill() ? this.status.value.clock : this.#clock);
      });
    });
  }

  #advanceClock(): void {
    const goal = this.#goal;
    const status = this.status.value;
    const now = performance.now();
    if (!goal) return;
    const seconds = Math.min((now - this.#lastFrame) / 1000, 0.1);
    const stride = this.#owed + seconds * (goal.rate ?? this.speed.value * status.pace);
    const from = this.#clock;
    const end = Math.min(goal.clock, status.lastTick + 0.5);
    const limit = goal.rate ? end : Math.min(end, status.paceUntil);
    this.#lastFrame = now;
    this.#clock = end > from ? Math.min(limit, from + stride) : Math.max(end, from - stride);
    this.#owed = this.#clock === from && from !== limit ? stride : 0;
    const arrived = this.#clock === end && (status.endKnown || end === goal.clock);
    if (arrived) this.#goal = undefined;
    if (arrived || Math.floor(this.#clock) + 0.5 !== status.clock) {
      this.watch.seekTick(Math.floor(this.#clock));
      this.#refresh(false);
    }
    this.redraw();
  }

  dispose(): void {
    this.#life.abort();
    this.#slowly.cancel();
    cancelAnimationFrame(this.#frame);
    release(this.watch);
  }
}
