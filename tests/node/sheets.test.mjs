// The ready sheets can be answered in full, by any student.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { explore, mark, questions, run, toLink, vet } from "../../dist/hustings.mjs";
import { root } from "../../scripts/tools.mjs";

const read = (...path) => readFileSync(join(root, ...path), "utf8");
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

const COUNTING = `class Election(Node):
    def on_start(self):
        self.send(NEXT, ("label", self.label, 1))

    def on_message(self, port, message):
        kind, label, count = message
        if kind == "label" and label == self.label:
            self.size = count
            self.win()
            self.send(NEXT, ("size", label, count))
        elif kind == "label" and label > self.label:
            self.send(NEXT, (kind, label, count + 1))
        elif kind == "size" and label != self.label:
            self.size = count
            self.send(NEXT, message)
`;

const SATURATION = `class Election(Node):
    def on_start(self):
        self.best = self.label
        self.silent = set(self.ports)
        self.parent = None
        self.report()

    def report(self):
        if len(self.silent) == 1:
            self.parent = min(self.silent)
            self.send(self.parent, self.best)

    def on_message(self, port, label):
        self.best = max(self.best, label)
        self.silent.discard(port)
        if port != self.parent:
            return self.report()
        if self.best == self.label:
            self.win()
        for other in self.ports:
            if other != port:
                self.send(other, self.best)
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
  ],
  "5-programming-lab.json": [
    () => ANNOUNCING,
    () => COUNTING,
    () => read("src/program/tests/programs/dimension_exchange.py"),
    () => SATURATION,
  ],
  "6-reading-a-run.json": [
    async (asked) => `${(await run(asked)).time} ticks`,
    // P4 stands at tick 150 and P2 at 155, but P4's request is on the slow link until 180.
    ({ labels }) => `P${rising(labels)[1]}`,
    () => "n(n+1)/2",
    () => "",
  ],
};

const sheetIn = (name) => JSON.parse(read("examples/sheets", name));

for (const name of Object.keys(SOLUTIONS)) {
  test(`${name} is accepted, and can be answered in full`, async () => {
    const sheet = sheetIn(name);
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
        marks.questions.filter(({ correct }, at) => !correct && sheet.questions[at].exercise !== "text"),
        [],
      );
    }
  });
}

test("another student's times and votes, and a formula for one size, get no mark", async () => {
  const sheet = sheetIn("6-reading-a-run.json");
  const [time, vote] = SOLUTIONS["6-reading-a-run.json"];
  for (const [student, other] of [
    ["s1001", "s1002"],
    ["s1002", "s1003"],
    ["s1003", "s1001"],
  ]) {
    const theirs = await questions(sheet, other);
    const answers = [await time(theirs[0]), vote(theirs[1]), "3n + 3", "It is the largest."];
    const marks = await mark(sheet, { student, answers });
    assert.deepEqual(
      marks.questions.map(({ status }) => status),
      ["wrong", "wrong", "wrong", "waiting"],
    );
    assert.deepEqual([marks.score, marks.waiting], [0, 4]);
  }
});

test("no ready sheet asks for a program that Write has as an example", async () => {
  const examples = readdirSync(join(root, "src/program/examples")).filter((name) => name.endsWith(".py"));
  const asked = readdirSync(join(root, "examples/sheets"))
    .flatMap((name) => sheetIn(name).questions)
    .filter(({ exercise }) => exercise === "program");
  assert.ok(asked.length >= 4 && examples.length >= 8);
  for (const question of asked)
    for (const name of examples) {
      const answers = [read("src/program/examples", name)];
      const marks = await mark({ questions: [question] }, { student: "s1", answers });
      assert.ok(marks.score + marks.waiting < marks.outOf, `${name} answers: ${question.prompt}`);
    }
});
