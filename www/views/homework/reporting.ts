// A sheet in a course system: keeps the answers there, and reports the score.
import { effect, signal } from "@preact/signals";
import type { Lab } from "../../state/lab.js";
import { Stored } from "../../state/storage.js";
import { throttled } from "../../state/throttle.js";
import type { Answering } from "./answering.js";
import { type Course, MAX_KEPT } from "./scorm.js";

/** Milliseconds between two requests to the course system. */
const GAP = 2000;
/** The hand-in as a line, whether its score has been reported, and the questions that are left out of it. */
const KEPT = /^(\S+) (sent|open) ?([\d,]*)$/;

export class Reporting {
  /** The questions whose answers are too long for the course system, from 0. */
  readonly tooLong = signal<number[]>([]);
  /** Those that were too long in an earlier visit, and that this browser does not have either. */
  readonly elsewhere = signal<number[]>([]);
  /** The course system has not taken the last thing that it was sent. */
  readonly failed = signal(false);
  /** The questions that the reported score leaves out, since only a person can mark them. */
  readonly unmarked = signal<number[]>([]);
  /** The share of the marking that is done, while there is any under way. */
  readonly progress = signal<number | undefined>(undefined);
  /** The answers whose score the course system has. */
  #sent = signal<string | undefined>(undefined);
  /** What this browser last sent. If the course system still has that, the answers here are no older. */
  #lastKept: Stored<string>;
  #life = new AbortController();

  constructor(
    private lab: Lab,
    private answering: Answering,
    readonly course: Course,
  ) {
    answering.begin(course.student);
    this.#lastKept = new Stored(`course:${answering.sheet.seed}:${course.student}`, true);
    this.#restore();
    const keepSoon = throttled(GAP, () => this.#keep());
    const life = this.#life.signal;
    const stop = effect(() => void (answering.answers.value && queueMicrotask(keepSoon)));
    life.addEventListener("abort", () => {
      stop();
      keepSoon.cancel();
    });
    // Browsers refuse some requests once the page is closing, but not when it is only hidden.
    document.addEventListener("visibilitychange", () => this.#keep(), { signal: life });
    addEventListener("online", () => this.#keep(), { signal: life });
    const leave = (): void => {
      this.#keep();
      course.finish();
    };
    addEventListener("pagehide", leave, { signal: life });
  }

  #restore(): void {
    const { answering, course, lab } = this;
    const [, line, state, left = ""] = KEPT.exec(course.kept) ?? [];
    const read = (): string[] => lab.engine.readHandIn(answering.text, line ?? "").answers;
    const theirs = line && lab.attempt(read, "The answers that the course system has could not be read. ");
    if (!theirs) return;
    const own = answering.answers.value;
    const missing = left.split(",").filter(Boolean).map(Number);
    const whole = theirs.map((answer, at) => (missing.includes(at) ? (own[at] ?? "") : answer));
    if (this.#lastKept.read() !== course.kept)
      answering.replace(whole.map((answer, at) => answer || (own[at] ?? "")));
    this.elsewhere.value = missing.filter((at) => own[at] === "");
    if (state === "sent") this.#sent.value = JSON.stringify(whole);
  }

  /** Whether the course system has the score of the answers as they are now. */
  get isSent(): boolean {
    return this.#sent.value === JSON.stringify(this.answering.answers.value);
  }

  #keep(): void {
    const { answering, course } = this;
    if (!course.records || this.#life.signal.aborted) return;
    const answers = [...answering.answers.value];
    const elsewhere = this.elsewhere.value.filter((at) => answers[at] === "");
    const tooLong: number[] = [];
    const text = this.lab.attempt(() => {
      for (;;) {
        const left = [...elsewhere, ...tooLong].join();
        const kept = `${answering.handIn(answers).line} ${this.isSent ? "sent" : "open"} ${left}`.trim();
        const lengths = answers.map(({ length }) => length);
        if (kept.length <= MAX_KEPT || Math.max(...lengths) === 0) return kept;
        const longest = lengths.indexOf(Math.max(...lengths));
        answers[longest] = "";
        tooLong.push(longest);
      }
    });
    this.tooLong.value = tooLong.toSorted((a, b) => a - b);
    this.elsewhere.value = elsewhere;
    this.failed.value = !text || !course.keep(text);
    if (!this.failed.value) this.#lastKept.write(course.kept);
  }

  /** Marks the answers and reports the score, which the page never shows. Throws if that fails. */
  async handIn(): Promise<void> {
    const { answering, lab } = this;
    const answers = JSON.stringify(answering.answers.value);
    this.progress.value = 0;
    try {
      const request = {
        kind: "handIn",
        assignment: answering.text,
        handIn: answering.handIn().file,
      } as const;
      const marks = await lab.host.pool.perform(request, this.#life.signal, ({ fraction }) => {
        this.progress.value = fraction;
      });
      this.unmarked.value = marks.questions.flatMap(({ status }, at) =>
        ["incomplete", "waiting"].includes(status) ? [at] : [],
      );
      const isTaken = this.course.report(marks.score, marks.outOf);
      // After a failure, nobody knows which score the course system has.
      this.#sent.value = isTaken ? answers : undefined;
      this.#keep();
      if (!navigator.onLine && !isTaken) throw new Error("You are offline, so your score has not arrived.");
      if (!isTaken) throw new Error("The course system did not take your score.");
    } finally {
      this.progress.value = undefined;
    }
  }

  dispose(): void {
    this.#keep();
    this.#life.abort();
  }
}
