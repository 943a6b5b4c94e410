// The class's hand-ins, their marks, and the lecturer's decisions. Each sheet has its own. Hand-ins are kept
// for this tab only, since the computer may be shared. Decisions are the lecturer's work, so they outlast it.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Class, ClassMarks, Decision } from "../../../build/bindings.js";
import { isCrash, release } from "../../engine/instance.js";
import { bytesIn, type ClassFile, markHandIns, type Progress, readFiles } from "../../engine/marking.js";
import { cores } from "../../engine/threads.js";
import { Sharing } from "../../panels/sharing.js";
import type { Lab, Model } from "../../state/lab.js";
import { Stored } from "../../state/storage.js";
import { Task } from "../../state/task.js";
import { Building, textOf } from "./building.js";

/** What the engine has read and marked. It takes the place of the files. */
interface Gathered {
  saved: string;
  /** The text of the sheet that every hand-in is marked by. It is blank while some are not. */
  sheet: string;
  /** The pasted text that has been read. */
  pasted: string;
  /** How many files and rows have been read. */
  count: number;
  /** The class list's file name. */
  list: string;
}

/** What the lecturer has typed and chosen. */
interface Choices {
  pasted: string;
  separator: string;
  column: string;
  outOf: string;
  decisions: Decision[];
}

const NOTHING: Gathered = { saved: "", sheet: "", pasted: "", count: 0, list: "" };
/** Where a decimal has a comma, Excel expects semicolons. */
const USUAL_SEPARATOR = (0.5).toLocaleString().includes(",") ? ";" : ",";
const NO_CHOICES: Choices = { pasted: "", separator: USUAL_SEPARATOR, column: "", outOf: "", decisions: [] };
/** Milliseconds after a key is typed before the table is worked out again, which is slow in a large class. */
const TYPING_PAUSE = 200;

export class Marking implements Model {
  readonly gathered = signal(NOTHING);
  readonly choices = signal(NO_CHOICES);
  /** Files that have not been read yet. Any that come before their sheet wait here for it. */
  readonly waiting = signal<ClassFile[]>([]);
  /** Another sheet that came with the hand-ins. A student may have handed it in, so it is only offered. */
  readonly offered = signal<{ file: ClassFile; sheet: string; others: ClassFile[] } | undefined>(undefined);
  /** What Clear has removed, so that it can be brought back. */
  readonly cleared = signal<{ gathered: Gathered; choices: Choices } | undefined>(undefined);
  /** The browser has refused to store the hand-ins, or the decisions. */
  readonly unkept = signal({ gathered: false, choices: false });
  /** The rows that show their answers. They stay open while a run is replayed. */
  readonly openRows = signal<string[]>([]);
  /** The question whose texts are on show, from 0. */
  readonly reading = signal<number | undefined>(undefined);
  readonly task: Task<void, Progress>;
  /** The choices that the table shows. */
  #shown = signal(NO_CHOICES);
  #timer: number | undefined;
  #draft: number | undefined;
  #stopFollowing: () => void;
  #life = new AbortController();

