// The programming tasks of ready sheets 7 to 9: a right answer gets the points, and a wrong one does not.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, test as runTests } from "../../dist/hustings.mjs";
import { root } from "../../scripts/tools.mjs";

const read = (...path) => readFileSync(join(root, ...path), "utf8");
const example = (name) => read("src/program/examples", `${name}.py`);
const answer = (name) => read("tests/answers", `${name}.py`);

function question(sheet, number) {
  const name = readdirSync(join(root, "examples/sheets")).find((each) => each.startsWith(`${sheet}-`));
  return JSON.parse(read("examples/sheets", name)).questions[number - 1];
}

/** The share of the points, from 0 to 1. */
async function share(asked, draft) {
  if (!asked.tests) return Number((await check({ ...asked, draft })).verdict === "holds");
  const { score, outOf } = await runTests({ ...asked, draft });
  return score / outOf;
}

function changed(source, from, to) {
  assert.ok(source.includes(from), from);
  return source.replaceAll(from, to);
}

test("each right answer gets all the points, and each wrong one gets none", async () => {
  const names = readdirSync(join(root, "tests/answers")).filter((name) => name.endsWith(".py"));
  assert.equal(names.filter((name) => name.startsWith("right")).length, 9);
  for (const name of names) {
    const source = read("tests/answers", name);
    const [, sheet, number] = /sheet (\d), question (\d)/.exec(source);
    assert.equal(await share(question(sheet, number), source), Number(name.startsWith("right")), name);
  }
});

test("a right algorithm for another task gets no points", async () => {
  for (const [sheet, number, name] of [
    [7, 1, "hirschberg_sinclair"],
    [7, 1, "franklin"],
    [7, 2, "franklin"],
    [7, 3, "chang_roberts"],
    [7, 4, "chang_roberts"],
    [8, 3, "echo"],
  ])
    assert.equal(await share(question(sheet, number), example(name)), 0, name);
});

test("the model's keys are what refuse a wrong answer, and other styles pass", async () => {
  assert.equal(await share({ ...question(8, 1), ports: "usual" }, answer("wrong-torus-uses-the-compass")), 1);
  assert.equal(
    await share({ ...question(8, 2), without: "n" }, answer("wrong-anonymous-tree-reads-labels")),
    1,
  );
  assert.equal(await share(question(7, 1), changed(example("hirschberg_sinclair"), "2**", "3**")), 1);
});

/** A sign for each part of the lab. */
async function parts(draft) {
  const { tests } = await runTests({ ...question(9, 1), draft });
  return tests.map(({ ok }) => (ok ? "+" : "-")).join("");
}

test("each part of the Raft lab asks for its own thing", async () => {
  const right = answer("right-raft-lab");
  assert.equal(await parts(read("tests/programs/right-raft.py")), "++----+");
  assert.equal(await parts(changed(right, "elif self.has_majority():", "elif True:")), "++--+-+");
  const withoutPreVote = 'self.term, self.vote = self.term + 1, "me"; self.become("candidate", "request")';
  assert.equal(
    await parts(changed(right, 'self.become("asking", "pre-request")', withoutPreVote)),
    "+++--++",
  );
});

test("each wrong Raft loses points that a plain, right Raft gets", async () => {
  const names = readdirSync(join(root, "tests/programs")).filter((name) => name.startsWith("wrong-raft"));
  assert.ok(names.length >= 9);
  for (const name of names) assert.match(await parts(read("tests/programs", name)), /^..-----$/, name);
});
