// The programs that are timed, each with a network and enough trials for about 0.3 s on CPython.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/tools.mjs";

const RING = "ring:1000";
export const example = (name) => join(root, `src/program/examples/${name}.py`);
const style = (name) => join(root, `benches/peers/python/${name}.py`);

const STYLES = [
  { name: "Chang-Roberts, integers", file: example("chang_roberts"), topology: RING, trials: 50 },
  { name: "Chang-Roberts, tuples", file: style("tuples"), topology: RING, trials: 50 },
  { name: "Chang-Roberts, dataclasses", file: style("classes"), topology: RING, trials: 40 },
  { name: "Peterson", file: example("peterson"), topology: RING, trials: 35 },
  { name: "Franklin", file: example("franklin"), topology: RING, trials: 20 },
  { name: "Franklin, deques and generators", file: style("queues"), topology: RING, trials: 15 },
  { name: "Hirschberg-Sinclair", file: example("hirschberg_sinclair"), topology: RING, trials: 10 },
  { name: "Hirschberg-Sinclair, dataclasses and match", file: style("matches"), topology: RING, trials: 4 },
  {
    name: "LeLann, named tuples and a helper object",
    file: style("named_tuples"),
    topology: "ring:200",
    trials: 4,
  },
  { name: "Flooding, lists and sets", file: style("lists"), topology: "hypercube:6", trials: 12 },
  {
    name: "Chang-Roberts, objects and a table of handlers",
    file: style("dispatch"),
    topology: RING,
    trials: 25,
  },
  { name: "Chang-Roberts, text", file: style("strings"), topology: RING, trials: 25 },
];

const threeOnes = Array.from({ length: 1000 }, (_, node) => Number([0, 200, 500].includes(node)));
const raft = (until) => ({ topology: "complete:9", trials: 4, until });
/** By the first of these that a file's name has. */
const NETWORKS = {
  bully: { topology: "complete:100", trials: 20 },
  echo: { topology: "hypercube:8", trials: 40 },
  floodmax: { topology: "hypercube:6", trials: 10 },
  franklin: { topology: RING, trials: 15 },
  "-hs-": { topology: RING, trials: 4 },
  "15-30": raft(20_000),
  "3000-5000": raft(4_000_000),
  raft: raft(200_000),
  "state-methods": { topology: RING, trials: 40 },
  "three-ones": { topology: RING, trials: 60, labels: threeOnes.join(",") },
};

/** The right programs among those that test the judge, which are written as students write. */
function students() {
  const folder = join(root, "tests/programs");
  const names = readdirSync(folder).filter((name) => name.startsWith("right-"));
  const networkOf = (name) => Object.entries(NETWORKS).find(([part]) => name.includes(part))[1];
  return names.map((name) => ({ name, file: join(folder, name), ...networkOf(name) }));
}

/** The program in a file. Any node may win in Raft, which a question would otherwise say. */
export function sourceOf(file) {
  const source = readFileSync(file, "utf8");
  return file.includes("right-raft") ? source.replace(/\(Node\):\r?\n/, `$&    elects = "any"\n`) : source;
}

export const CASES = [...STYLES, ...students()];
