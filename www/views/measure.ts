// Measure: many runs, streamed into charts against the theory.
import type { Experiment, Figure, Keys } from "../../build/bindings.js";
import {
  button,
  download,
  fill,
  grouped,
  h,
  labelled,
  patch,
  refill,
  select,
  setText,
  table,
  textBox,
  throttled,
} from "../dom.js";
import { conduct } from "../engine/experiment.js";
import { release } from "../engine/instance.js";
import { cores } from "../engine/threads.js";
import type { Lab, View } from "../lab.js";
import { ChartBox } from "./chart.js";

const SWEEPS = [
  ["n", "Nodes, n"],
  ["k", "Winners, k"],
  ["detectors", "Starters"],
  ["faults", "Cut links"],
] as const;
const CHARTS = [
  ["messages", "Messages"],
  ["time", "Time"],
  ["distribution", "Distribution"],
  ["tail", "Tail and Chebyshev"],
  ["ranks", "Distance by rank"],
] as const;
const DISPLAY = ["chart", "at", "axes", "per"];

export class Measure implements View {
  readonly element: HTMLElement;
  #lab: Lab;
  #experiment: Experiment | undefined;
  #identity = "";
  #running: AbortController | undefined;
  #began = 0;
  /** While another view is shown: since when, and the workers that wait for this one. */
  #away: { since: number; waiting: (() => void)[] } | undefined;
  #boxes = {
    points: this.#box(() => (this.#sweep === "n" ? "sizes" : "values")),
    trials: this.#box(() => "trials"),
  };
  #sweepMenu = select(SWEEPS, "", (sweep) =>
    this.#lab.open(() =>
      this.#lab.engine.read({ ...this.#lab.keys, sweep, values: undefined, at: undefined }),
    ),
  );
  #display = h("div", { class: "row fields" });
  #toggle = button("Stop", () => (this.#running ? this.#stop() : this.#start()), { class: "primary" });
  #bar = h("progress", { max: 1, "aria-label": "Progress" });
  #status = h("span", { class: "status" });
  #outcome = h("span", { role: "status" });
  #results = h("div", { class: "results" });
  #controls = h("div", { class: "panel controls" });
  #exports = h("div", { class: "row end" });
  #chart: ChartBox;
  #charting: number | undefined;
  #refresh = throttled(120, () => this.#lab.attempt(() => this.#draw()));
  #retable = throttled(600, () => this.#lab.attempt(() => this.#drawTable()));

  constructor(lab: Lab) {
    this.#lab = lab;
    this.#chart = new ChartBox(
      {
        figure: (width, height) => this.#figure(width, height),
        data: () => lab.attempt(() => this.#experiment?.chartData(this.#displayKeys())),
      },
      (point, trial) => this.#watch(point, trial),
    );
    const save = (format: string, type: string, text: (experiment: Experiment) => string): HTMLElement =>
      button(
        format,
        () =>
          this.#experiment &&
          download(
            `hustings-experiment.${format.toLowerCase()}`,
            new Blob([text(this.#experiment)], { type }),
          ),
        { "aria-label": `Export ${format}` },
      );
    const json = (experiment: Experiment): string =>
      JSON.stringify({ scenario: lab.engine.toJson(lab.keys), results: experiment.summaries() }, null, 1);
    this.#controls.append(
      h(
        "div",
        { class: "row fields" },
        labelled("Sweep", this.#sweepMenu),
        labelled("Values", this.#boxes.points),
        labelled("Trials, or all", this.#boxes.trials),
      ),
      this.#display,
    );
    this.#exports.append(
      save("CSV", "text/csv", (experiment) => experiment.csv()),
      save("JSON", "application/json", json),
      save("SVG", "image/svg+xml", () => lab.picture?.() ?? ""),
    );
    this.element = h(
      "div",
      { class: "measure" },
      this.#controls,
      h(
        "div",
        { class: "panel" },
        h("div", { class: "row" }, this.#toggle, this.#bar, this.#status, this.#outcome, this.#exports),
        this.#chart.element,
      ),
      this.#results,
    );
  }

  get #sweep(): string {
    return this.#lab.keys.sweep ?? "n";
  }

  #box(key: () => string): HTMLTextAreaElement {
    return textBox("", (value) => this.#lab.edit(key(), value));
  }

  #displayKeys(): Keys {
    return Object.fromEntries(Object.entries(this.#lab.keys).filter(([key]) => DISPLAY.includes(key)));
  }

  #figure(width: number, height: number): Figure | undefined {
    return this.#lab.attempt(() =>
      this.#experiment?.figure(this.#displayKeys(), width, height, this.#lab.dark),
    );
  }

  update(): void {
    const lab = this.#lab;
    lab.picture = () => this.#experiment?.svg(this.#displayKeys(), lab.dark) ?? "";
    this.#resume();
    const identity =
      lab.identity("compare", "sweep", "sizes", "values", "trials") + (lab.keys.chart === "ranks");
    if (identity !== this.#identity && !lab.resting) {
      this.#identity = identity;
      this.#start();
    }
    const { chart = "messages", axes = "linear", per = "run", at = "100" } = lab.keys;
    const values = [...(this.#experiment?.values() ?? [])];
    const nearest = values.toSorted((a, b) => Math.abs(a - Number(at)) - Math.abs(b - Number(at)))[0];
    const menu = (
      title: string,
      key: string,
      options: Parameters<typeof select>[0],
      value: string,
    ): HTMLElement =>
      labelled(
        title,
        select(options, value, (chosen) => lab.edit(key, chosen)),
      );
    const swept = chart === "messages" || chart === "time";
    patch(
      this.#display,
      menu("Chart", "chart", CHARTS, chart),
      swept
        ? menu(
            "Scale",
            "per",
            [
              ["run", "Raw"],
              ["node", "Per node"],
              ["n-ln-n", "Per n ln n"],
            ],
            per,
          )
        : menu(`At ${this.#sweep}`, "at", values.map(String), String(nearest)),
      (swept || chart === "ranks") &&
        menu(
          "Axes",
          "axes",
          [
            ["linear", "Linear"],
            ["log", "Logarithmic"],
          ],
          axes,
        ),
    );
    this.#controls.hidden = !lab.shows("settings");
    this.#sweepMenu.value = this.#sweepMenu.dataset.value = this.#sweep;
    this.#refresh();
  }

  #start(): void {
    const lab = this.#lab;
    this.#discard();
    const experiment = (this.#experiment = lab.attempt(() => lab.engine.Experiment.ofSweep(lab.keys)));
    const { points, trials } = this.#boxes;
    points.value = points.defaultValue =
      lab.keys[this.#sweep === "n" ? "sizes" : "values"] ?? experiment?.values().join() ?? "";
    trials.value = trials.defaultValue = lab.keys.trials ?? "400";
    setText(this.#outcome, experiment ? "" : "Not started.");
    this.#outcome.className = "";
    this.#exports.hidden = !experiment;
    if (experiment) {
      const running = (this.#running = new AbortController());
      const show = (): void | Promise<void> => {
        const away = this.#away;
        if (away) return new Promise((resume) => void away.waiting.push(resume));
        return [this.#refresh, this.#retable].forEach((draw) => draw());
      };
      this.#began = performance.now();
      conduct(experiment, lab.host.pool, cores(), running.signal, show).then(
        () => this.#finish("Done."),
        (error: unknown) => {
          if (running.signal.aborted) return;
          this.#finish("Stopped.");
          lab.fail(error);
        },
      );
    }
    this.#draw();
    this.#drawTable();
  }

  #stop(): void {
    this.#running?.abort();
    this.#finish("Stopped; what was measured is kept.");
  }

  #finish(outcome: string): void {
    this.#running = undefined;
    const failures = this.#experiment?.progress()[3] ?? 0;
    setText(
      this.#outcome,
      failures ? `${outcome} ${grouped(failures)} elections failed, and are left out of the means.` : outcome,
    );
    this.#outcome.className = failures ? "bad" : "";
    this.#lab.attempt(() => {
      this.#draw();
      this.#drawTable();
    });
  }

  #draw(): void {
    const [fraction = 0, done = 0, planned = 0, failures = 0] = this.#experiment?.progress() ?? [];
    const seconds = (((performance.now() - this.#began) / 1000) * (1 - fraction)) / fraction;
    const left = seconds > 90 ? `${Math.round(seconds / 60)} min` : `${Math.ceil(seconds)} s`;
    const pace = this.#running
      ? `${failures ? `, ${grouped(failures)} failed` : ""}${fraction > 0 ? `, about ${left} left` : ""}`
      : "";
    this.#bar.value = fraction;
    setText(this.#status, planned ? `${grouped(done)} of ${grouped(planned)} trials${pace}.` : "");
    setText(this.#toggle, this.#running ? "Stop" : "Run again");
    // In a task of its own, since the first chart is slow enough to block the page with the rest.
    clearTimeout(this.#charting);
    this.#charting = setTimeout(() => this.#chart.draw());
  }

  #drawTable(): void {
    const experiment = this.#experiment;
    if (!experiment) return fill(this.#results);
    const notable = experiment.notableTrials();
    const openers = (point: number): HTMLElement =>
      h(
        "span",
        { class: "openers" },
        ...["best", "worst", "failed"].map((name, at) => {
          const trial = notable[point]?.[at] ?? -1;
          return trial >= 0 && button(name, () => this.#watch(point, trial), { class: "link" });
        }),
      );
    const listed = /^-?\d/.test(this.#lab.keys.labels ?? "");
    const note = `${listed ? "Each trial draws its own labels. " : ""}Thick bars are 95% intervals of the mean; thin ones reach the best and the worst trial, which a click opens.`;
    refill(this.#results, h("p", { class: "hint" }, note), table(experiment.table(), "Results", openers));
  }

  #watch(point: number, trial: number): void {
    const lab = this.#lab;
    lab.attempt(() => lab.watch(this.#experiment?.trial(point, trial)));
  }

  leave(): void {
    this.#away = { since: performance.now(), waiting: [] };
    // A refusal is said again on return.
    if (!this.#experiment) this.#identity = "";
    this.#lab.picture = undefined;
  }

  #resume(): void {
    if (!this.#away) return;
    this.#began += performance.now() - this.#away.since;
    for (const resume of this.#away.waiting) resume();
    this.#away = undefined;
  }

  #discard(): void {
    this.#running?.abort();
    release(this.#experiment);
    this.#running = this.#experiment = undefined;
  }

  dispose(): void {
    this.#discard();
    this.#resume();
    this.#refresh.cancel();
    this.#retable.cancel();
    clearTimeout(this.#charting);
    this.#chart.dispose();
    this.#lab.picture = undefined;
  }
}
