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
  ["linear", "Linear"],
  ["log", "Logarithmic"],
];

export function Controls(): JSX.Element {
  const lab = useLab();
  const measuring = lab.use(Measuring);
  const {
    sweep = "n",
    trials = String(lab.form.defaultTrials),
    chart = "messages",
    axes = "linear",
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
    <Field title={title}>
      {(id) => <TextBox id={id} name={key} value={value} commit={(text) => lab.edit(key, text)} />}
    </Field>
  );
  return (
    <div class="panel controls">
      <div class="row fields">
        <Menu
          title="Sweep"
          options={fitting(SWEEPS, sweep)}
          value={sweep}
          choose={(chosen) => lab.change({ sweep: chosen, values: undefined, at: undefined })}
        />
        {box("Values", pointsKey, lab.keys[pointsKey] ?? (measuring.refused.value ? "" : values.join()))}
        {box("Trials, or all", "trials", trials)}
        {menu("Label orders", "cases", CASES, lab.keys.cases === "true" ? "true" : "")}
      </div>
      <div class="row fields">
        {menu("Chart", "chart", fitting(CHARTS, chart), chart)}
        {showsEveryPoint
          ? chart !== "splits" && menu("Scale", "per", SCALES, per)
          : menu(`At ${sweep}`, "at", values.map(String), String(nearest))}
        {(showsEveryPoint || chart === "ranks") && menu("Axes", "axes", AXES, axes)}
      </div>
    </div>
  );
}
