import { test, type TestResult } from "../../www/api.js";
import { type Command, EXIT, refusal } from "../command.js";
import { addressOf, withScenario } from "../scenario.js";
import { percent } from "../terminal.js";
import { ADVERSARY } from "./break.js";

async function linesOf({ ok, title, score, outOf, message, replay }: TestResult): Promise<string[]> {
  const details = message ? message.split("\n") : [];
  if (replay) details.push(`Watch it: ${await addressOf(replay)}`);
  return [`${ok ? "✓" : "✗"} ${title} (${score}/${outOf})`, ...details.map((line) => `    ${line}`)];
}

export const TEST: Command = {
  name: "test",
  usage: "PROGRAM TESTS [--key value ...]",
  summary: "Runs tests that are written in Python on a program",
  options: {},
  keys: ADVERSARY,
  examples: [
    "test election.py tests.py",
    "test raft.py tests.py --topology complete:5 --json",
    "test election.py question.json",
  ],
  async perform(given, progress) {
    const report = await withScenario(given, async (scenario) => {
      if (!scenario.tests && !scenario.hidden)
        throw refusal("There are no tests. Name a file that imports from hustings.testing.", "tests");
      if (!scenario.program && !scenario.algorithm && !scenario.draft)
        throw refusal("There is no program to test. Name its file too.", "program");
      return test(scenario, { onProgress: ({ fraction }) => progress(`Testing: ${percent(fraction)}`) });
    });
    const { ok, score, outOf, tests } = report;
    const passed = tests.filter((each) => each.ok).length;
    const lines = async (): Promise<string[]> => [
      ...(await Promise.all(tests.map(linesOf))).flat(),
      `Passed ${passed} of ${tests.length}. Points: ${Number(score.toFixed(6))}/${Number(outOf.toFixed(6))}.`,
    ];
    return { code: ok ? EXIT.ok : EXIT.failed, data: report, lines };
  },
};
