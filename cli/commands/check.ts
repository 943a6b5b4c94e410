import { check } from "../../www/api.js";
import { type Command, EXIT_OF_VERDICT } from "../command.js";
import { withScenario } from "../scenario.js";
import { percent } from "../terminal.js";
import { ADVERSARY, howToWatch, VERDICTS } from "./break.js";

export const CHECK: Command = {
  name: "check",
  usage: "[FILE_OR_LINK ...] [--key value ...]",
  summary: "Tries many sizes, labels and delays, and gives the smallest failing run",
  options: {},
  keys: ADVERSARY,
  examples: [
    "check election.py",
    "check election.py --topology hypercube:3 --fifo false",
    'check election.py --bound "2n lg n + 3n" --without n',
    "check raft.py --topology complete:3 --restarts 1",
  ],
  async perform(given, progress) {
    const found = await withScenario(given, (scenario) =>
      check(scenario, { onProgress: ({ fraction }) => progress(`Checking: ${percent(fraction)}`) }),
    );
    const lines = async (): Promise<string[]> => [
      `${VERDICTS[found.verdict]}: ${found.summary}`,
      ...found.held,
      ...(await howToWatch(found.counterexample)),
    ];
    return { code: EXIT_OF_VERDICT[found.verdict], data: found, lines };
  },
};
