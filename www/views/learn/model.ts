// Which lesson is open, and what the reader has done in each one.
import { type Signal, signal } from "@preact/signals";
import LESSONS from "../../../build/lessons.js";
import { withChanges } from "../../state/edits.js";
import type { Changes } from "../../state/keys.js";
import type { Lab, ViewModel } from "../../state/lab.js";
import { nameFor, Stored } from "../../state/storage.js";
import { LiveFigure } from "./figure-model.js";
import { type FigureBlock, type Lesson, type QuestionBlock, readLesson } from "./lesson.js";

export { LESSONS };

/** The place in `LESSONS` of a lesson's name, its file's name or its number; -1 if there is none. */
export function placeOf(name: string): number {
  if (/^\d+$/.test(name)) return Number(name) <= LESSONS.length ? Number(name) - 1 : -1;
  return LESSONS.findIndex(({ id }) => id === name.replace(/^\d+-/, ""));
}

export class Learning implements ViewModel {
  /** Counts the times that the reader has turned to another lesson. */
  readonly turns = signal(0);
  /** By their Markdown. Each is read when it is first opened. */
  #lessons = new Map<string, Lesson>();
  #figures = new Map<FigureBlock, LiveFigure>();
  #answers = new Map<QuestionBlock, Signal<number | undefined>>();
  /** The keys of the last lesson. Other views do not keep them. */
  #last: Changes;
  #storedLesson: Stored<string>;

  constructor(private lab: Lab) {
    this.#storedLesson = new Stored("lesson", lab.host.isPage);
    this.#last = { lesson: (lab.host.isPage && this.#storedLesson.read()) || LESSONS[0]?.id };
  }

  follow(): void {
    const { lab } = this;
    const { lesson, markdown } = lab.keys;
    if (!lesson && !markdown) return void lab.amend((state) => withChanges(lab.engine, state, this.#last));
    this.#last = { lesson, markdown };
    if (lab.host.isPage && this.place >= 0) this.#storedLesson.write(lesson);
  }

  /** The open lesson's place in `LESSONS`. It is -1 for a lecturer's own, and for an unknown name. */
  get place(): number {
    const { lesson, markdown } = this.lab.keys;
    return markdown && !lesson ? -1 : placeOf(lesson ?? "1");
  }

  get lesson(): Lesson | undefined {
    const { lesson, markdown } = this.lab.keys;
    const source = markdown && !lesson ? markdown : LESSONS[this.place]?.source;
    if (source && !this.#lessons.has(source)) this.#lessons.set(source, readLesson(source));
    return source ? this.#lessons.get(source) : undefined;
  }

  /** Opens a lesson by its name or, without one, the lecturer's own. The scenario stays as it is. */
  turnTo(lesson: string | undefined): void {
    if (this.lab.change({ lesson })) this.turns.value++;
  }

  figure(block: FigureBlock): LiveFigure {
    if (!this.#figures.has(block)) this.#figures.set(block, new LiveFigure(this.lab, block));
    return this.#figures.get(block) as LiveFigure;
  }

  /** The choice that the reader has made. */
  answer(block: QuestionBlock): Signal<number | undefined> {
    if (!this.#answers.has(block)) this.#answers.set(block, signal(this.#storedAnswer(block).read()));
    return this.#answers.get(block) as Signal<number | undefined>;
  }

  choose(block: QuestionBlock, choice: number): void {
    this.answer(block).value = choice;
    this.#storedAnswer(block).write(choice);
  }

  #storedAnswer({ prompt, choices }: QuestionBlock): Stored<number> {
    const words = [prompt, ...choices.map(({ text }) => text)].flat().map(({ raw }) => raw);
    return new Stored(`choice:${nameFor(words.join())}`, this.lab.host.isPage);
  }

  /** Each figure stops as it is taken off the page. */
  leave(): void {}

  dispose(): void {
    for (const figure of this.#figures.values()) figure.dispose();
  }
}
