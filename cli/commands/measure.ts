import { experiment, type Scenario, type Summary } from "../../www/api.js";
import { grouped } from "../../www/ui/format.js";
import { type Command, EXIT } from "../command.js";
import { addressOf, nameOf, withScenario } from "../scenario.js";
import { columns, percent } from "../terminal.js";

type Value = number | null | undefined;

const whole = (value: Value): string => (typeof value === "number" ? grouped(value) : "");
const decimal = (value: Value): string =>
  value?.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 }) ?? "";

/** A column that is empty in every row is left out. */
async function table(summaries: Summary[], { sweep = "n" }: Scenario): Promise<string[]> {
  const names = new Map<string, string>();
  for (const { algorithm } of summaries)
    if (!names.has(algorithm)) names.set(algorithm, await nameOf(algorithm));
  const all: [string, (summary: Summary) => string][] = [
    ["Algorithm", ({ algorithm }) => names.get(algorithm) ?? ""],
    ["Nodes", ({ n }) => whole(n)],
    [sweep, ({ x }) => (sweep === "n" ? "" : whole(x))],
    ["Trials", ({ trials }) => whole(trials)],
    ["Failed", ({ failures }) => whole(failures || null)],
    ["Mean messages", ({ mean }) => decimal(mean)],
    [
      "± (95%)",
      ({ interval, exactMean }) => (interval && !exactMean ? decimal((interval[1] - interval[0]) / 2) : ""),
    ],
    ["Exact mean", ({ exactMean }) => exactMean ?? ""],
    ["Theory", ({ theory }) => decimal(theory)],
    ["Fewest", ({ min }) => whole(min)],
    ["Most", ({ max }) => whole(max)],
    ["Mean ticks", ({ time }) => decimal(time?.mean)],
  ];
  const shown = all.filter(([, cell]) => summaries.some(cell));
  const rows = summaries.map((summary) => shown.map(([, cell]) => cell(summary) || "-"));
  return columns([shown.map(([title]) => title), ...rows], "right");
}

async function describe(summaries: Summary[], scenario: Scenario): Promise<string[]> {
  const lines = await table(summaries, scenario);
  const failures = summaries.reduce((sum, summary) => sum + summary.failures, 0);
  const failedRun = summaries.find((summary) => summary.failedRun)?.failedRun;
  const biases = new Set(summaries.flatMap(({ bias }) => bias ?? []));
  if (failures > 0) {
    const were = failures === 1 ? "election failed, and is" : "elections failed, and are";
    lines.push("", `FAILED: ${grouped(failures)} ${were} left out of the figures.`, ...biases);
  }
  if (failedRun)
    lines.push(
      "Open this in a browser to watch one, or give it to hustings run:",
      await addressOf(failedRun),
    );
  return lines;
}

export const MEASURE: Command = {
  name: "measure",
  usage: "[FILE_OR_LINK ...] [--key value ...]",
  summary: "Runs many elections, and gives statistics of their cost",
  keys: {
    sizes: ["10,100,1000", "Numbers of nodes. By default, the scenario's own"],
    trials: ["500", "Elections at each size; all runs every ring once. By default, 1,000"],
    compare: ["franklin,peterson", "Built-in algorithms to measure too"],
    sweep: ["k", "What varies, in place of the size, such as k or faults"],
    values: ["1,2,4", "The values of that sweep"],
  },
  options: { workers: ["2", "Threads. The figures do not depend on it"] },
  examples: [
    "measure election.py --sizes 10,100,1000 --compare franklin",
    "measure --algorithm chang-roberts --sizes 4,6,8 --trials all",
  ],
  perform: (given, progress) =>
    withScenario(given, async (scenario) => {
      // A stopped experiment's `done` counts the trials of that experiment alone.
      if (Object.keys(given.keys).length > 0) delete scenario.done;
      const summaries = await experiment(scenario, {
        // A link from the Measure view should give the figures that its sender saw.
        asMeasure: scenario.view === "measure",
        workers: given.options.workers as number | undefined,
        onProgress: ({ done, total, fraction }) =>
          progress(`Measuring: ${percent(fraction)}, ${grouped(done)} of ${grouped(total)} trials`),
      });
      const code = summaries.some(({ failures }) => failures > 0) ? EXIT.failed : EXIT.ok;
      return { code, data: summaries, lines: () => describe(summaries, scenario) };
    }),
};
