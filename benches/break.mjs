// What Break answers, and at what cost, for every algorithm's default and for the survey's claim.
import { alone, api, table } from "./measure.mjs";

const CUBE = "algorithm=refai-hypercube-resilient&topology=hypercube:3&failures=1";
const TORUS = "algorithm=refai-torus-2d&topology=torus:3x3&failures=1";
const SURVEY = [
  ["3-cube, two detectors", `${CUBE}&starters=0,5`],
  ["3-cube, every set of detectors", `${CUBE}&vary=starters`],
  ["3x3 torus, two detectors", `${TORUS}&starters=0,4`],
  ["3x3 torus, every set of detectors", `${TORUS}&vary=starters`],
  ["3x3x3 torus, everyone detects", "algorithm=refai-torus-3d&topology=torus:3x3x3&failures=1"],
];
const HEAD = ["answer", "states", "random runs", "seconds", "wasm memory, MB"];

function row([name, link]) {
  const { verdict, states, runs, seconds, megabytes } = alone("explore", link, { workers: 0 }, "cold");
  return [name, verdict, states.toLocaleString("en"), runs.toLocaleString("en"), seconds, megabytes];
}

export async function answersOfBreak() {
  const defaults = (await api.algorithms()).map(({ id }) => [id, `algorithm=${id}`]);
  table("Break on each default, one thread", ["algorithm", ...HEAD], defaults.map(row));
  table("Break on Refai's algorithms, with one failing link", ["network", ...HEAD], SURVEY.map(row));
}
