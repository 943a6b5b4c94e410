// Each thing that reads a stranger's input: sound samples of it, and a call that uses one.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as api from "../../dist/hustings.mjs";
import { root } from "../../scripts/tools.mjs";
import { zip } from "../zips.mjs";

const filesIn = (folder, pattern) =>
  readdirSync(join(root, folder))
    .filter((name) => pattern.test(name))
    .map((name) => readFileSync(join(root, folder, name)));
const golden = filesIn("tests/golden", /\.txt$/).flatMap((file) => String(file).match(/#v=\S+/g) ?? []);

/** Reads a scenario, and runs the start of it if it is small. */
async function use(given) {
  const scenario = await api.fromLink(await api.toLink(given));
  if (!/\d{3}|cube:\d\d/.test(scenario.topology)) await api.run({ ...scenario, limit: 2000 });
}

const SHEET = {
  v: 1,
  title: "Week 1",
  questions: [
    { exercise: "winner", topology: "ring:5" },
    { exercise: "worst", topology: "ring:5", points: 2 },
    { exercise: "survivors", algorithm: "franklin", topology: "ring:6" },
    { exercise: "break", algorithm: "peterson", topology: "ring:4" },
  ],
};
const [{ labels }] = (await api.questions(SHEET, "s1001")).slice(1);
const answers = ["12", labels.join(), "1,2,3; 3", "fifo=false&schedule=1@5"];
const { file, line } = await api.writeHandIn(SHEET, { student: "s1001", answers });

const zipped = (method) => zip({ "s1001/hand-in.json": file }, method);

export const TARGETS = {
  link: { samples: golden, use: (bytes) => use(String(bytes)) },
  labels: {
    samples: [
      "5\n14 3 27 9 21",
      "Node ID (0-99),label\r\n0,3\r\n1,1",
      "1) 30\n2) 10",
      "x = array([3, 1, 4])",
      "P3 -> P1",
    ],
    use: (bytes) => use({ labels: String(bytes) }),
  },
  network: {
    samples: [
      ...filesIn("tests/networks", /(?<!\.py)$/),
      "3\n4 7 6\n0 1 0\n1 0 1\n0 1 0",
      "p edge 3 2\ne 1 2\ne 2 3",
      '*Vertices 3\n1 "a"\n*Edges\n1 2 7\n*Arcslist\n3 1 2',
      "Grid\n(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}",
    ],
    use: async (bytes) => use({ algorithm: "ghs", ...(await api.fromFile(bytes)) }),
  },
  program: {
    samples: filesIn("src/program/examples", /\.py$/),
    use: (bytes) => api.run({ program: String(bytes), topology: "ring:4", limit: 500 }),
  },
  bound: {
    samples: ["2n log n + 3n", "n(n+1)/2", "2^(n − 1) + ⌈lg m⌉"],
    use: (bytes) =>
      api.questions({ ...SHEET, questions: [{ exercise: "program", bound: String(bytes) }] }, "s1"),
  },
  sheet: { samples: [JSON.stringify(SHEET)], use: (bytes) => api.questions(String(bytes), "s1001") },
  answer: {
    samples: answers,
    use: (bytes) => api.mark(SHEET, { student: "s1001", answers: answers.map(() => String(bytes)) }),
  },
  "hand-in": {
    samples: [
      file,
      line,
      `Name,ID,Answer\nA,s1001,"${line}"\n`,
      `<p>${line}</p>`,
      zipped("STORED"),
      zipped("DEFLATED"),
    ],
    use: (content) => api.markClass(SHEET, [{ name: "hand-in", content }], { workers: 0 }),
  },
  "class list": {
    samples: filesIn("tests/moodle", /\.(csv|ods)$/),
    use: (roster) =>
      api.markClass(SHEET, [{ name: "Ada Quill_5_assignsubmission_file/a", content: file }], {
        roster,
        workers: 0,
      }),
  },
};
