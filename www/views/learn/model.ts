// Which lesson is open, and what the reader has done in each one.
import { type Signal, signal } from "@preact/signals";
import LESSONS from "../../../build/lessons.js";
import type { Changes, Lab, ViewModel } from "../../state/lab.js";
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
  #last: Changes = { lesson: LESSONS[0]?.id };

  constructor(private lab: Lab) {}

  follow(): void {
    const { lesson, markdown } = this.lab.keys;
    if (lesson || markdown) this.#last = { lesson, markdown };
    else this.lab.change(this.#last);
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
    this.lab.host.remember();
    if (this.lab.change({ lesson })) this.turns.value++;
  }

  figure(block: FigureBlock): LiveFigure {
    if (!this.#figures.has(block)) this.#figures.set(block, new LiveFigure(this.lab, block));
    return this.#figures.get(block) as LiveFigure;
  }

  /** The choice that the reader has made. */
  answer(block: QuestionBlock): Signal<number | undefined> {
    if (!this.#answers.has(block)) this.#answers.set(block, signal(undefined));
    return this.#answers.get(block) as Signal<number | undefined>;
  }

  /** Each figure stops as it is taken off the page. */
  leave(): void {}

  dispose(): void {
    for (const figure of this.#figures.values()) figure.dispose();
  }
}
