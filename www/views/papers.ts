// Papers: a card for each claim, checked live.
import type { ClaimInfo, Experiment } from "../../build/bindings.js";
import { button, fill, h, labelled, setText, table, textBox } from "../dom.js";
import { conduct } from "../engine/experiment.js";
import { release } from "../engine/instance.js";
import { breathe } from "../engine/job.js";
import { cores } from "../engine/threads.js";
import type { Lab, View } from "../lab.js";
import { showFigure } from "./chart.js";

class Card {
  readonly element: HTMLElement;
  #ruling = h("span", { class: "ruling" }, "waiting");
  #finding = h("div", { class: "finding" });
  #experiment: Experiment | undefined;
  #running = new AbortController();
  #measured = false;
  /** The width and theme of its figure, if it has one. */
  #drawnAs: string | undefined;

  constructor(
    private lab: Lab,
    private claim: ClaimInfo,
  ) {
    const place = claim.link.includes("view=measure") ? "Measure" : "Watch";
    this.element = h(
      "article",
      { class: "panel claim", "data-claim": claim.id },
      h("div", { class: "row" }, h("h3", {}, claim.title), this.#ruling),
      h("p", {}, claim.says),
      claim.sized &&
        labelled(
          "Nodes, N",
          textBox("64", (size) => void this.measure(size), { inputmode: "numeric" }),
        ),
      this.#finding,
      button(`See it in ${place}`, () => lab.visit(claim.link, {}, `${claim.title}. ${claim.says}`), {
        class: "link",
      }),
    );
  }

  async measure(size = "64"): Promise<void> {
    const { lab } = this;
    this.dispose();
    const { signal } = (this.#running = new AbortController());
    this.#rule("measuring…");
    try {
      const experiment = (this.#experiment = lab.engine.Experiment.ofClaim(this.claim.id, size));
      await conduct(experiment, lab.host.pool, cores(), signal, () => {});
      await breathe();
      signal.throwIfAborted();
      this.#measured = true;
      this.#draw();
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof WebAssembly.RuntimeError) return lab.fail(error);
      this.#rule("not measured");
      fill(this.#finding, h("p", { class: "bad", role: "alert" }, (error as Error).message));
    }
  }

  #rule(text: string): void {
    setText(this.#ruling, text);
    this.#ruling.dataset.ruling = text;
  }

  redraw(): void {
    if (this.#measured && this.#drawnAs && this.#drawnAs !== this.#look) this.#draw();
  }

  get #look(): string {
    return `${this.#finding.clientWidth} ${this.lab.dark}`;
  }

  #draw(): void {
    const finding = this.#experiment?.finding(
      this.claim.id,
      Math.max(this.#finding.clientWidth, 280),
      this.lab.dark,
    );
    if (!finding) return;
    const figure = h("div", { class: "figure" });
    if (finding.figure) showFigure(figure, finding.figure);
    this.#drawnAs = finding.figure ? this.#look : undefined;
    this.#rule(finding.ruling);
    fill(
      this.#finding,
      h("p", {}, h("strong", {}, "Measured now: "), finding.measured),
      Boolean(finding.figure) && figure,
      table(finding.table, this.claim.title),
    );
  }

  dispose(): void {
    this.#running.abort();
    release(this.#experiment);
    this.#experiment = undefined;
    this.#measured = false;
  }
}

export class Papers implements View {
  readonly element = h("div", { class: "papers" });
  #cards: Card[] = [];
  #waiting: Card[] = [];
  #busy = false;
  #shown = true;

  constructor(private lab: Lab) {
    const claims = lab.engine.claims();
    for (const paper of new Set(claims.map((claim) => claim.paper))) {
      const cards = claims.filter((claim) => claim.paper === paper).map((claim) => new Card(lab, claim));
      this.element.append(
        h("h2", {}, paper),
        h("div", { class: "claims" }, ...cards.map((card) => card.element)),
      );
      this.#cards.push(...cards);
    }
    this.#waiting = [...this.#cards];
  }

  update(): void {
    this.#shown = true;
    this.#cards.forEach((card) => card.redraw());
    if (!this.#busy) void this.#work();
  }

  async #work(): Promise<void> {
    this.#busy = true;
    while (this.#shown && !this.lab.resting && this.#waiting.length > 0) {
      await this.#waiting.shift()?.measure();
      await breathe();
    }
    this.#busy = false;
  }

  leave(): void {
    this.#shown = false;
  }

  dispose(): void {
    this.#waiting = [];
    this.#cards.forEach((card) => card.dispose());
  }
}
