// What the benchmarks share: timing, fresh processes and tables.
import { join } from "node:path";
import { output, root } from "../scripts/tools.mjs";

export const api = await import("../dist/hustings.mjs");

/** Seconds that `work` takes, and what it returns. */
export async function timed(work) {
  const began = performance.now();
  const result = await work();
  return [(performance.now() - began) / 1000, result];
}

/** Million messages a second, where `work` returns its messages. */
export async function rate(work) {
  const [seconds, messages] = await timed(work);
  return messages / seconds / 1e6;
}

/** Each contender's best of several rounds. They take turns, so that a slow spell hits them all. */
export async function bestOf(rounds, contenders) {
  const best = contenders.map(() => 0);
  for (let round = 0; round < rounds; round++) {
    for (const [at, contender] of contenders.entries()) best[at] = Math.max(best[at], await contender());
  }
  return best;
}

export async function messagesOfExperiment(link, trials, workers = 0) {
  const [point] = await api.experiment(link, { trials, workers });
  if (point.failures > 0) throw new Error(`elections failed in ${link}`);
  return point.mean * trials;
}

/** Calls `run` or `explore` in a process of its own, to see its memory. A "cold" start is a user's first call. */
export function alone(call, link, options = {}, start = "warm") {
  const script = join(root, "benches/alone.mjs");
  return JSON.parse(output("node", [script, call, link, JSON.stringify(options), start]));
}

export function table(title, head, rows) {
  const text = (cell) => (typeof cell === "number" ? Number(cell.toPrecision(3)).toLocaleString("en") : cell);
  const lines = [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(text).join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}
