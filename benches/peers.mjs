// Chang-Roberts beside the peers, in the same run.
import { join } from "node:path";
import { onPath } from "../scripts/programs.mjs";
import { output, root, sh } from "../scripts/tools.mjs";
import { alone, api, bestOf, messagesOfExperiment, rate, table, timed } from "./measure.mjs";

const SIMCORE = join(root, "target/simcore");

/** A peer prints its messages and its CPU seconds. */
function peer(command, args, env = {}) {
  const [count, seconds] = output(command, args.map(String), { env: { ...process.env, ...env } }).split(" ");
  return count / seconds / 1e6;
}

const javascript =
  (...args) =>
  () =>
    peer("node", ["benches/peers/plain-js.cjs", ...args]);
const simcore =
  (...args) =>
  () =>
    peer(join(SIMCORE, "release/cr-simcore"), args, { REUSE: "1" });

export async function againstSimulators() {
  const manifest = ["--manifest-path", "benches/peers/simcore/Cargo.toml", "--target-dir", SIMCORE];
  sh("cargo", ["build", "--quiet", "--locked", "--release", ...manifest]);
  const ours = (link, trials) => () => rate(() => messagesOfExperiment(link, trials));
  const big = {};
  const oneRing = (n) => () => {
    const result = (big[n] = alone("run", `topology=ring:${n}`));
    return result.messages / result.seconds / 1e6;
  };
  const races = [
    [
      "rings of 1,000, unit delays",
      5,
      ours("topology=ring:1000", 20_000),
      javascript(1000, 4000),
      simcore(1000, 4000),
    ],
    [
      "the same, FIFO delays of 1-100",
      5,
      ours("topology=ring:1000&delay=uniform:1-100", 6000),
      javascript(1000, 1200, "random"),
      simcore(1000, 1200, "random"),
    ],
    ["one ring of 10^6", 2, oneRing(1e6), javascript(1e6, 1), simcore(1e6, 1)],
  ];
  const rows = [];
  for (const [name, rounds, ...contenders] of races) {
    const [own, ...peers] = await bestOf(rounds, contenders);
    rows.push([name, own, ...peers, `${(own / Math.max(...peers)).toFixed(1)}×`]);
  }
  const head = ["Chang-Roberts", "Hustings, wasm", "plain JavaScript", "simcore, native", "lead"];
  table("Million messages a second, one thread", head, rows);

  const rates = await bestOf(2, [oneRing(1e6), oneRing(1e7)]);
  const size = (n, at) => [
    n.toLocaleString("en"),
    big[n].messages / rates[at] / 1e6,
    1000 / rates[at],
    big[n].megabytes,
    (big[n].megabytes * 1e6) / n,
  ];
  table(
    "One large ring",
    ["nodes", "seconds", "ns a message", "wasm memory, MB", "bytes a node"],
    [1e6, 1e7].map(size),
  );
}

export async function workers() {
  const using = (count) => () => rate(() => messagesOfExperiment("topology=ring:1000", 120_000, count));
  const [one, two] = await bestOf(3, [using(1), using(2)]);
  table(
    "Workers, million messages a second",
    ["one", "two", "gain"],
    [[one, two, `${(two / one).toFixed(2)}×`]],
  );
}

export async function againstSpin() {
  const link = "topology=ring:12&labels=descending";
  let megabytes = 0;
  const ours = () => {
    const result = alone("explore", link, { reduce: false });
    megabytes = result.megabytes;
    return result.states / result.seconds / 1e6;
  };
  const hasSpin = onPath("spin") && onPath("gcc");
  const [own, spin] = await bestOf(5, [
    ours,
    () => (hasSpin ? peer("bash", ["benches/peers/spin.sh", 12]) : 0),
  ]);
  const [reduced] = await timed(() => api.explore("topology=ring:200&labels=descending"));
  table(
    "The explorer, on descending rings",
    [
      "n = 12 unreduced, million states a second",
      "SPIN",
      "lead",
      "wasm memory, MB",
      "n = 200 reduced, seconds",
    ],
    [
      [
        own,
        hasSpin ? spin : "not installed",
        hasSpin ? `${(own / spin).toFixed(1)}×` : "",
        megabytes,
        reduced,
      ],
    ],
  );
}
