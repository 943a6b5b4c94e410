// Programs in wasm, against the same files on CPython.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { output, root } from "../scripts/tools.mjs";
import { alone, api, bestOf, table, timed } from "./measure.mjs";
import { CASES, example, sourceOf } from "./program-cases.mjs";

const HARNESS = join(root, "benches/peers/python/hustings.py");
/** Wasm gets so many times the trials, so that both take about as long. */
const EXPECTED_LEAD = 5;

/** Million messages a second of CPU time. */
function onCPython({ file, topology, labels = "random", trials, until = Infinity }) {
  const printed = output("python3", ["-B", HARNESS, file, topology, labels, `${trials}`, `${until}`]);
  const [messages, seconds] = printed.split(" ").map(Number);
  return messages / seconds / 1e6;
}

async function inWasm({ file, topology, labels, trials, until }) {
  const scenario = { program: sourceOf(file), topology, labels, until };
  const more = EXPECTED_LEAD * trials;
  const before = process.cpuUsage();
  const [point] = await api.experiment(scenario, { trials: more, workers: 0 });
  const { user, system } = process.cpuUsage(before);
  if (point.failures > 0) throw new Error(`elections failed in ${file}`);
  return (point.mean * more) / (user + system);
}

/** Two nodes that make a cycle of lists for every message, for ever. */
const CYCLES = `class Cycles(Node):
    def on_start(self):
        self.send(NEXT, [self.label])
    def on_message(self, port, message):
        self.last = [message]
        self.last.append(self.last)
        self.send(NEXT, message)`;

export async function programs() {
  const rows = [];
  for (const program of CASES) {
    const [ours, theirs] = await bestOf(5, [() => inWasm(program), () => onCPython(program)]);
    rows.push([program.name, program.topology, ours, theirs, ours / theirs]);
  }
  const logarithms = rows.map((row) => Math.log(row.at(-1)));
  const mean = Math.exp(logarithms.reduce((sum, it) => sum + it) / rows.length);
  rows.push(["geometric mean", "", "", "", mean]);
  const title = `Programs: million messages a second (${output("python3", ["-V"])})`;
  table(title, ["program", "network", "wasm", "CPython", "ratio"], rows);

  const searches = [];
  for (const [name, keys] of [
    ["franklin", "topology=ring:6"],
    ["raft", "topology=complete:3&restarts=1"],
  ]) {
    const program = readFileSync(example(name), "utf8");
    const [seconds, found] = await timed(() =>
      api.explore({ program, ...Object.fromEntries(new URLSearchParams(keys)) }, { workers: 0 }),
    );
    searches.push([name, keys, found.verdict, found.states, seconds]);
  }
  table("Break on programs, one thread", ["program", "keys", "verdict", "states", "seconds"], searches);

  const long = [1e5, 1e7].map((limit) => [
    limit,
    alone("run", `program=${encodeURIComponent(CYCLES)}&topology=ring:2&limit=${limit}`).megabytes,
  ]);
  table("A program that makes a cycle for each message", ["messages", "MB"], long);
}
