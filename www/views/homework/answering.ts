// One student's work on a sheet: their questions, their answers, and where those are kept.
import { batch, signal } from "@preact/signals";
import type { Keys, Sheet } from "../../../build/bindings.js";
import type { Lab } from "../../state/lab.js";
import { Stored } from "../../state/storage.js";

export interface HandIn {
  file: string;
  line: string;
}

/** A question that has one answer in this browser, and another in a hand-in that has been opened. */
export interface Conflict {
  at: number;
  here: string;
  inHandIn: string;
}

export class Answering {
  readonly sheet: Sheet;
  /** As typed. It is `undefined` until the student has given it. */
  readonly student = signal<string | undefined>(undefined);
  readonly questions = signal<Keys[]>([]);
  readonly answers = signal<string[]>([]);
  /** The questions that have a field whose value was refused. */
  readonly refused = signal<number[]>([]);
  /** The browser has no storage for this page. */
  readonly unkept = signal(false);
  /** The answers as they were when the hand-in was last saved or copied. */
  readonly handedIn = signal<string[] | undefined>(undefined);
  readonly conflicts = signal<Conflict[]>([]);
  /** Answers are kept by their question's fingerprint, so they outlast a correction of the sheet. */
  #names: string[] = [];
  #store: Stored<Record<string, string>> | undefined;
  #storedHandIn: Stored<Record<string, string>> | undefined;
  #who: Stored<string> | undefined;
  #life = new AbortController();

  /** A preview keeps nothing. */
  constructor(
    private lab: Lab,
    readonly text: string,
    private keeps: boolean,
  ) {
    this.sheet = lab.engine.readAssignment(text);
    if (this.sheet.questions.length === 0) throw new Error("It has no questions.");
    // The id lasts only as long as the tab, since the next person at this computer has another.
    if (keeps) this.#who = new Stored(`student:${this.sheet.seed}`, lab.host.isPage, "sessionStorage");
  }

  /** Carries on as the student who was here before the reload. */
  resume(): void {
    const student = this.#who?.read();
    if (student) this.begin(student);
  }

  /** Throws if the id is refused. */
  begin(typed: string): void {
    const { engine, host } = this.lab;
    const id = engine.studentId(typed);
    const questions = engine.questions(this.text, typed);
    const blank = questions.map(() => "");
    this.#names = (JSON.parse(engine.writeHandIn(this.text, id, blank).file) as { asked: string[] }).asked;
    this.dispose();
    this.#life = new AbortController();
    if (this.keeps) this.#store = new Stored(`answers:${this.sheet.seed}:${id}`, host.isPage);
    if (this.keeps) this.#storedHandIn = new Stored(`handed-in:${this.sheet.seed}:${id}`, host.isPage);
    this.#store?.follow(() => this.#load(), this.#life.signal);
    this.#who?.write(typed.trim());
    batch(() => {
      const handedIn = this.#storedHandIn?.read();
      this.student.value = typed.trim();
      this.questions.value = questions;
      this.handedIn.value = handedIn && this.#inOrder(handedIn);
      this.conflicts.value = [];
      this.#load();
      this.#save({});
    });
  }

  end(): void {
    this.#who?.write(undefined);
    this.student.value = undefined;
  }

  /** For a computer that others use. */
  forget(): void {
    this.#store?.write(undefined);
    this.#storedHandIn?.write(undefined);
    this.end();
  }

  #inOrder(byName: Record<string, string>): string[] {
    return this.#names.map((name) => String(byName[name] ?? ""));
  }

  #byName(answers: string[]): Record<string, string> {
    return Object.fromEntries(this.#names.map((name, at) => [name, answers[at] ?? ""]));
  }

  #load(): void {
    this.answers.value = this.#inOrder(this.#store?.read() ?? {});
  }

  #save(changes: Record<string, string>): void {
    const store = this.#store;
    if (store) this.unkept.value = !store.write({ ...store.read(), ...changes });
  }

  answer(at: number, text: string): void {
    this.answers.value = this.answers.value.with(at, text);
    this.#save({ [this.#names[at] ?? ""]: text });
  }

  refuse(at: number, isRefused: boolean): void {
    const others = this.refused.value.filter((other) => other !== at);
    this.refused.value = isRefused ? [...others, at].toSorted((a, b) => a - b) : others;
  }

  replace(answers: string[]): void {
    this.answers.value = answers;
    this.#save(this.#byName(answers));
  }

  /** Fills the blanks from a hand-in. No answer here is replaced: see `conflicts`. Throws if it is another student's. */
  restore(handIn: string): void {
    const { engine } = this.lab;
    const { student, answers } = engine.readHandIn(this.text, handIn);
    const own = this.student.value;
    if (own !== undefined && engine.studentId(own) !== engine.studentId(student))
      throw new Error(`It belongs to ${student}, and this is the sheet of ${own}.`);
    if (own === undefined) this.begin(student);
    const merged = this.answers.value.map((answer, at) => (answer.trim() ? answer : (answers[at] ?? "")));
    this.replace(merged);
    this.conflicts.value = merged
      .map((here, at) => ({ at, here, inHandIn: answers[at] ?? "" }))
      .filter(({ here, inHandIn }) => inHandIn.trim() !== "" && inHandIn.trim() !== here.trim());
  }

  /** The student has saved or copied a hand-in with these answers. */
  noteHandedIn(answers: string[]): void {
    this.handedIn.value = answers;
    this.#storedHandIn?.write(this.#byName(answers));
  }

  handIn(answers = this.answers.value): HandIn {
    return this.lab.engine.writeHandIn(this.text, this.student.value ?? "", answers);
  }

  /** Whether there are answers that the last hand-in does not have. */
  get changed(): boolean {
    return this.answers.value.some((answer, at) => answer !== (this.handedIn.value?.[at] ?? ""));
  }

  dispose(): void {
    this.#life.abort();
  }
}
