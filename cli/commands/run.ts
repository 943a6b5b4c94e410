import { type Report, run } from "../../www/api.js";
import { grouped } from "../../www/ui/format.js";
import { type Command, EXIT } from "../command.js";
import { withScenario } from "../scenario.js";
import { columns } from "../terminal.js";

function describe({
  ok,
  verdict,
  problems,
  assumptions,
  output,
  leaders,
  leaderNames,
  ...counts
}: Report): (string | false)[] {
  const kinds = Object.entries(counts.byKind).filter(([, count]) => count > 0);
  const byKind =
    kinds.length > 1 ? ` (${kinds.map(([kind, count]) => `${kind} ${grouped(count)}`).join(", ")})` : "";
  const names = leaderNames.map((name, at) => {
    const term = leaders[at]?.term;
    return term === undefined ? name : `${name} (term ${term})`;
  });
  if (leaders.length > names.length) names.push(`and ${grouped(leaders.length - names.length)} more`);
  const more = new Set([...problems.map(({ text }) => text), ...assumptions]);
  const rows = [
    [leaders.length > 1 ? "Leaders" : "Leader", names.join(", ") || "none"],
    ["Messages", grouped(counts.messages) + byKind],
    ...(counts.lost > 0 ? [["Lost", grouped(counts.lost)]] : []),
    ...(counts.duplicated > 0 ? [["Duplicated", grouped(counts.duplicated)]] : []),
    ["Bits", grouped(counts.bits)],
    ["Ticks", grouped(counts.time)],
  ];
  return [
    ...output,
    output.length > 0 && "",
    `${ok ? "OK" : "FAILED"}: ${verdict}`,
    ...[...more].filter((text) => !verdict.includes(text)),
    "",
    ...columns(rows, "left"),
  ];
}

export const RUN: Command = {
  name: "run",
  usage: "[FILE_OR_LINK ...] [--key value ...]",
  summary: "Runs one election, and says who won and what it cost",
  options: {},
  keys: {},
  examples: [
    "run election.py --topology ring:16 --delay 1-10",
    "run election.py network.gml",
    "run labels.txt --algorithm franklin --json",
    "run '#v=1&algorithm=peterson&labels=3,1,2'",
  ],
  async perform(given, progress) {
    const report = await withScenario(given, (scenario) =>
      run(scenario, { onProgress: ({ messages }) => progress(`Running: ${grouped(messages)} messages`) }),
    );
    return { code: report.ok ? EXIT.ok : EXIT.failed, data: report, lines: async () => describe(report) };
  },
};
