// One scenario's playback: the clock, the frames, and the survey in the background.
import type { Report, Status, Watch } from "../../../build/bindings.js";
import { release } from "../../engine/instance.js";
import { breathe } from "../../engine/job.js";
import { type Lab, MOST_RIVALS } from "../../lab.js";

/** Events surveyed between looks at the time, and the milliseconds that a slice may take. */
const SLICE = 10_000;
const PATIENCE = 7;
const GLIDE_SECONDS = 0.35;

export interface Listener {
  /** The position, or what is known of the run, has changed. */
  moved(): void;
  frame(): void;
}

export class Player {
  readonly watch: Watch;
  status: Status;
  /** Tick t happens at t, and is shown at rest at t + ½. */
  clock = -0.5;
  speed = 1;
  /** Messages so far in each run that is being worked out elsewhere. */
  counting: number[] = [];
  /** Where the clock is heading, and at how many ticks a second; playing has no rate of its own. */
  #heading: { clock: number; rate?: number } | undefined;
  #frame = 0;
  #last = 0;
  #surveying = false;
  #delegated = false;
  /** The scenario's step when this player last read or wrote it. */
  #step: string;
  #adopted: Report[] = [];
  #life = new AbortController();

  constructor(
    private lab: Lab,
    private listener: Listener,
  ) {
    const { Watch } = lab.engine;
    const rivals = lab.list("compare").filter((id) => id !== lab.form.algorithm.id);
    const fitting = rivals.filter((id) => lab.form.rivals.includes(id)).slice(0, MOST_RIVALS);
    const leftOut = rivals.filter((id) => !fitting.includes(id)).join(", ");
    if (leftOut)
      lab.host.say(`Watch shows up to four algorithms that run on this network, so not ${leftOut}.`, "note");
    const alone = { ...lab.keys, compare: undefined };
    const together = leftOut ? { ...lab.keys, compare: fitting.join() } : lab.keys;
    this.watch = lab.concealed
      ? new Watch({ ...alone, step: undefined })
      : (lab.attempt(() => new Watch(together), "Only the first algorithm is shown. ") ?? new Watch(alone));
    this.#step = lab.keys.step ?? "start";
    this.watch.work(SLICE);
    this.status = this.watch.status();
    this.clock = this.status.clock;
  }

  get playing(): boolean {
    return this.#heading?.clock === Infinity;
  }

  report(lane: number): Report | undefined {
    return this.#adopted[lane] ?? this.watch.report(lane);
  }

  async #surveyElsewhere(): Promise<void> {
    this.#delegated = true;
    for (const [lane, scenario] of this.watch.lanes().entries()) {
      const count = ([messages = 0]: Float64Array): void => {
        this.counting[lane] = messages;
        this.listener.moved();
      };
      const result = await this.lab.host.pool.perform({ kind: "survey", scenario }, this.#life.signal, count);
      const [report, course] = result as [Report, string];
      this.#life.signal.throwIfAborted();
      this.#adopted[lane] = report;
      this.counting[lane] = report.messages;
      this.watch.adopt(lane, course);
    }
    this.counting = [];
    // With no picture to play, the result is what is wanted.
    this.jump(() => this.watch.seek(this.lab.keys.step ?? "end"));
  }

  /** Carries on with whatever resting interrupted, and draws a frame. */
  wake(): void {
    const { lab } = this;
    this.redraw();
    if (lab.resting || this.#life.signal.aborted) return;
    const fail = (error: unknown): void => lab.fail(error);
    // The running count would give an exercise's answer away.
    if (!lab.form.animated && !lab.concealed && !this.#delegated) this.#surveyElsewhere().catch(fail);
    if (!this.#surveying) this.#survey().catch(fail);
  }

  async #survey(): Promise<void> {
    this.#surveying = true;
    for (let done = false, shown = 0; !done;) {
      await breathe();
      if (this.#life.signal.aborted || this.lab.resting) break;
      const began = performance.now();
      do done = this.watch.work(SLICE);
      while (!done && performance.now() - began < PATIENCE);
      if (!done && began - shown < 100) continue;
      shown = began;
      this.#refresh(!this.#heading);
    }
    this.#surveying = false;
  }

  #refresh(settle: boolean): void {
    this.status = this.watch.status();
    if (settle) this.clock = this.status.clock;
    this.listener.moved();
    this.redraw();
  }

  /** Stops, and goes straight to where `move` takes the run. */
  jump(move: () => void): void {
    this.#heading = undefined;
    this.lab.attempt(() => {
      move();
      this.#refresh(true);
    });
  }

  play(playing: boolean): void {
    if (playing === this.playing) return;
    if (playing && this.status.atEnd) this.jump(() => this.watch.seek("start"));
    if (playing) this.#head({ clock: Infinity });
    else this.#glide(this.status.clock);
  }

  stepTick(forward: boolean): void {
    // A second press lands the first at once.
    if (this.#heading?.rate) this.watch.seekTick(Math.floor(this.#heading.clock));
    const tick = Math.min(this.watch.neighbouringTick(forward), this.status.lastTick);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.jump(() => this.watch.seekTick(tick));
    else this.#glide(tick + 0.5);
  }

  #glide(clock: number): void {
    this.#head({ clock, rate: Math.max(Math.abs(clock - this.clock), 1) / GLIDE_SECONDS });
  }

  #head(heading: { clock: number; rate?: number }): void {
    this.#heading = heading;
    this.#last = performance.now();
    // A step counts at once, and the picture catches up.
    if (heading.rate) this.stand(heading.clock < 0 ? "start" : String(Math.floor(heading.clock)));
    this.#refresh(false);
  }

  stand(step: string): void {
    this.lab.stand((this.#step = step));
  }

  /** Goes to the scenario's step, if something other than this player has changed it. */
  follow(): void {
    const step = this.lab.keys.step ?? "start";
    if (step === this.#step || this.lab.concealed) return;
    this.#step = step;
    this.jump(() => this.watch.seek(step));
  }

  get gliding(): boolean {
    return Boolean(this.#heading?.rate);
  }

  redraw(): void {
    // A still picture is drawn even out of sight, so that it is there in print.
    if ((this.lab.resting && this.#heading) || this.#life.signal.aborted) return;
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.lab.attempt(() => {
        this.#tick();
        this.listener.frame();
      });
    });
  }

  #tick(): void {
    const heading = this.#heading;
    if (!heading) return;
    const now = performance.now();
    const stride = Math.min((now - this.#last) / 1000, 0.1) * (heading.rate ?? this.speed * this.status.pace);
    const goal = Math.min(heading.clock, this.status.lastTick + 0.5);
    this.#last = now;
    this.clock =
      goal > this.clock ? Math.min(goal, this.clock + stride) : Math.max(goal, this.clock - stride);
    const arrived = this.clock === goal && (this.status.surveyed || goal === heading.clock);
    if (arrived) this.#heading = undefined;
    if (arrived || Math.floor(this.clock) + 0.5 !== this.status.clock) {
      this.watch.seekTick(Math.floor(this.clock));
      this.#refresh(false);
    }
    this.redraw();
  }

  dispose(): void {
    this.#life.abort();
    cancelAnimationFrame(this.#frame);
    release(this.watch);
  }
}
