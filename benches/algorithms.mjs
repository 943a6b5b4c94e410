// Every algorithm, small and large, through `run` and `experiment`, in wasm and natively.
import { output } from "../scripts/tools.mjs";
import { api, bestOf, messagesOfExperiment, rate, table } from "./measure.mjs";

/** A lecture's size, about 1,000 nodes, and the largest that runs in a second or so. */
const NETWORKS = {
  ring: ["ring:8", "ring:1000", "ring:1000000"],
  hypercube: ["hypercube:3", "hypercube:10", "hypercube:18"],
  "2D torus": ["torus:3x3", "torus:32x32", "torus:1000x1000"],
  "3D torus": ["torus:3x3x3", "torus:10x10x10", "torus:100x100x100"],
  "complete graph": ["complete:8", "complete:1000", "complete:3000"],
  graph: ["random:8x12", "random:1000x3000", "torus:400x400"],
};
/** These two are quadratic. */
const LARGEST = { lelann: "ring:10000", floodmax: "hypercube:16" };
const OWN = {
  // It elects only on a tree.
  saturation: ["random:8x7", "random:1000x999", "tree:1000000"],
  // Each of its n laps carries a list of n.
  "ring-list": ["complete:8", "complete:100", "complete:500"],
  omega: ["complete:8", "complete:100", "complete:500"],
  raft: ["complete:8", "complete:100", "complete:1000"],
};
/** Messages in one timing. */
const WORK = [2e5, 3e6, 3e6];

/** Short runs before any timing. The JavaScript engine needs about so many to compile what a call uses. */
const WARM_UP = 50_000;

export async function everyAlgorithm() {
  for (let seed = 0; seed < WARM_UP; seed++) await api.run(`topology=ring:8&seed=${seed}`);
  const rows = [];
  for (const { id, family } of await api.algorithms()) {
    for (const [size, usual] of (OWN[id] ?? NETWORKS[family]).entries()) {
      const topology = (size === 2 && LARGEST[id]) || usual;
      const link = `algorithm=${id}&topology=${topology}`;
      const trials = Math.ceil(WORK[size] / (await api.run(link)).messages);
      const singly = async () => {
        let messages = 0;
        for (let seed = 0; seed < trials / 4; seed++)
          messages += (await api.run(`${link}&seed=${seed}`)).messages;
        return messages;
      };
      const wasm = await bestOf(size === 2 ? 2 : 3, [
        () => rate(singly),
        () => rate(() => messagesOfExperiment(link, trials)),
      ]);
      const native = output("cargo", [
        "bench",
        "--quiet",
        "--bench",
        "native",
        "--",
        `${link}&trials=${trials}`,
      ]);
      rows.push([id, topology, ...wasm, ...native.split(" ").map(Number)]);
    }
  }
  const head = ["algorithm", "network", "wasm run", "wasm experiment", "native run", "native experiment"];
  table("Every algorithm, million messages a second", head, rows);
}
