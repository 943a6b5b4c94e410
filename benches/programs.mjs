// Programs in wasm, against the same files on CPython.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { output, root } from "../scripts/tools.mjs";
import { alone, api, bestOf, table, timed } from "./measure.mjs";

const HARNESS = join(root, "benches/peers/python/hustings.py");
const example = (name) => join(root, `src/program/examples/${name}.py`);
const PROGRAMS = [
  ["Chang-Roberts, integers", example("chang_roberts"), 100],
  ["Chang-Roberts, tuples", join(root, "benches/peers/python/tuples.py"), 100],
  ["Chang-Roberts, dataclasses", join(root, "benches/peers/python/classes.py"), 100],
  ["Peterson", example("peterson"), 50],
  ["Franklin", example("franklin"), 20],
  ["Franklin, deques and generators", join(root, "benches/peers/python/queues.py"), 20],
  ["Hirschberg-Sinclair", example("hirschberg_sinclair"), 10],
  ["Hirschberg-Sinclair, dataclasses and match", join(root, "benches/peers/python/matches.py"), 10],
];

/** Million messages a second of CPU time, on random rings of 1,000. */
function onCPython(file, trials) {
  const printed = output("python3", ["-B", HARNESS, file, "ring:1000", "-", String(trials)]);
  const [messages, seconds] = printed.split(" ").map(Number);
  return messages / seconds / 1e6;
}

async function inWasm(file, trials) {
  const scenario = { program: readFileSync(file, "utf8"), topology: "ring:1000" };
  const before = process.cpuUsage();
  const [point] = await api.experiment(scenario, { trials, workers: 0 });
  const { user, system } = process.cpuUsage(before);
  if (point.failures > 0) throw new Error(`elections failed in ${file}`);
  return (point.mean * trials) / (user + system);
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
  for (const [name, file, trials] of PROGRAMS) {
    const [ours, theirs] = await bestOf(5, [() => inWasm(file, 5 * trials), () => onCPython(file, trials)]);
    rows.push([name, ours, theirs, ours / theirs]);
  }
  const title = `Programs: million messages a second, on rings of 1,000 (${output("python3", ["-V"])})`;
  table(title, ["program", "wasm", "CPython", "ratio"], rows);

  const franklin = { program: readFileSync(example("franklin"), "utf8"), topology: "ring:6" };
  const [seconds, found] = await timed(() => api.explore(franklin));
  table(
    "Break on the Python Franklin, 6 nodes",
    ["verdict", "states", "seconds"],
    [[found.verdict, found.states, seconds]],
  );

  const long = [1e5, 1e7].map((limit) => [
    limit,
    alone("run", `program=${encodeURIComponent(CYCLES)}&topology=ring:2&limit=${limit}`).megabytes,
  ]);
  table("A program that makes a cycle for each message", ["messages", "MB"], long);
}
