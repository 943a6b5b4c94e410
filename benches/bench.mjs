// Prints the tables of docs/performance.md. `npm run bench -- peers page` runs only those parts.
import { cpus } from "node:os";
import { everyAlgorithm } from "./algorithms.mjs";
import { answersOfBreak } from "./break.mjs";
import { elections } from "./elections.mjs";
import { heavyLinks } from "./links.mjs";
import { marking } from "./marking.mjs";
import { thePage } from "./page.mjs";
import { againstSimulators, againstSpin, workers } from "./peers.mjs";
import { programs } from "./programs.mjs";

const PARTS = {
  peers: againstSimulators,
  workers,
  explorer: againstSpin,
  break: answersOfBreak,
  programs,
  marking,
  elections,
  page: thePage,
  links: heavyLinks,
  algorithms: everyAlgorithm,
};
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = asked.find((part) => !(part in PARTS));
if (unknown) throw new Error(`There is no part "${unknown}": use ${Object.keys(PARTS).join(", ")}.`);

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const part of asked) await PARTS[part]();
