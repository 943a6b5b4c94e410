// Marks the assignment "hand in a link to a ring of 8 on which Chang-Roberts needs the most messages".
//
//   node grade.mjs submissions.txt > marks.csv
//
// Each line of the file holds a student's name and then their link.
import { readFileSync } from "node:fs";
import { experiment, fromLink, run } from "hustings";

const SET = { algorithm: "chang-roberts", topology: "ring:8" };
const [{ max: worst }] = await experiment(SET, { trials: "all" });

async function mark(link) {
  // Only the labels come from the student, so that changing k or the algorithm earns nothing.
  const { labels, seed } = await fromLink(link);
  const { ok, messages, verdict } = await run({ ...SET, labels, seed });
  return ok ? [Number(messages === worst), `${messages} of ${worst} messages`] : [0, verdict];
}

/** A spreadsheet would take a cell that starts with one of these signs for a formula. */
const cell = (value) =>
  `"${String(value)
    .replace(/^[=+@-]/, "'$&")
    .replaceAll('"', '""')}"`;

const [file] = process.argv.slice(2);
if (!file) {
  console.error("Usage: node grade.mjs submissions.txt");
  process.exit(2);
}
console.log("student,mark,comment");
for (const line of readFileSync(file, "utf8").split("\n")) {
  if (!line.trim()) continue;
  const [, student, link] = /^(.*?)[\s,;]*([^\s,;]*#.*)?$/.exec(line.trim());
  const result = link ? await mark(link).catch((error) => [0, error.message]) : [0, "No link."];
  console.log([student, ...result].map(cell).join());
}
