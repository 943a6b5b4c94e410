import { experiment, type Summary } from "../../www/api.js";
import { grouped } from "../../www/ui/format.js";
import { type Command, EXIT } from "../command.js";
import { addressOf, withScenario } from "../scenario.js";
import { columns, percent } from "../terminal.js";

/** Measure's own table. */
function table(summaries: Summary[]): string[] {
  const head = summaries[0]?.row.map(([heading]) => heading) ?? [];
  const rows = summaries.map(({ row }) => row.map(([, cell]) => cell));
  return columns([head, ...rows], "right");
}

async function describe(summaries: Summary[]): Promise<string[]> {
  const lines = table(summaries);
  const failures = summaries.reduce((sum, summary) => sum + summary.failures, 0);
  const failedRun = summaries.find((summary) => summary.failedRun)?.failedRun;
  const biases = new Set(summaries.flatMap(({ bias }) => bias ?? []));
  if (failures > 0) {
    const failed = `FAILED: ${grouped(failures)} ${failures === 1 ? "election" : "elections"} failed.`;
    const fate = biases.size > 0 ? "" : " The figures are of the others.";
    lines.push("", failed + fate, ...biases);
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
      return { code, data: summaries, lines: () => describe(summaries) };
    }),
};
