import { type Exploration, explore, type Scenario } from "../../www/api.js";
import { grouped } from "../../www/ui/format.js";
import { type Command, EXIT_OF_VERDICT, refusal } from "../command.js";
import { addressOf, withScenario } from "../scenario.js";

export const VERDICTS = { holds: "HOLDS", violated: "VIOLATED", incomplete: "INCOMPLETE" };
/** As in the Break view, the limit is on memory. */
const MEGABYTES = "256";
const STATES = 1e9;

export async function howToWatch(run: Scenario | undefined): Promise<string[]> {
  return run
    ? ["", "Open this in a browser to watch it, or give it to hustings run:", await addressOf(run)]
    : [];
}

async function describe(found: Exploration): Promise<(string | false)[]> {
  return [
    `${VERDICTS[found.verdict]}: ${found.summary}`,
    found.coverage,
    `States visited: ${grouped(found.states)}.${found.runs > 0 ? ` Random runs: ${grouped(found.runs)}.` : ""}`,
    found.verdict === "incomplete" && "Try a smaller network, or allow more with --memory or --runs.",
    ...(await howToWatch(found.counterexample)),
  ];
}

/** What the adversary may do, in `break` and in `check`. */
export const ADVERSARY: Command["keys"] = {
  vary: ["labels,starters", "Also tries every arrangement of the labels, or set of starters"],
  failures: ["1", "How many links may fail, at any moment"],
  crashes: ["1", "How many nodes may crash, at any moment"],
  restarts: ["1", "How many nodes may crash and come back"],
  terms: ["3", "The highest term to try"],
};

export const BREAK: Command = {
  name: "break",
  usage: "[FILE_OR_LINK ...] [--key value ...]",
  summary: "Tries every order of delivery on one network",
  keys: { ...ADVERSARY, reduce: ["false", "Does not skip equivalent orders"] },
  options: {
    memory: ["1024", `The search stops at this many megabytes. By default, ${MEGABYTES}`],
    runs: ["100000", "If it stops, tries at least this many random runs. 0 tries none"],
  },
  examples: [
    "break election.py --topology ring:4 --vary labels",
    "break --algorithm lelann --labels 3,1,2 --fifo false",
  ],
  async perform(given, progress) {
    const { memory = MEGABYTES, runs } = given.options;
    if (!/^\d+$/.test(memory) || Number(memory) < 1 || Number(memory) > 2048)
      throw refusal(`memory=${memory}: use a whole number of megabytes, from 1 to 2048.`, "memory");
    const found = await withScenario(given, (scenario) =>
      explore(scenario, {
        maxBytes: Number(memory) * 2 ** 20,
        maxStates: STATES,
        // The engine reads and checks it.
        ...(runs !== undefined && { runs: runs as unknown as number }),
        onProgress: (now) =>
          progress(
            `Searching: ${grouped(now.states)} states, ${grouped(now.runs)} random runs, ${Math.ceil(now.bytes / 2 ** 20)} of ${memory} MB`,
          ),
      }),
    );
    return { code: EXIT_OF_VERDICT[found.verdict], data: found, lines: () => describe(found) };
  },
};
