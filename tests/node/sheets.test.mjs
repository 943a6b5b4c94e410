// The ready sheets can be answered in full, by any student.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { explore, mark, questions, run, toLink, vet } from "../../dist/hustings.mjs";
import { root } from "../../scripts/tools.mjs";

const read = (...path) => readFileSync(join(root, ...path), "utf8");
const example = (name) => read("src/program/examples", `${name}.py`);
const rising = (labels) => labels.toSorted((a, b) => a - b);
const best = (labels) => Math.max(...labels);

const count = async (asked) => (await run(asked)).messages;
const winner = async (asked) => (await run(asked)).leaders[0].label;
/** The labels in the order that the pattern gives to 1, 2, 3 and so on. */
const bitReversed = ({ labels }) => {
  const bits = Math.log2(labels.length);
  const reversed = (at) => parseInt([...at.toString(2).padStart(bits, "0")].toReversed().join(""), 2);
  return labels.map((_, at) => rising(labels)[reversed(at)]);
};
/** The labels that are left after each use of `keep`, until there is only one. */
function phases(ring, keep, phase = 0) {
  if (ring.length === 1) return "";
  const left = ring.filter((label, at) => keep(label, ring.at(at - 1), ring[(at + 1) % ring.length], phase));
  return `${left}\n${phases(left, keep, phase + 1)}`;
}
const localMaxima = ({ labels }) => phases(labels, (label, before, after) => label > before && label > after);
const bestWithinReach = ({ labels }) =>
  phases(labels, (label, _, __, phase) => {
    const apart = (at) => Math.abs(at - labels.indexOf(label));
    return (
      label === best(labels.filter((__, at) => Math.min(apart(at), labels.length - apart(at)) <= 2 ** phase))
    );
  });
const counterexample = (changes, options) => async (asked) =>
  toLink((await explore({ ...asked, ...changes }, options)).counterexample);

const ANNOUNCING = `class Election(Node):
    def on_start(self):
        self.send(NEXT, ("label", self.label))

    def on_message(self, port, message):
        kind, label = message
        if kind == "label" and label == self.label:
            self.win()
            self.send(NEXT, ("leader", label))
        elif kind == "label" and label < self.label:
            self.send(NEXT, message)
        elif kind == "leader" and label != self.label:
            self.lose(leader=label)
            self.send(NEXT, message)
`;

const SOLUTIONS = {
  "1-extreme-rings.json": [
    count,
    ({ labels }) => rising(labels).toReversed(),
    ({ labels }) => rising(labels),
    bitReversed,
    bitReversed,
  ],
  "2-tracing-phases.json": [localMaxima, localMaxima, winner, bestWithinReach, count],
  "3-breaking-an-assumption.json": [
    ({ labels }) => `labels=${labels.map(() => best(labels))}`,
    () => "faults=link:0-1",
    ({ labels }) => `diameter=1&labels=${[best(labels), ...rising(labels).slice(0, -1)]}`,
    counterexample({ fifo: false }, { vary: ["labels"] }),
  ],
  "4-bully-and-raft.json": [
    count,
    ({ labels }) => rising(labels).at(-3),
    ({ labels }) =>
      `slow=${labels.flatMap((label) => (label === best(labels) ? [] : `P${label}-P${best(labels)}:50`))}`,
    () => "faults=partition:0.1",
    counterexample({}, { terms: 1, restarts: 1 }),
    () => example("raft").replace("self.neighbours[port]", ""),
  ],
  "5-programming-lab.json": [
    () => example("chang_roberts"),
    () => ANNOUNCING,
    () => example("franklin"),
    () => example("echo"),
  ],
};

for (const name of readdirSync(join(root, "examples/sheets"))) {
  test(`${name} is accepted, and can be answered in full`, async () => {
    const sheet = JSON.parse(read("examples/sheets", name));
    assert.deepEqual(
      (await vet(sheet)).filter(({ refusal }) => refusal),
      [],
    );
    const isSlow = sheet.questions.some(({ exercise }) => exercise === "program");
    for (const student of isSlow ? ["s1001"] : ["s1001", "s1002", "s1003"]) {
      const answers = [];
      for (const [at, asked] of (await questions(sheet, student)).entries())
        answers.push(String(await SOLUTIONS[name][at](asked)));
      const marks = await mark(sheet, { student, answers });
      assert.deepEqual(
        marks.questions.filter(({ correct }) => !correct),
        [],
      );
      assert.equal(marks.score, marks.outOf);
    }
  });
}

test("the Raft question gives no mark to a program that needs no time-outs", async () => {
  const sheet = JSON.parse(read("examples/sheets/4-bully-and-raft.json"));
  const peeks = `class A(Node):\n    def on_start(self):\n        if self.label > max(self.neighbours): self.win()`;
  for (const source of [peeks, example("echo")]) {
    const marks = await mark(sheet, { student: "s1", answers: ["", "", "", "", "", source] });
    assert.equal(marks.questions[5].status, "wrong");
  }
});
