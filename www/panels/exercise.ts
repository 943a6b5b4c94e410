// A self-checking exercise: the prompt, a way to answer, and the engine's mark.
import type { Mark, Question } from "../../build/bindings.js";
import { button, fill, h, labelled, refill, setText } from "../dom.js";
import type { Lab, View } from "../lab.js";

export class Exercise implements View {
  readonly element = h("div", { class: "panel exercise", hidden: true });
  #lab: Lab;
  #asked = "";
  #attempts = 0;
  #labels: string[] = [];
  #tiles = h("div", {
    class: "row tiles",
    role: "group",
    "aria-label": "Labels: drag one, or move it with the arrow keys",
  });
  #answer = h("input", { type: "text", autocomplete: "off" });
  #feedback = h("p", { role: "status" });
  #marking = new AbortController();

  constructor(lab: Lab) {
    this.#lab = lab;
    this.#answer.addEventListener("keydown", ({ key }) => key === "Enter" && void this.#check());
  }

  update(): void {
    const lab = this.#lab;
    const question = lab.engine.question(lab.keys);
    this.element.hidden = !question && !lab.keys.prompt;
    // Rearranging the labels is answering the question, not changing it.
    const asked = question?.labels.length
      ? JSON.stringify([
          question.labels.toSorted(),
          question.kind,
          question.prompt,
          lab.form.algorithm.id,
          lab.form.conventions,
        ])
      : lab.identity("exercise", "prompt");
    if (asked !== this.#asked) this.#ask(question);
    this.#asked = asked;
    if (question && question.labels.join() !== this.#labels.join()) this.#arrange(question.labels);
  }

  #ask(question: Question | undefined): void {
    this.dispose();
    this.#answer.value = "";
    this.#labels = [];
    this.#attempts = 0;
    fill(this.#feedback);
    fill(this.#tiles);
    const title = question?.labels.length ? "Your order" : "Your answer";
    fill(
      this.element,
      h("p", { class: "prompt" }, question?.prompt ?? this.#lab.keys.prompt),
      Boolean(question?.labels.length) && this.#tiles,
      question &&
        labelled(
          title,
          this.#answer,
          button("Check", () => void this.#check(), { class: "primary" }),
        ),
      this.#feedback,
    );
  }

  #arrange(labels: string[]): void {
    this.#labels = labels;
    this.#answer.value = labels.join(", ");
    refill(this.#tiles, ...labels.map((label, at) => this.#tile(label, at)));
  }

  #move(from: number, to: number): void {
    const labels = [...this.#labels];
    if (to < 0 || to >= labels.length || to === from) return;
    labels.splice(to, 0, ...labels.splice(from, 1));
    this.dispose();
    fill(this.#feedback);
    this.#lab.edit("labels", labels.join());
    (this.#tiles.children[to] as HTMLElement | undefined)?.focus({ preventScroll: true });
  }

  #tile(label: string, at: number): HTMLElement {
    let grabbed: PointerEvent | undefined;
    const drop = (): void => {
      grabbed = undefined;
      tile.style.translate = "";
    };
    const tile = h(
      "button",
      {
        type: "button",
        "aria-label": `Label ${label}, at node ${at}`,
        keydown: (event: KeyboardEvent) => {
          const shift = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
          if (!shift) return;
          event.preventDefault();
          event.stopPropagation();
          this.#move(at, at + shift);
        },
        pointerdown: (event: PointerEvent) => {
          if (event.button !== 0) return;
          grabbed = event;
          tile.setPointerCapture(event.pointerId);
        },
        pointermove: ({ clientX, clientY }: PointerEvent) => {
          if (grabbed) tile.style.translate = `${clientX - grabbed.clientX}px ${clientY - grabbed.clientY}px`;
        },
        pointerup: ({ clientX, clientY }: PointerEvent) => {
          if (!grabbed) return;
          drop();
          const distances = [...this.#tiles.children].map((other) => {
            const { x, y, width, height } = other.getBoundingClientRect();
            return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
          });
          this.#move(at, distances.indexOf(Math.min(...distances)));
        },
        lostpointercapture: drop,
      },
      label,
    );
    return tile;
  }

  async #check(): Promise<void> {
    const lab = this.#lab;
    this.dispose();
    this.#feedback.className = "";
    if (!this.#answer.value.trim()) return setText(this.#feedback, "Type an answer first.");
    try {
      const request = { kind: "mark", scenario: lab.keys, detail: this.#answer.value } as const;
      const mark = (await lab.host.pool.perform(request, this.#marking.signal)) as Mark;
      lab.revealed = true;
      if (this.#labels.length > 0) lab.edit("labels", mark.answer);
      else lab.host.changed(false);
      setText(this.#feedback, mark.feedback);
      this.#feedback.className = mark.correct ? "good" : "bad";
      lab.host.emit("exercise", { ...mark, attempt: ++this.#attempts, link: lab.engine.toLink(lab.keys) });
    } catch (error) {
      if ((error as Error).name !== "AbortError") setText(this.#feedback, (error as Error).message);
    }
  }

  dispose(): void {
    this.#marking.abort();
    this.#marking = new AbortController();
  }
}
