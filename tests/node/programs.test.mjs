// Programs through the JavaScript API, where the evaluator runs on WebAssembly's own stack.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { experiment, explore, run, toLink } from "../../dist/hustings.mjs";

const example = (name) =>
  readFileSync(new URL(`../../src/program/examples/${name}.py`, import.meta.url), "utf8");
const starting = (body) => ({
  program: `class A(Node):\n  def on_start(self):\n    ${body}\n`,
  topology: "ring:2",
});

test("a program runs, is measured and is broken", async () => {
  const program = example("lelann");
  const report = await run(await toLink({ program, labels: [3, 1, 2] }));
  assert.deepEqual([report.ok, report.messages, report.leaders[0].label], [true, 9, 3]);
  const [point] = await experiment({ program, topology: "ring:20" }, { trials: 50, workers: 2 });
  assert.deepEqual([point.mean, point.failures], [400, 0]);
  const found = await explore({ program, topology: "ring:3", fifo: false });
  assert.equal((await run(found.counterexample)).ok, false);
});

test("names are read in form NFKC, as Python does", async () => {
  // The micro sign and the Greek letter are one name.
  const { output } = await run(starting("\u00b5 = 7; print(\u03bc + 1)"));
  assert.match(JSON.stringify(output), /"8\b/);
});

test("a refusal has the key and the line", async () => {
  await assert.rejects(run(starting("print(1")), { key: "program", line: 3 });
  await assert.rejects(run(starting("-".repeat(40_000) + "1")), { key: "program", line: 3 });
});

test("the deepest that a program may go fits on the stack", async () => {
  for (const [body, words] of [
    ["self.on_start()", "RecursionError"],
    ["sorted([1, 2], key=lambda _: self.on_start())", "RecursionError"],
    ["list(f'{self.on_start()}' for _ in 'a')", "RecursionError"],
    ["x = []\n    for _ in range(9999): x = [x]\n    print(x)", "RecursionError"],
    ["x = y = ()\n    for _ in range(9999): x, y = (x,), (y,)\n    x < y", "RecursionError"],
    [`print(${"[".repeat(45)}${"]".repeat(45)}, ${"-".repeat(90)}1); 1 / 0`, "ZeroDivisionError"],
    ["while True: pass", "Step limit"],
    ["[0] * 10**10", "Step limit"],
    ["sum(range(10**15))", "Step limit"],
  ]) {
    const [problem] = (await run(starting(body))).problems;
    assert.equal(problem.kind, "error");
    assert.match(problem.text, new RegExp(words));
  }
});
