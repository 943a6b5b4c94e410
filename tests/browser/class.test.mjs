// A class of 120, from the builder to the CSV. The marks that they deserve are worked out without the engine.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeHandIn, questions } from "../../dist/hustings.mjs";
import {
  answerAll,
  begin,
  changRoberts,
  changRobertsCount,
  falling,
  franklinSurvivors,
  line,
  question,
  withTwoBest,
} from "./students.mjs";
import { button, enter, field, press, save, shows, suite, until } from "./support.mjs";

const { site, it } = suite();
const POINTS = [1, 2, 2, 2, 3];
const IDS = Array.from({ length: 120 }, (_, at) => `s${1001 + at}`);

/** Each is right or wrong for a reason that needs no run. */
const PROGRAMS = {
  right: (own) => changRoberts(`label + ${own} > self.label + ${own}`),
  electsTheSmallest: (own) => changRoberts(`label + ${own} < self.label + ${own}`),
  // LeLann's algorithm is correct, but sends n² messages.
  overTheBound: (own) => `class Election(Node):
    def on_start(self):
        self.best = self.label + ${own}
        self.send(NEXT, self.label)

    def on_message(self, port, label):
        self.best = max(self.best, label + ${own})
        if label != self.label:
            self.send(NEXT, label)
        elif self.best == label + ${own}:
            self.win()
`,
  neverEnds: (own) => changRoberts().replace("self.win()", `while ${own}: pass`),
};

async function build(page) {
  await page.goto(site.url);
  await press(page, "Homework");
  await press(page, "New sheet");
  await field(page, "Title").fill("Rings, week 3");
  const wanted = [
    ["chang-roberts", "ring:7", "count"],
    ["chang-roberts", "ring:6", "worst"],
    ["franklin", "ring:9", "survivors"],
    ["chang-roberts", "ring:5", "break"],
    ["chang-roberts", "ring:5", "program"],
  ];
  for (const [at, [algorithm, network, kind]] of wanted.entries()) {
    await press(page, "Set up another");
    await field(page, "Algorithm").selectOption(algorithm);
    await enter(page, "Labels", "random");
    await enter(page, "Size", network);
    await field(page, "Kind").selectOption(kind);
    await press(page, "Add the question");
    await field(question(page, at + 1), "Points").fill(String(POINTS[at]));
  }
  await field(question(page, 5), "Most messages").fill("n(n+1)/2");
  await until(() => page.locator(".entry[data-state=ready]").count(), 5);
  await press(page, "Hand out");
  return {
    file: await save(page, "Sheet file", site.folder),
    page: await save(page, "Offline page", site.folder),
  };
}

/** What a student wrote, as data, and whether that is right on these rings. */
function work([count, worst, survivors, broken], program) {
  return {
    count: changRobertsCount(count),
    order: falling(worst),
    rounds: franklinSurvivors(survivors),
    repeated: withTwoBest(broken),
    program,
  };
}

function deserved({ count, order, rounds, repeated, program }, rings) {
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const best = Math.max(...rings[3]);
  return [
    count === changRobertsCount(rings[0]),
    // The worst case of six nodes takes 6 · 7 / 2 messages.
    same(falling(order), falling(rings[1])) && changRobertsCount(order) === 21,
    same(rounds, franklinSurvivors(rings[2])),
    repeated.every((label) => rings[3].includes(label)) &&
      repeated.filter((label) => label === best).length > 1,
    program?.kind === "right",
  ].map((right, at) => (right ? POINTS[at] : 0));
}

const typed = ({ count, order, rounds, repeated, program }) => [
  `${count}`,
  order.join(", "),
  rounds.map((round) => round.join(" ")).join("\n"),
  `labels=${repeated}`,
  program ? PROGRAMS[program.kind](program.own) : "",
];

/** The rows of a CSV, each by the names in its first row. */
function rowsOf(csv) {
  const rows = [[]];
  for (const [, quoted, plain, end] of csv
    .slice(1)
    .trimEnd()
    .matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r\n|$)/g)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "") break;
    if (end !== ",") rows.push([]);
  }
  const [head, ...body] = rows;
  return body.map((row) => Object.fromEntries(head.map((name, at) => [name, row[at]])));
}

