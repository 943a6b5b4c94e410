// 100,000 five-node Raft elections, at one point and as a sweep.
import { api, table, timed } from "./measure.mjs";

const RAFT = "algorithm=raft&topology=complete:5&delay=15";
const CASES = [
  ["one point", RAFT, 100_000],
  ["five time-out ranges", `${RAFT}&sweep=timeout&values=75,100,150,200,300`, 20_000],
  ["five rates of loss", `${RAFT}&sweep=loss&values=0,5,10,15,20`, 20_000],
];

export async function elections() {
  const rows = [];
  for (const [name, link, trials] of CASES) {
    const runs = [];
    for (let round = 0; round < 3; round++)
      runs.push(await timed(() => api.experiment(link, { trials, workers: 0 })));
    const [[seconds, points]] = runs.toSorted((a, b) => a[0] - b[0]);
    rows.push([name, points.reduce((sum, point) => sum + point.trials, 0), seconds]);
  }
  table("Five-node Raft elections, on one thread", ["experiment", "elections", "seconds"], rows);
}
