import { createReadStream } from "node:fs";
import { readdir, stat, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { type ClassFile, markClass, type Refusal } from "../../www/api.js";
import { type Command, EXIT, refusal } from "../command.js";
import { fileError, readInput } from "../scenario.js";
import { printable } from "../terminal.js";

const MAX_ZIP_BYTES = 512 << 20;
const MAX_FILES = 10_000;

/** A file, standard input, or all the files in a folder, which are named from that folder on. */
async function* filesIn(path: string, name: string): AsyncGenerator<[path: string, name: string]> {
  const found =
    path === "-" ? undefined : await stat(path).catch((error) => Promise.reject(fileError(path, error)));
  if (!found?.isDirectory()) return yield [path, name];
  // A symbolic link in a student's folder could lead anywhere.
  const entries = (await readdir(path, { withFileTypes: true })).filter((each) => !each.isSymbolicLink());
  for (const entry of entries.map((each) => each.name).toSorted())
    yield* filesIn(join(path, entry), `${name}/${entry}`);
}

async function contentOf(path: string): Promise<Uint8Array> {
  if (!/\.zip$/i.test(path)) return readInput(path);
  const bytes = await buffer(createReadStream(path, { end: MAX_ZIP_BYTES }));
  if (bytes.length > MAX_ZIP_BYTES)
    throw refusal(`${path}: This zip is over 512 MB. Unpack it, and give the folder.`);
  return bytes;
}

/** Each file once, without the lecturer's `own`. Only earlier marks may be where `out` will be written. */
async function readAll(inputs: string[], own: (string | undefined)[], out?: string): Promise<ClassFile[]> {
  const [files, seen] = [[] as ClassFile[], new Set(own.flatMap((path) => (path ? resolve(path) : [])))];
  const overwrites = refusal(`--out would overwrite ${out}. Choose another name.`, "out");
  if (out && seen.has(resolve(out))) throw overwrites;
  for (const input of inputs)
    for await (const [path, name] of filesIn(input, input === "-" ? "" : basename(resolve(input)))) {
      if (seen.has(resolve(path))) continue;
      if (files.length === MAX_FILES) throw refusal(`${input}: There are over 10,000 files here.`);
      seen.add(resolve(path));
      const content = await contentOf(path);
      if (!out || resolve(path) !== resolve(out)) files.push({ name, content });
      else if (!/^Student.Name.Status/.test(new TextDecoder().decode(content))) throw overwrites;
    }
  return files;
}

export const MARK: Command = {
  name: "mark",
  usage: "SHEET HAND_INS ... [--key value ...]",
  summary: "Marks a class's hand-ins, from folders, zips or spreadsheets, and prints CSV",
  options: {
    roster: ["class.csv", "The class list, to name the students and find those who are missing"],
    out: ["marks.csv", "Writes the CSV to this file"],
    page: ["https://example.org/hustings/", "The playground that the links open. By default, this copy"],
    separator: ["';'", "For an Excel that expects semicolons"],
    workers: ["2", "Threads. The marks do not depend on it"],
  },
  examples: [
    "mark sheet.json handins/ --out marks.csv",
    "mark sheet.json moodle.zip --roster class.csv > marks.csv",
  ],
  async perform({ inputs: [sheet, ...inputs], options: { roster, out, ...options }, keys }, progress) {
    const [unknown] = Object.keys(keys);
    if (unknown) throw refusal(`mark has no option --${unknown}. See hustings mark --help.`, unknown);
    if (sheet === undefined || inputs.length === 0)
      throw refusal("Give the sheet and then the hand-ins, as in: hustings mark sheet.json handins/");
    const isLink = sheet.includes("assignment=");
    const assignment = isLink ? sheet : new TextDecoder().decode(await readInput(sheet));
    const files = await readAll(inputs, [sheet, roster], out);
    if (files.length === 0) throw refusal(`There are no hand-ins in ${inputs.join(" or ")}.`);
    const marks = await markClass(assignment, files, {
      page: new URL("index.html", import.meta.url).href,
      ...options,
      roster: roster === undefined ? undefined : await readInput(roster),
      onProgress: ({ done, total }) => progress(`Marking: ${done} of ${total} hand-ins`),
    }).catch((error: Refusal) => {
      const isOfSheet = !isLink && !["files", ...Object.keys(options)].includes(error.key);
      const file = error.key === "roster" ? roster : isOfSheet && sheet;
      throw file ? Object.assign(error, { message: `${file}: ${error.message}` }) : error;
    });
    if (out) await writeFile(out, marks.csv).catch((error) => Promise.reject(fileError(out, error)));
    return {
      code: EXIT.ok,
      data: { rows: marks.rows, summary: marks.summary },
      lines: async () => [`${marks.summary} The marks are in ${out}.`],
      ...(!out && { file: { text: marks.csv, note: printable(marks.summary) } }),
    };
  },
};
