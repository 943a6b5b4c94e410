// The `hustings` command. package.test.mjs runs it from an installed tarball.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { check, cost, experiment, fromFile, run } from "../../dist/hustings.mjs";
import { root } from "../../scripts/tools.mjs";

const folder = mkdtempSync(join(tmpdir(), "hustings-"));
after(() => rmSync(folder, { recursive: true }));
const FILES = {
  "worst.txt": "\uFEFFlabel\r\n4\r\n3\r\n2\r\n1\r\n",
  "star.dot": "graph { 1 -- 2; 1 -- 3; 1 -- 4 }",
  "saved.json": `{ "v": 1, "algorithm": "lelann", "labels": [3, 1, 2] }`,
  "greedy.py": `class Greedy(Node):\n    def on_start(self):\n        print("\\x1b[2J", self.label)\n        self.win()\n`,
  "typo.py": "class A(Node):\n    def on_mesage(self, port, message):\n        pass\n",
  "loop.py": "class A(Node):\n    def on_start(self):\n        [0] * 10**10\n",
  "empty.py": "\n",
  "tests.py": `\uFEFFfrom hustings.testing import run, test\r\n@test(points=2)\r\ndef elects_p8():\r\n    assert run().leader == 8\r\n`,
  "no-tests.py": "from hustings.testing import run\ndef test_it():\n    pass\n",
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
copyFileSync(join(root, "src/program/examples/chang_roberts.py"), join(folder, "cr.py"));

/** Gives the exit code, standard output and standard error. */
function hustings(line, input) {
  const words = [join(root, "dist/cli.mjs"), ...line.split(" ")];
  const { status, stdout, stderr } = spawnSync(process.execPath, words, {
    cwd: folder,
    input,
    encoding: "utf8",
  });
  return [status, stdout, stderr];
}
const json = (line, input) => JSON.parse(hustings(`${line} --json`, input)[1]);

test("run says who won, and --json gives the API's report", async () => {
  const [status, text] = hustings("run cr.py --labels 8,7,6,5,4,3,2,1");
  assert.equal(status, 0);
  assert.match(text, /^OK: .*\n\nLeader +P8\nMessages +36\nBits +\d+\nTicks +8\n$/);
  assert.deepEqual(
    json("run --algorithm=franklin --announce --seed 3"),
    await run({ algorithm: "franklin", announce: true, seed: 3 }),
  );
});

test("files, links and options combine", () => {
  // n(n + 1) / 2 for Chang-Roberts on a descending ring, and n² for LeLann.
  assert.equal(json("run worst.txt cr.py").messages, 10);
  assert.equal(json("run - --algorithm lelann", FILES["worst.txt"]).messages, 16);
  assert.equal(json("run saved.json").messages, 9);
  assert.equal(json("run cr.py saved.json --labels 3,2,1").messages, 6);
  assert.equal(
    json("run https://example.org/#v=1&labels=-3,-2,-1&faults=crash:0 --faults=").leaders[0].label,
    -1,
  );
  // FloodMax uses each of the 3 links both ways, in as many rounds as the diameter.
  assert.equal(json("run star.dot").messages, 12);
});

test("a failed election exits with 1, and a program cannot control the terminal", () => {
  const [status, text] = hustings("run greedy.py --labels 1,2");
  assert.equal(status, 1);
  assert.match(text, /^\uFFFD\[2J 1\n\uFFFD\[2J 2\n\nFAILED: /);
  const [code, failure] = hustings("run loop.py");
  assert.deepEqual([code, /FAILED: .*line 3/.test(failure)], [1, true]);
});

test("measure prints a table, and a Measure link gives that view's experiment", async () => {
  const [status, text] = hustings("measure cr.py --sizes 3,4 --trials all --compare lelann");
  assert.equal(status, 0);
  // n times the nth harmonic number.
  assert.match(text, /^Your program +4 .* 25\/3 /m);
  assert.match(text, /^LeLann +4 .* 16 /m);
  const link = "#v=1&labels=4,3,2,1&view=measure&sizes=4,6&trials=9";
  assert.deepEqual(json(`measure ${link}`), await experiment({}, { sizes: [4, 6], trials: 9 }));
  const [failed, report] = hustings("measure greedy.py --trials 5");
  assert.deepEqual([failed, /FAILED: 5 elections failed/.test(report)], [1, true]);
});

test("break and check give a counterexample that run replays", () => {
  assert.equal(hustings("break cr.py --topology ring:3")[0], 0);
  for (const line of ["break --algorithm lelann --labels 3,1,2 --fifo false", "check greedy.py"]) {
    const [status, text] = hustings(line);
    assert.deepEqual([status, text.split(":")[0]], [1, "VIOLATED"]);
    assert.equal(hustings(`run ${/^file:.*/m.exec(text)[0]}`)[0], 1);
  }
  assert.equal(hustings("break --topology ring:11 --labels descending --reduce false --memory 1")[0], 3);
});

test("check takes a question's keys, and answers in three lines", () => {
  const [status, text] = hustings("check cr.py --bound n^2 --without n");
  assert.deepEqual([status, text.trim().split("\n").length], [0, 3]);
  assert.match(hustings("check cr.py --bound 3n")[1], /^VIOLATED: .*the bound 3n allows/);
  const raft = "check --algorithm raft --topology complete:3 --terms 1 --restarts 1";
  assert.deepEqual([hustings(raft)[0], hustings(`${raft} --forget true`)[0]], [0, 1]);
});

test("bad input exits with 2, and says what to correct", () => {
  for (const [line, message] of [
    ["run typo.py", /typo\.py: Line 2: .*`on_message`/],
    ["run empty.py", /empty\.py: This file is empty/],
    ["run missing.py", /missing\.py: There is no such file/],
    ["run cr.py greedy.py", /Both cr\.py and greedy\.py/],
    ["run cr.py --algorithm lelann", /takes the place of --algorithm/],
    ["run --sed 3", /Did you mean seed/],
    ["run --trials 3", /goes with measure/],
    ["cr.py", /hustings run election\.py/],
    ["--algorithm lelann", /Is a command missing/],
  ]) {
    const [status, text, error] = hustings(line);
    assert.deepEqual([status, text], [2, ""], line);
    assert.match(error, message);
  }
  const { key, line } = json("run typo.py").error;
  assert.deepEqual([key, line], ["program", 2]);
});

test("help lists the commands, and each one's options", () => {
  assert.match(hustings("--help")[1], /run .*\n +measure .*\n +cost .*\n +break .*\n +check .*\n +test /);
  assert.match(hustings("help measure")[1], /--sizes/);
});

test("the API checks a program from a file", async () => {
  const { verdict, counterexample } = await check(await fromFile(FILES["greedy.py"]));
  assert.deepEqual(
    [verdict, counterexample.topology, (await run(counterexample)).ok],
    ["violated", "ring:2", false],
  );
  await assert.rejects(check({}, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("test has an exit code for an autograder, whichever file comes first", () => {
  assert.deepEqual(hustings("test cr.py tests.py").slice(0, 2), [
    0,
    "✓ Elects p8 (2/2)\nPassed 1 of 1. Points: 2/2.\n",
  ]);
  const [code, text] = hustings("test tests.py cr.py --topology ring:5");
  assert.equal(code, 1);
  assert.match(text, /assert run\(\)\.leader == 8\n +run\(\)\.leader is P5\n +Watch it: file:.*ring:5/);
  assert.equal(JSON.parse(hustings("test greedy.py tests.py --json")[1]).outOf, 2);
  for (const [line, words] of [
    ["test cr.py", /no tests/],
    ["test tests.py", /no program/],
    ["test typo.py tests.py", /typo.py: Line 2/],
    ["test cr.py no-tests.py", /no-tests.py: Line 2 of the tests/],
  ]) {
    const [refused, , error] = hustings(line);
    assert.equal(refused, 2, line);
    assert.match(error, words);
  }
});

test("cost gives formulas, and --json gives the API's result", async () => {
  const [status, text] = hustings("cost cr.py --sizes 2-7");
  assert.equal(status, 0);
  assert.match(text, /^Worst: n\(n \+ 1\)\/2, for every n from 2 to 7\nMean: nHₙ.*\nBest: 2n − 1/);
  const found = await cost({ algorithm: "franklin" }, { sizes: [4, 5] });
  assert.deepEqual(json("cost --algorithm franklin --sizes 4,5"), found);
  assert.equal((await run(found.worst.points[1].link)).messages, 30);
  const [failed, why] = hustings("cost greedy.py --sizes 3");
  assert.deepEqual([failed, why.split(",")[0]], [1, "No election succeeded"]);
});

test("a cost search that is stopped has given what it had", async () => {
  const stop = new AbortController();
  let soFar;
  const onProgress = (progress) => stop.abort((soFar = progress.cost));
  await assert.rejects(cost({}, { signal: stop.signal, onProgress }));
  assert.equal(soFar.worst.points[0].messages, 3);
});