  constructor(private lab: Lab) {
    this.task = new Task(lab, "owner");
    const building = lab.use(Building);
    this.#stopFollowing = effect(() => {
      const { draft } = building.place.value;
      if (draft !== undefined && draft !== this.#draft) untracked(() => this.#turnTo(draft));
    });
  }

  /** Never in the window's name, which the next site could read. */
  #stored<Value>(name: string): Stored<Value> {
    return new Stored(`marks:${this.#draft}:${name}`, false, "sessionStorage");
  }

  /** A decision finds its hand-in again when the same files are added. */
  #storedDecisions(): Stored<Decision[]> {
    return new Stored(`decisions:${this.#draft}`, false);
  }

  /** Another tab may have changed the decisions. */
  #loadChoices(): void {
    const choices = this.#stored<Choices>("choices").read() ?? NO_CHOICES;
    this.choices.value = { ...choices, decisions: this.#storedDecisions().read() ?? [] };
    this.#shown.value = this.choices.value;
  }

  #turnTo(draft: number): void {
    const earlier = this.#draft;
    this.#draft = draft;
    this.#life.abort();
    this.#life = new AbortController();
    this.#storedDecisions().follow(() => this.#loadChoices(), this.#life.signal);
    batch(() => {
      this.task.reset();
      this.gathered.value = this.#stored<Gathered>("gathered").read() ?? NOTHING;
      this.#loadChoices();
      this.reading.value = undefined;
      this.cleared.value = undefined;
      this.offered.value = undefined;
      if (earlier !== undefined) this.waiting.value = [];
    });
  }

  get #sheet(): string {
    const { draft } = this.lab.use(Building);
    return draft ? textOf(draft) : "";
  }

  get isEmpty(): boolean {
    const hasFiles = this.gathered.value.count > 0 || this.waiting.value.length > 0;
    return !hasFiles && this.choices.value.pasted.trim() === "";
  }

  #isUpToDate = computed(() => {
    const { sheet, pasted } = this.gathered.value;
    return sheet === this.#sheet && pasted === this.choices.value.pasted && this.waiting.value.length === 0;
  });

  /** The marks, only if all that has been given is marked by the sheet as it is now. */
  readonly outcome = computed((): { marks?: ClassMarks; refusal?: Error } => {
    if (!this.#isUpToDate.value || this.gathered.value.count === 0) return {};
    try {
      return { marks: this.report(this.#shown.value) };
    } catch (error) {
      if (isCrash(error)) queueMicrotask(() => this.lab.fail(error));
      return { refusal: error as Error };
    }
  });

  /** By default with every choice, even one that the table does not show yet. */
  report({ separator, column, outOf, decisions } = this.choices.value): ClassMarks {
    const { page } = this.lab.use(Sharing);
    // A number that is still being typed is left out, and its box says so.
    const options = { page, separator, column, outOf: pointsIn(outOf) ? outOf : "", decisions };
    return this.#withClass((marks) => marks.report(options));
  }

  #open(): Class {
    return new this.lab.engine.Class(this.#sheet, this.gathered.value.saved);
  }

  #withClass<T>(use: (marks: Class) => T): T {
    const marks = this.#open();
    try {
      return use(marks);
    } finally {
      release(marks);
    }
  }

  #gather(marks: Class, sheet: string, pasted: string): void {
    this.#keep({ saved: marks.save(), sheet, pasted, count: marks.count(), list: marks.listName() });
  }

  #keep(gathered: Gathered): void {
    this.gathered.value = gathered;
    const stored = this.#stored<Gathered>("gathered");
    // Otherwise a reload would bring older marks back, if these do not fit.
    stored.write(undefined);
    const isKept = gathered === NOTHING || stored.write(gathered);
    this.unkept.value = { ...this.unkept.value, gathered: !isKept };
  }

  choose(changes: Partial<Choices>, isTyped = false): void {
    const choices = { ...this.choices.value, ...changes };
    this.choices.value = choices;
    const { decisions } = choices;
    const areKept = [
      this.#stored<Choices>("choices").write({ ...choices, decisions: [] }),
      this.#storedDecisions().write(decisions.length > 0 ? decisions : undefined),
    ];
    this.unkept.value = { ...this.unkept.value, choices: areKept.includes(false) };
    clearTimeout(this.#timer);
    const show = (): void => void (this.#shown.value = this.choices.value);
    if (isTyped) this.#timer = setTimeout(show, TYPING_PAUSE);
    else show();
  }

  /** `question` is blank for a whole row. */
  decision(key: string, question: string): Decision | undefined {
    return this.choices.value.decisions.find((each) => each.key === key && each.question === question);
  }

  decide(key: string, question: string, changes: Partial<Decision>): void {
    const earlier = this.decision(key, question);
    const others = this.choices.value.decisions.filter((each) => each !== earlier);
    const decision = { ...earlier, ...changes, key, question };
    this.choose({ decisions: [...others, decision] }, changes.accepted === undefined);
  }

  /** Late hand-ins join the earlier ones. */
  add(files: ClassFile[]): void {
    this.waiting.value = [...this.waiting.value, ...files];
    void this.start();
  }

  /** Without a file, it removes the class list. If it throws, the old list stays. */
  setList(file?: ClassFile): void {
    this.#withClass((marks) => {
      if (file) marks.setList(file.name, bytesIn(file));
      else marks.removeList();
      this.#gather(marks, "", this.gathered.value.pasted);
    });
    this.choose({ column: "", outOf: "" });
    void this.start();
  }

  clear(): void {
    batch(() => {
      this.task.reset();
      this.cleared.value = { gathered: this.gathered.value, choices: this.choices.value };
      this.waiting.value = [];
      this.offered.value = undefined;
      this.#keep(NOTHING);
      this.choose(NO_CHOICES);
    });
  }

  undoClear(): void {
    const cleared = this.cleared.value;
    if (!cleared) return;
    this.cleared.value = undefined;
    this.#keep(cleared.gathered);
    this.choose(cleared.choices);
    this.resume();
  }

  /** Carries on after a reload or a change to the sheet, unless the lecturer has stopped the marking. */
  resume(): void {
    if (!this.#isUpToDate.value && ["idle", "done"].includes(this.task.state.value)) void this.start();
  }

  async start(): Promise<void> {
    const sheet = this.#sheet;
    const { pasted } = this.choices.value;
    const files = this.waiting.value;
    if (this.isEmpty || !sheet) return this.task.reset();
    this.cleared.value = undefined;
    await this.task.run(async (aborted, onProgress) => {
      const marks = this.#open();
      try {
        await readFiles(marks, files, aborted).finally(() => {
          // Files that are refused do not wait for another try.
          if (!aborted.aborted) this.waiting.value = [];
        });
        if (pasted !== this.gathered.value.pasted) {
          marks.removePasted();
          if (pasted.trim()) await readFiles(marks, [{ name: "", content: pasted }], aborted);
        }
        aborted.throwIfAborted();
        this.#gather(marks, "", pasted);
        await markHandIns(marks, this.lab.host.pool, sheet, {
          workers: cores(),
          signal: aborted,
          onProgress,
        });
        aborted.throwIfAborted();
        this.#gather(marks, sheet, pasted);
      } finally {
        release(marks);
      }
    });
  }

  dispose(): void {
    this.#stopFollowing();
    this.#life.abort();
    this.task.reset();
    clearTimeout(this.#timer);
  }
}

export const shownPoints = (points: number): string => String(Math.round(100 * points) / 100);

/** A number of points as it is typed, with either decimal sign. */
export function pointsIn(text: string): number | undefined {
  return /^\s*(\d+[.,]?\d*|[.,]\d+)\s*$/.test(text) ? Number(text.replace(",", ".")) : undefined;
}