it("gives a class of 120 exactly the marks that it deserves", async (page) => {
  const saved = await build(page);
  const sheet = JSON.parse(saved.file.text);
  const folder = join(site.folder, "hand-ins");
  mkdirSync(folder);
  const rings = new Map();
  for (const id of IDS)
    rings.set(
      id,
      (await questions(sheet, id)).map(({ labels }) => labels),
    );
  assert.equal(new Set(IDS.map((id) => rings.get(id)[0].join())).size, 120);

  const expected = new Map();
  const column = ["Timestamp\tHand-in\tComment"];
  const deliver = (id, { file, line: text }, at) => {
    if (at % 4 === 3) column.push(`2027-01-08 09:${10 + (at % 50)}\t${text}\tSorry, it is late`);
    else
      writeFileSync(
        join(folder, `${id}.${at % 4 ? "json" : "txt"}`),
        at % 4 ? file : `My answers:\r\n${text}\r\n`,
      );
  };
  const submit = async (at, answers, as = IDS[at]) => {
    deliver(IDS[at], await writeHandIn(sheet, { student: as, answers: typed(answers) }), at);
    expected.set(IDS[at], deserved(answers, rings.get(IDS[at])));
  };
  const honest = (at, kind) => work(rings.get(IDS[at]), kind && { kind, own: at + 1 });

  // Three work in the offline page: one saves the file, one copies the line, and one reloads first.
  for (const at of [0, 1, 2]) {
    const tab = await page.context().newPage();
    await tab.goto(pathToFileURL(saved.page.path).href);
    await begin(tab, [" S1001", "s 1002", "s1003"][at]);
    await answerAll(tab, PROGRAMS.right(at + 1));
    if (at === 2) await tab.reload();
    if (at === 1) column.push(`2027-01-07 23:59\t${await line(tab)}\t`);
    else await save(tab, "Save the hand-in", folder);
    expected.set(IDS[at], POINTS);
    await tab.close();
  }
  // Honest students, some of whom slip, skip the program or get it wrong.
  const kinds = ["right", undefined, "electsTheSmallest", undefined, "overTheBound", undefined, "neverEnds"];
  for (let at = 3; at < 90; at++) {
    const answers = honest(at, kinds[at % kinds.length]);
    if (at % 5 === 0) answers.count++;
    if (at % 6 === 0) answers.order.reverse();
    if (at % 9 === 0) answers.rounds[0].shift();
    if (at % 11 === 0) answers.repeated = rings.get(IDS[at])[3];
    await submit(at, answers, at % 10 === 0 ? ` ${IDS[at].toUpperCase()} ` : IDS[at]);
  }
  // Twenty copy every answer from one of four good students.
  const sourceOf = (at) => [7, 14, 28, 49][at % 4];
  for (let at = 90; at < 110; at++) await submit(at, honest(sourceOf(at), "right"));
  // One claims a score and an easier question. One hands in twice, and another's file is cut off.
  const forged = { ...honest(110), count: 3 };
  const claim = JSON.parse((await writeHandIn(sheet, { student: IDS[110], answers: typed(forged) })).file);
  const easier = { score: 10, questions: [{ labels: [1, 2], exercise: "count" }] };
  writeFileSync(join(folder, "forged.json"), JSON.stringify({ ...claim, ...easier }));
  expected.set(IDS[110], deserved(forged, rings.get(IDS[110])));
  await submit(112, honest(112));
  writeFileSync(join(folder, "s1113 (1).txt"), readFileSync(join(folder, "s1113.txt")));
  const whole = await writeHandIn(sheet, { student: IDS[113], answers: typed(honest(113)) });
  const broken = {
    "cut.json": whole.file.slice(0, -40),
    "cut.txt": whole.line.slice(0, -12),
    "empty.json": "",
    "photo.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0xff, 0xfe]),
    "essay.txt": "The largest label wins.",
  };
  for (const [name, content] of Object.entries(broken)) writeFileSync(join(folder, name), content);
  const roster = join(site.folder, "class.csv");
  writeFileSync(roster, `Name,ID number\n${IDS.map((id) => `Élève ${id.slice(1)},${id}`).join("\n")}\n`);

  await press(page, "Mark");
  await field(page, "Add a class list").setInputFiles(roster);
  await field(page, "Or paste a column of hand-ins").fill(column.join("\n"));
  await field(page, "Choose a folder").setInputFiles(folder);
  await button(page, "Save the CSV").waitFor({ timeout: 300_000 });
  const csv = (await save(page, "Save the CSV", site.folder)).text;
  assert.equal(csv[0], "\uFEFF");
  const rows = rowsOf(csv);

  const scored = rows.filter((row) => row.Score !== "");
  const marksOf = (row) => POINTS.map((_, at) => Number(row[`Q${at + 1} mark`]));
  const idOf = (row) => row.Student.replaceAll(" ", "").toLowerCase();
  assert.deepEqual(new Map(scored.map((row) => [idOf(row), marksOf(row)])), expected);
  assert.equal(scored.length, expected.size);
  for (const row of scored) {
    assert.equal(
      Number(row.Score),
      marksOf(row).reduce((a, b) => a + b),
    );
    assert.equal(row.Name, `Élève ${idOf(row).slice(1)}`);
  }
  assert.ok(new Set(scored.map((row) => row.Score)).size >= 8);

  // Copying earns nothing from the constructions, and each copy names its source.
  for (let at = 90; at < 110; at++) {
    const row = scored.find((each) => idOf(each) === IDS[at]);
    assert.deepEqual(marksOf(row).slice(1, 4), [0, 0, 0]);
    assert.match(row.Flags, new RegExp(IDS[sourceOf(at)]));
  }
  const involved = (at) => (at >= 90 && at < 110) || [7, 14, 28, 49].includes(at);
  assert.deepEqual(
    scored.filter((row) => row.Flags && !involved(IDS.indexOf(idOf(row)))),
    [],
  );

  // Nothing is a silent 0.
  const withStatus = (status) => rows.filter((row) => row.Status === status);
  for (const row of rows.filter(({ Score }) => Score === "")) assert.notEqual(row.Reason, "");
  // Both cut files have one student's id, and so share a row.
  const unreadable = withStatus("unreadable").map((row) => row.Source.split("/").at(-1).split(".")[0]);
  assert.deepEqual(unreadable.toSorted(), ["cut", "empty", "essay", "photo"]);
  assert.ok(withStatus("unreadable").map(idOf).includes(IDS[113]));
  const ids = rows.map(idOf).filter(Boolean);
  assert.equal(new Set(ids).size, ids.length);
  assert.deepEqual(
    withStatus("missing").map(idOf),
    IDS.filter((id) => !expected.has(id) && id !== IDS[113]),
  );

  // The table says the same, and replays a failure.
  await until(() => page.locator(".marks tbody tr").count(), rows.length);
  await press(page, IDS[9]);
  await page.locator(".reasons > div").last().getByRole("button", { name: "Replay" }).click();
  await press(page, "Go to the end");
  await page.locator(".verdict.bad").waitFor();
  await press(page, "Back to Homework");
  await shows(page, ".marks", /s1001[^\n]*10 \/ 10/i);
});
