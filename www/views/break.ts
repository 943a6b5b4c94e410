// Break: the explorer tries every schedule, and hands back runs to watch.
import type { Exploration, Scenario } from "../api.js";
import { button, checkbox, fill, grouped, h, labelled, patch, select, setText } from "../dom.js";
import type { Lab, View } from "../lab.js";
import { cards } from "../panels/gallery.js";

const MEMORY = [
  ["128", "128 MB"],
  ["512", "512 MB"],
  ["1024", "1 GB"],
] as const;
const HEADINGS = { holds: "Holds", violated: "Violated", incomplete: "Incomplete" };

export class Break implements View {
  readonly element: HTMLElement;
  #lab: Lab;
  #identity = "";
  #running: AbortController | undefined;
  #megabytes = "512";
  #options = h("div", { class: "row fields" });
  #lessons = h("div", { class: "lessons" }, h("h2", {}, "Lessons"));
  #toggle = button("Search", () => (this.#running ? this.#stop() : void this.#search()), {
    class: "primary",
  });
  #progress = h("span", { class: "status" });
  #result = h("div", { class: "outcome", role: "status" });

  constructor(lab: Lab) {
    this.#lab = lab;
    const lessons = cards(lab.engine.offers(true), (offer) =>
      lab.visit(offer.link, { view: "break" }, offer.note),
    );
    this.#lessons.append(lessons);
    const intro =
      "Can this go wrong? The adversary tries every order of delivery, under any delays, and every coin toss.";
    this.element = h(
      "div",
      { class: "break" },
      h(
        "div",
        { class: "panel" },
        h("p", {}, intro),
        this.#options,
        h("div", { class: "row" }, this.#toggle, this.#progress),
        this.#result,
      ),
      this.#lessons,
    );
  }

  update(): void {
    const lab = this.#lab;
    this.#options.hidden = this.#lessons.hidden = !lab.shows("settings");
    const varied = lab.list("vary");
    const vary = (text: string, what: string): HTMLElement =>
      checkbox(text, varied.includes(what), (on) =>
        lab.edit("vary", (on ? [...varied, what] : varied.filter((other) => other !== what)).join()),
      );
    const count = (title: string, key: string): HTMLElement => {
      const value = lab.keys[key] ?? "0";
      return labelled(
        title,
        select([...new Set(["0", "1", "2", "3", "4", "5", "6", value])], value, (chosen) =>
          lab.edit(key, chosen === "0" ? "" : chosen),
        ),
      );
    };
    patch(
      this.#options,
      count("Links that may fail", "failures"),
      count("Nodes that may crash", "crashes"),
      labelled(
        "Memory limit",
        select(MEMORY, this.#megabytes, (chosen) => (this.#megabytes = chosen)),
      ),
      vary("Every set of starters", "starters"),
      vary("Every arrangement of labels", "labels"),
      checkbox("Skip equivalent orders", lab.keys.reduce !== "false", (on) =>
        lab.edit("reduce", on ? "" : "false"),
      ),
    );
    const identity = lab.identity("vary", "failures", "crashes", "reduce");
    if (identity === this.#identity || lab.resting) return;
    this.#identity = identity;
    void this.#search();
  }

  async #search(): Promise<void> {
    const lab = this.#lab;
    this.dispose();
    const { signal } = (this.#running = new AbortController());
    setText(this.#toggle, "Stop");
    setText(this.#progress, "Searching…");
    fill(this.#result);
    const detail = { maxBytes: Number(this.#megabytes) << 20, maxStates: 1e9 };
    const show = ([states = 0, bytes = 0, done = 0, instances = 0]: Float64Array): void => {
      const arrangements = instances > 1 ? `, ${grouped(done)} of ${grouped(instances)} arrangements` : "";
      setText(this.#progress, `${grouped(states)} states${arrangements}, ${Math.ceil(bytes / (1 << 20))} MB`);
    };
    try {
      this.#show(
        (await lab.host.pool.perform(
          { kind: "explore", scenario: lab.keys, detail },
          signal,
          show,
        )) as Exploration,
      );
    } catch (error) {
      if (signal.aborted) return;
      setText(this.#progress, "");
      lab.fail(error);
    }
    this.#running = undefined;
    setText(this.#toggle, "Search again");
  }

  #stop(): void {
    this.dispose();
    setText(this.#toggle, "Search again");
    this.#result.dataset.verdict = "incomplete";
    fill(
      this.#result,
      h("h2", {}, HEADINGS.incomplete),
      h("p", {}, "Stopped before every schedule was tried, so nothing is proved."),
    );
  }

  #show(found: Exploration): void {
    const opener = (text: string, scenario: Scenario | undefined, note: string): HTMLElement | undefined =>
      scenario &&
      button(text, () => this.#lab.watch(scenario, note), { class: found.counterexample && "primary" });
    setText(this.#progress, `${grouped(found.states)} states`);
    this.#result.dataset.verdict = found.verdict;
    fill(
      this.#result,
      h("h2", {}, HEADINGS[found.verdict]),
      h("p", {}, found.summary),
      h("p", { class: "hint" }, found.coverage),
      h(
        "div",
        { class: "row" },
        opener("Watch the counterexample", found.counterexample, found.summary),
        opener(
          `Watch the fewest: ${grouped(found.minMessages ?? 0)} messages`,
          found.fewest,
          "The cheapest of all schedules.",
        ),
        opener(
          `Watch the most: ${grouped(found.maxMessages ?? 0)} messages`,
          found.most,
          "The dearest of all schedules.",
        ),
      ),
    );
  }

  /** A finished search is kept; another starts again. */
  leave(): void {
    if (this.#running || !this.#result.hasChildNodes()) this.#identity = "";
    this.dispose();
  }

  dispose(): void {
    this.#running?.abort();
    this.#running = undefined;
  }
}
