// One student's work on a sheet: their questions, their answers, and where those are kept.
import { batch, signal } from "@preact/signals";
import type { Keys, Sheet } from "../../../build/bindings.js";
import type { Lab } from "../../state/lab.js";
import { Stored } from "../../state/storage.js";

export interface HandIn {
  file: string;
  line: string;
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
  /** Answers are kept by their question's fingerprint, so they outlast a correction of the sheet. */
  #names: string[] = [];
  #store: Stored<Record<string, string>> | undefined;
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
    const [id, questions] = [engine.studentId(typed), engine.questions(this.text, typed)];
    const blank = questions.map(() => "");
    this.#names = (JSON.parse(engine.writeHandIn(this.text, id, blank).file) as { asked: string[] }).asked;
    this.dispose();
    this.#life = new AbortController();
    if (this.keeps) this.#store = new Stored(`answers:${this.sheet.seed}:${id}`, host.isPage);
    this.#store?.follow(() => this.#load(), this.#life.signal);
    this.#who?.write(typed.trim());
    batch(() => {
      [this.student.value, this.questions.value, this.handedIn.value] = [typed.trim(), questions, undefined];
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
    this.end();
  }

  #load(): void {
    const kept = this.#store?.read() ?? {};
    this.answers.value = this.#names.map((name) => String(kept[name] ?? ""));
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
    this.#save(Object.fromEntries(this.#names.map((name, at) => [name, answers[at] ?? ""])));
  }

  /** Takes the answers from a hand-in, and keeps those that it leaves blank. Throws if it is another student's. */
  restore(handIn: string): void {
    const { engine } = this.lab;
    const { student, answers } = engine.readHandIn(this.text, handIn);
    const own = this.student.value;
    if (own !== undefined && engine.studentId(own) !== engine.studentId(student))
      throw new Error(`It belongs to ${student}, and this is the sheet of ${own}.`);
    if (own === undefined) this.begin(student);
    this.replace(this.answers.value.map((answer, at) => answers[at] || answer));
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
