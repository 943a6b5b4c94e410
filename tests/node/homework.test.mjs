// Homework through the API and the command line. The rules of marking are tested in Rust.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  explore,
  fromLink,
  mark,
  markClass,
  questions,
  run,
  toLink,
  vet,
  writeHandIn,
} from "../../dist/hustings.mjs";
import { root } from "../../scripts/tools.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const folder = mkdtempSync(join(tmpdir(), "hustings-"));
after(() => rmSync(folder, { recursive: true }));

const SHEET = {
  title: "Week 3",
  questions: [{ exercise: "winner" }, { exercise: "worst", topology: "ring:6", points: 2 }],
};

async function honest(student) {
  const [first, second] = await questions(SHEET, student);
  return { student, answers: [Math.max(...first.labels), second.labels.toSorted((a, b) => b - a)] };
}

/** The labels that are larger than both neighbours, round after round. */
function peaks(ring) {
  const left = ring.filter((label, at) => label > ring.at(at - 1) && label > ring[(at + 1) % ring.length]);
  return left.length > 1 ? [left, ...peaks(left)] : [left];
}

test("wasm draws the pinned labels, and marks the pinned hand-in", async () => {
  const sheet = read("tests/golden/homework.json");
  const lines = [];
  for (const student of ["s1001", 20270042, "É.ß"])
    for (const { labels, faults = "-" } of await questions(sheet, student))
      lines.push(`${student} ${labels} ${faults}\n`);
  assert.equal(lines.join(""), read("tests/golden/homework.txt"));
  assert.equal((await mark(sheet, read("tests/golden/hand-in.txt"))).score, 4);
});

test("every kind takes its answer as a plain value", async () => {
  const sheet = {
    title: "Every kind",
    questions: [
      { exercise: "count", points: 2 },
      new Map([["exercise", "best"]]),
      "#exercise=survivors&algorithm=franklin&topology=ring:12",
      {
        exercise: "break",
        algorithm: "peterson",
        labels: "ascending",
        topology: "ring:3",
        allow: ["fifo", "delays"],
      },
      { exercise: "program", topology: "graph:0-1,1-2" },
      { exercise: "winner" },
    ],
  };
  const own = await questions(sheet, "s1001");
  const answers = [
    (await run(own[0])).messages,
    Int32Array.from(own[1].labels).toSorted(),
    peaks(own[2].labels),
    (await explore({ ...own[3], fifo: false })).counterexample,
    read("src/program/examples/echo.py"),
  ];
  const marks = await mark(sheet, { student: " S1001", answers, score: 7 });
  assert.deepEqual(
    [marks.score, marks.outOf, marks.questions.map(({ status }) => status).join()],
    [6, 7, "right,right,right,right,right,blank"],
  );
  const { file, line } = await writeHandIn(sheet, { student: "s1001", answers });
  for (const text of [file, line]) assert.equal((await mark(sheet, text)).score, 6);
});

test("bad arguments are rejected by name", async () => {
  const calls = [
    ["student", () => questions(SHEET)],
    ["student", () => questions(SHEET, " ")],
    ["assignment", () => questions(Promise.resolve(SHEET), "s1")],
    ["handIn", () => mark(SHEET)],
    ["handIn", () => mark(SHEET, "HUSTINGS1-eNo")],
    ["files", () => markClass(SHEET, "handins/")],
    ["files", () => markClass(SHEET, [{ name: "a" }])],
    ["separator", () => markClass(SHEET, [], { separator: "|" })],
    ["roster", () => markClass(SHEET, [], { roster: "" })],
    ["rota", () => markClass(SHEET, [], { rota: "s1" })],
    ["solutions", () => vet(SHEET, { solutions: "a" })],
  ];
  for (const [key, call] of calls) await assert.rejects(call(), { key });
  const found = await vet({ questions: [{ exercise: "worst" }, { exercise: "worst", labels: [3, 2, 1] }] });
  assert.deepEqual([found[0], /already solved/.test(found[1].refusal)], [{}, true]);
});

test("a class gets the same marks with any workers, reports progress and can be stopped", async () => {
  const handIns = await Promise.all(["s1", "s2", "s3", "s4", "s5"].map(honest));
  handIns[4].answers = handIns[0].answers;
  const files = handIns.map((handIn, at) => ({ name: `${at}.json`, content: JSON.stringify(handIn) }));
  const done = [];
  const marks = await markClass(SHEET, files, { workers: 2, onProgress: (now) => done.push(now.done) });
  assert.deepEqual(done, [0, 1, 2, 3, 4, 5]);
  assert.deepEqual(
    marks.rows.map(({ score, flags }) => `${score} ${flags.length}`),
    ["3 0", "3 0", "3 0", "3 0", "0 2"],
  );
  assert.deepEqual(await markClass(SHEET, files, { workers: 0 }), marks);
  const stop = new AbortController();
  const onProgress = (now) => now.done === 1 && stop.abort();
  await assert.rejects(markClass(SHEET, files, { signal: stop.signal, onProgress }), { name: "AbortError" });
});

