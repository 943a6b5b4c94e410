// Marks a class of 120 on a programming question, with two workers.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/tools.mjs";
import { api, table, timed } from "./measure.mjs";

const STUDENTS = 120;
const example = (name) => readFileSync(join(root, `src/program/examples/${name}.py`), "utf8");
const RIGHT = ["franklin", "hirschberg_sinclair"].map(example);
const QUADRATIC = example("chang_roberts");
const WRONG = [
  QUADRATIC,
  QUADRATIC.replace("self.win()", "self.win(); self.send(NEXT, label)"),
  QUADRATIC.replace("self.win()", "while True: pass"),
  QUADRATIC.replace("label > self.label", "label < self.label"),
];
const BOUNDED = { exercise: "program", bound: "8n lg n + 8n", without: "n" };
const RAFT = { exercise: "program", topology: "complete:3", elect: "any", terms: 1, faults: "crash:P3" };
const known = (prefix) =>
  readdirSync(join(root, "tests/programs"))
    .filter((name) => name.startsWith(prefix))
    .map((name) => readFileSync(join(root, "tests/programs", name), "utf8"))
    // Some of the programs answer a question that allows restarts or copies.
    .filter((source) => !/restarts|duplication/.test(source.split("\n")[0]));
const RIGHT_RAFT = known("right-raft");
const WRONG_RAFT = known("wrong-raft");
const HALF_RIGHT = WRONG_RAFT.flatMap((wrong, at) => [RIGHT_RAFT[at % RIGHT_RAFT.length], wrong]);
const [RAFT_LAB] = JSON.parse(readFileSync(join(root, "examples/sheets/9-raft-lab.json"), "utf8")).questions;
const LAB_ANSWER = readFileSync(join(root, "tests/answers/right-raft-lab.py"), "utf8");
const CLASSES = [
  ["Chang-Roberts, all right", { exercise: "program" }, [QUADRATIC], STUDENTS],
  ["Franklin or Hirschberg-Sinclair within a bound, all right", BOUNDED, RIGHT, STUDENTS],
  ["The same question, with 80 wrong, costly or endless", BOUNDED, [...RIGHT, ...WRONG], 40],
  ["Raft in several styles, all right", RAFT, RIGHT_RAFT, STUDENTS],
  ["Raft, with 60 wrong", RAFT, HALF_RIGHT, 60],
  ["The Raft lab, all right", RAFT_LAB, [LAB_ANSWER], STUDENTS],
  ["The Raft lab, with 60 wrong", RAFT_LAB, WRONG_RAFT.flatMap((wrong) => [LAB_ANSWER, wrong]), 60],
];

export async function marking() {
  const rows = [];
  for (const [name, question, programs, expected] of CLASSES) {
    const files = Array.from({ length: STUDENTS }, (_, at) => {
      const source = `${programs[at % programs.length]}\nVERSION = ${at}\n`;
      return { name: `${at}.json`, content: JSON.stringify({ student: `s${1001 + at}`, answers: [source] }) };
    });
    const sheet = { title: name, questions: [question] };
    const [seconds, marks] = await timed(() => api.markClass(sheet, files, { workers: 2 }));
    const right = marks.rows.filter(({ score, outOf }) => score === outOf).length;
    if (right !== expected) throw new Error(`${name}: ${right} got the mark, and not ${expected}`);
    rows.push([name, right, seconds]);
  }
  table(`Marking ${STUDENTS} different programs, with two workers`, ["class", "right", "seconds"], rows);
}
