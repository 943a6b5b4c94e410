import { cost, type Cost, type Scenario } from "../../www/api.js";
import { grouped } from "../../www/ui/format.js";
import { type Command, EXIT } from "../command.js";
import { addressOf, withScenario } from "../scenario.js";
import { columns, percent } from "../terminal.js";

/** With more sizes than this, the table keeps the powers of two and the last. */
const MOST_ROWS = 12;
/** The worst run that is offered has up to so many nodes, so that it can be followed. */
const WATCHED_NODES = 16;

function table({ best, mean, worst }: Cost): string[] {
  const sizes = worst.points.map(({ n }) => n);
  const isShown = (n: number): boolean =>
    sizes.length <= MOST_ROWS || Number.isInteger(Math.log2(n)) || n === sizes.at(-1);
  const row = (size: number): string[] => [
    grouped(size),
    ...[best, mean, worst].map(({ points }) => {
      const messages = points.find(({ n }) => n === size)?.messages;
      return messages === undefined ? "–" : grouped(Math.round(10 * messages) / 10);
    }),
    worst.points.find(({ n }) => n === size)?.exact ? "all tried" : "searched",
  ];
  const head = ["n", ...[best, mean, worst].map(({ title }) => title.toLowerCase()), "arrangements"];
  return columns([head, ...sizes.filter(isShown).map(row)], "right");
}

async function describe(found: Cost): Promise<string[]> {
  const { best, mean, worst, notes, failedRun } = found;
  const shown = worst.points.findLast(({ n }) => n <= WATCHED_NODES) ?? worst.points[0];
  const lines = shown
    ? [...[worst, mean, best].map(({ title, answer, seen }) => `${title}: ${answer}, ${seen}`), ""]
    : [found.summary];
  if (shown) lines.push(...table(found), "");
  lines.push(...notes);
  if (shown?.link) {
    const name = shown.exact ? "the worst run" : "the worst run found";
    lines.push(`Open this in a browser to watch ${name} on ${shown.n} nodes:`, await addressOf(shown.link));
  }
  if (failedRun) lines.push("FAILED: open this in a browser to watch it fail:", await addressOf(failedRun));
  return lines;
}

/** Ctrl+C stops the search, and keeps what it has. */
async function search(scenario: Scenario, progress: (text: string) => void): Promise<[Cost, boolean]> {
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new Error("Stopped before the first size was done."));
  let soFar: Cost | undefined;
  process.once("SIGINT", interrupt);
  try {
    const found = await cost(scenario, {
      signal: interruption.signal,
      onProgress(news) {
        soFar = news.cost;
        progress(`Searching: ${percent(news.fraction)}. ${soFar.summary}`);
      },
    });
    return [found, found.stoppedAt === null];
  } catch (error) {
    if (!soFar || !interruption.signal.aborted) throw error;
    return [{ ...soFar, notes: [...soFar.notes, "You stopped the search."] }, false];
  } finally {
    process.off("SIGINT", interrupt);
  }
}

export const COST: Command = {
  name: "cost",
  usage: "[FILE_OR_LINK ...] [--key value ...]",
  summary: "Finds the best and the worst labels, and formulas for the messages",
  options: {},
  keys: {
    sizes: ["2-32", "Numbers of nodes. On a ring, 2 to 100 by default"],
    vary: ["starters", "Also search among all the sets of starters"],
  },
  examples: ["cost election.py", "cost --algorithm franklin --sizes 2-16 --vary starters"],
  async perform(given, progress) {
    const [found, isWhole] = await withScenario(given, (scenario) => search(scenario, progress));
    const unlessFailed = isWhole ? EXIT.ok : EXIT.incomplete;
    return { code: found.failedRun ? EXIT.failed : unlessFailed, data: found, lines: () => describe(found) };
  },
};