test("hustings mark reads a folder and writes the CSV", async () => {
  const hustings = (line) =>
    spawnSync(process.execPath, [join(root, "dist/cli.mjs"), ...line.split(" ")], {
      cwd: folder,
      encoding: "utf8",
    });
  const write = (name, text) => writeFileSync(join(folder, name), text);
  mkdirSync(join(folder, "handins/Zoé Ünal_7"), { recursive: true });
  write("handins/sheet.json", JSON.stringify(SHEET));
  write("handins/Zoé Ünal_7/a.json", JSON.stringify(await honest("s1001")));
  write("handins/b.txt", (await writeHandIn(SHEET, await honest("s1002"))).line.slice(0, -20));
  write("class.csv", "Name,ID\nZoé Ünal,s1001\nB B,s1002\nC C,s1003\n");
  symlinkSync(join(folder, "class.csv"), join(folder, "handins/link.json"));

  const command = "mark handins/sheet.json handins/ --roster class.csv";
  const { status, stdout, stderr } = hustings(command);
  assert.deepEqual([status, stderr.split("\n").at(-2)], [0, "3 rows: 1 marked, 1 unreadable, 1 missing."]);
  assert.deepEqual(
    stdout.split("\r\n").map((row) => row.split(",", 4).join()),
    [
      "\uFEFFStudent,Name,Status,Score",
      `"s1001","Zoé Ünal",marked,3`,
      `"s1002","B B",unreadable,`,
      `"s1003","C C",missing,`,
      "",
    ],
  );
  for (const _ of ["once", "again"]) assert.equal(hustings(`${command} --out handins/marks.csv`).status, 0);
  assert.equal(readFileSync(join(folder, "handins/marks.csv"), "utf8"), stdout);
  for (const _ of ["once", "again"])
    assert.match(
      hustings(`${command} --gradebook handins/filled.csv --column Quiz --out-of 14`).stdout,
      /1 grade out of 14/,
    );
  const filled = readFileSync(join(folder, "handins/filled.csv"), "utf8");
  assert.match(filled, /^Name,ID,Quiz\r\nZoé Ünal,s1001,14\r\nB B,s1002,\r\n/);
  rmSync(join(folder, "handins/filled.csv"));
  assert.equal(JSON.parse(hustings(`${command} --json`).stdout).rows.length, 3);

  for (const [line, words] of [
    ["mark handins/sheet.json", /Give the sheet and then/],
    ["mark handins/sheet.json nowhere/", /nowhere\/: There is no such file/],
    ["mark class.csv handins", /class.csv: This is not an assignment/],
    [`${command} --out class.csv`, /would overwrite/],
    [`${command} --out handins/b.txt`, /would overwrite/],
    [`${command} --gradebook class.csv`, /would overwrite/],
    [`${command} --gradebook handins/b.txt`, /would overwrite/],
    ["mark handins/sheet.json handins/ --gradebook a.csv", /Give one with --roster/],
    [`${command} --seed 3`, /no option --seed/],
  ]) {
    const refused = hustings(line);
    assert.deepEqual([refused.status, refused.stdout], [2, ""], line);
    assert.match(refused.stderr, words);
  }
});

test("hidden tests mark an answer, and are in nothing that is made for students", async () => {
  const hidden = "from hustings.testing import *\n@test\ndef secret(): assert run().messages == 0";
  const tests = "from hustings.testing import *\n@test(points=2)\ndef elects(): assert run().ok";
  const sheet = { questions: [{ exercise: "program", tests, hidden, points: 6 }] };
  const handIn = { student: "s1", answers: [read("src/program/examples/franklin.py")] };
  const { file, line } = await writeHandIn(sheet, handIn);
  const link = await toLink({ assignment: JSON.stringify(sheet) });
  const { gradebook, csv } = await markClass(sheet, [{ name: "a", content: line }], {
    roster: "ID,Grade,Feedback\ns1,,",
  });
  assert.match(gradebook, /s1,4,.*fails 1 hidden test/);
  const made = [file, await fromLink(link), await questions(sheet, "s1"), gradebook, csv];
  assert.doesNotMatch(JSON.stringify(made), /secret/);
  assert.equal((await mark(link, line)).waiting, 6);
});

test("hustings mark leaves a text waiting, and takes its mark from the CSV", () => {
  const cwd = mkdtempSync(join(folder, "texts-"));
  const hustings = (more) =>
    spawnSync(
      process.execPath,
      [join(root, "dist/cli.mjs"), ...`mark sheet.json s1.json --out marks.csv${more}`.split(" ")],
      { cwd, encoding: "utf8" },
    );
  const csv = () => readFileSync(join(cwd, "marks.csv"), "utf8");
  writeFileSync(join(cwd, "sheet.json"), JSON.stringify({ questions: [{ exercise: "text", points: 4 }] }));
  writeFileSync(join(cwd, "s1.json"), JSON.stringify({ student: "s1", answers: ["Because."] }));
  assert.match(hustings("").stdout, /1 to check[^]*--by-hand/);
  writeFileSync(
    join(cwd, "marks.csv"),
    csv().replace(',,"Waiting', ',2.5,"Waiting').replace('"Because.",""', '"Because.",Why?'),
  );
  assert.match(hustings("").stderr, /may hold your marks/);
  assert.equal(hustings(" --by-hand marks.csv").status, 0);
  assert.match(csv(), /marked,2.5,4,.*marked by hand. Why\?/);
});
