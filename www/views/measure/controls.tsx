// What Measure sweeps, and which chart it shows.
import type { JSX } from "preact";
import { useLab } from "../../ui/context.js";
import { Field, Menu, type Options, TextBox } from "../../ui/fields.js";
import { Measuring } from "./model.js";

const SWEEPS: Options = [
  ["n", "Nodes, n"],
  ["k", "Leaders, k"],
  ["detectors", "Starters"],
  ["faults", "Cut links"],
  ["crashed", "Crashed nodes"],
  ["delay", "Delay"],
  ["loss", "Loss, %"],
  ["timeout", "Time-out"],
];
const CHARTS: Options = [
  ["messages", "Messages"],
  ["time", "Time"],
  ["bits", "Bits"],
  ["splits", "Split votes"],
  ["distribution", "Distribution"],
  ["tail", "Tail and Chebyshev"],
  ["ranks", "Distance by rank"],
];
const CASES: Options = [
  ["", "As set"],
  ["true", "Side by side"],
];
const SCALES: Options = [
  ["run", "Raw"],
  ["node", "Per node"],
  ["n-ln-n", "Per n ln n"],
];
const AXES: Options = [
  ["", "Automatic"],
  ["linear", "Linear"],
  ["log", "Logarithmic"],
];

/** "2,3,4,5,10" as "2-5, 10". */
function withRanges(list: string): string {
  const runs: number[][] = [];
  for (const value of list.split(",").filter(Boolean).map(Number)) {
    const run = runs.at(-1);
    if (run?.at(-1) === value - 1) run.push(value);
    else runs.push([value]);
  }
  return runs.map((run) => (run.length > 3 ? `${run[0]}-${run.at(-1)}` : run.join(", "))).join(", ");
}

/** The key `curve`. */
export function CurveField(): JSX.Element {
  const lab = useLab();
  return (
    <Field title="Your curve">
      {(id) => (
        <TextBox
          id={id}
          name="curve"
          placeholder="such as 2n lg n + n"
          value={lab.ownKeys.curve ?? ""}
          commit={(text) => lab.edit("curve", text)}
        />
      )}
    </Field>
  );
}

export function Controls(): JSX.Element {
  const lab = useLab();
  const measuring = lab.use(Measuring);
  const {
    sweep = "n",
    trials = String(lab.form.defaultTrials),
    chart = "messages",
    axes = "",
    per = "run",
    at = "100",
  } = lab.keys;
  const values = [...(measuring.sweep.value?.experiment.values() ?? [])];
  const nearest = values.toSorted((a, b) => Math.abs(a - Number(at)) - Math.abs(b - Number(at)))[0];
  const pointsKey = sweep === "n" ? "sizes" : "values";
  const showsEveryPoint = ["messages", "time", "bits", "splits"].includes(chart);
  const unfit = [!lab.form.hasTimeout && "timeout", !lab.form.hasTerms && "splits"];
  const fitting = (options: Options, chosen: string): Options =>
    options.filter((option) => option[0] === chosen || !unfit.includes(option[0] ?? ""));

  const menu = (title: string, key: string, options: Options, value: string): JSX.Element => (
    <Menu
      key={key}
      title={title}
      options={options}
      value={value}
      choose={(chosen) => lab.edit(key, chosen)}
    />
  );
  const box = (title: string, key: string, value: string): JSX.Element => (
    <Field title={title} wide={key === pointsKey}>
      {(id) => <TextBox id={id} name={key} value={value} commit={(text) => lab.edit(key, text)} />}
    </Field>
  );
  const points = lab.keys[pointsKey] ?? (measuring.refused.value ? "" : values.join());
  return (
    <>
      <div class="section controls">
        <h2>The experiment</h2>
        <div class="form">
          <Menu
            title="Sweep"
            options={fitting(SWEEPS, sweep)}
            value={sweep}
            choose={(chosen) => lab.change({ sweep: chosen, values: undefined, at: undefined })}
          />
          {box("Trials, or all", "trials", trials)}
          {box("Values", pointsKey, withRanges(points))}
          {menu("Label orders", "cases", CASES, lab.keys.cases === "true" ? "true" : "")}
        </div>
      </div>
      <div class="section controls">
        <h2>The chart</h2>
        <div class="form">
          {menu("Chart", "chart", fitting(CHARTS, chart), chart)}
          {showsEveryPoint
            ? chart !== "splits" && menu("Scale", "per", SCALES, per)
            : menu(`At ${sweep}`, "at", values.map(String), String(nearest))}
          {(showsEveryPoint || chart === "ranks") && menu("Axes", "axes", AXES, axes)}
          {["messages", "distribution", "tail"].includes(chart) && <CurveField />}
        </div>
      </div>
    </>
  );
}
