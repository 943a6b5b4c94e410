import { createReadStream, existsSync } from "node:fs";
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { type ClassFile, type ClassMarks, fileText, markClass, type Refusal } from "../../www/api.js";
import { type Command, EXIT, refusal } from "../command.js";
import { fileError, readInput } from "../scenario.js";
import { printable } from "../terminal.js";

const MAX_ZIP_BYTES = 512 << 20;
const MAX_FILES = 10_000;
/** This many characters tell a file that this command has written from any other. */
const HEADER_START = 24;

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

/** Each file once, without the lecturer's `own`, or those that will be written. */
async function readAll(inputs: string[], own: (string | undefined)[]): Promise<ClassFile[]> {
  const files: ClassFile[] = [];
  const seen = new Set(own.flatMap((path) => (path ? resolve(path) : [])));
  for (const input of inputs)
    for await (const [path, name] of filesIn(input, input === "-" ? "" : basename(resolve(input)))) {
      if (seen.has(resolve(path))) continue;
      if (files.length === MAX_FILES) throw refusal(`${input}: There are over 10,000 files here.`);
      seen.add(resolve(path));
      files.push({ name, content: await contentOf(path) });
    }
  return files;
}

/** Among the inputs, only what this command has written earlier may be written over. */
async function refuseOverwrite(
  option: string,
  path: string,
  inputs: string[],
  earlier: string,
): Promise<void> {
  const isInside = (input: string): boolean => resolve(path).startsWith(resolve(input) + sep);
  const overwrites = refusal(`--${option} would overwrite ${path}. Choose another name.`, option);
  if (inputs.some((input) => resolve(input) === resolve(path))) throw overwrites;
  if (!existsSync(path) || !inputs.some(isInside)) return;
  const header = (text: string): string =>
    text.replace("\uFEFF", "").replaceAll(";", ",").slice(0, HEADER_START);
  const text = await fileText(await readInput(path)).catch(() => "");
  if (header(text) !== header(earlier)) throw overwrites;
}

/** An earlier CSV may hold hours of marking. */
async function refuseLosingMarks(out: string, byHand: string | undefined, csv: string): Promise<void> {
  if (!existsSync(out) || (byHand !== undefined && resolve(byHand) === resolve(out))) return;
  if ((await readFile(out, "utf8")) !== csv)
    throw refusal(
      `${out} may hold your marks. Add --by-hand ${out} to keep them, or choose another name.`,
      "out",
    );
}

/** The text of the gradebook, or a refusal that says what it still needs. */
function gradebookOf({ gradebook, filling }: ClassMarks): string {
  if (!filling) throw refusal("--gradebook fills in a class list. Give one with --roster.", "gradebook");
  if (gradebook !== undefined) return gradebook;
  throw refusal(
    filling.columns.length > 1 ? `${filling.note} Name it with --column.` : filling.note,
    "column",
  );
}

export const MARK: Command = {
  name: "mark",
  usage: "SHEET HAND_INS ... [--key value ...]",
  summary: "Marks a class's hand-ins, from folders, zips or spreadsheets, and prints CSV",
  options: {
    roster: ["class.csv", "The class list: Moodle's worksheet, a gradebook's export, or your own"],
    gradebook: ["filled.csv", "Writes the class list with its grades filled in, ready to upload"],
    column: ["'Week 3'", "The class list's column for the grades, if it has several"],
    "out-of": ["20", "What the grades are scaled to, if the class list does not say"],
    out: ["marks.csv", "Writes the CSV to this file"],
    "by-hand": ["marks.csv", "That CSV, with your points and comments for the answers that wait"],
    page: ["https://example.org/hustings/", "The playground that the links open. By default, this copy"],
    separator: ["';'", "For an Excel that expects semicolons"],
    workers: ["2", "Threads. The marks do not depend on it"],
  },
  examples: [
    "mark sheet.json handins/ --out marks.csv",
    "mark sheet.json moodle.zip --roster worksheet.csv --gradebook filled.csv",
    "mark sheet.json handins/ --by-hand marks.csv --out marks.csv",
  ],
  async perform({ inputs: [sheet, ...inputs], options: given, keys }, progress) {
    const { roster, out, gradebook, "out-of": outOf, "by-hand": byHand, ...options } = given;
    const [unknown] = Object.keys(keys);
    if (unknown) throw refusal(`mark has no option --${unknown}. See hustings mark --help.`, unknown);
    if (sheet === undefined || inputs.length === 0)
      throw refusal("Give the sheet and then the hand-ins, as in: hustings mark sheet.json handins/");
    const isLink = sheet.includes("assignment=");
    const assignment = isLink ? sheet : await fileText(await readInput(sheet));
    const files = await readAll(inputs, [sheet, roster, out, gradebook, byHand]);
    if (files.length === 0) throw refusal(`There are no hand-ins in ${inputs.join(" or ")}.`);
    const marks = await markClass(assignment, files, {
      page: new URL("index.html", import.meta.url).href,
      ...options,
      outOf: outOf === undefined ? undefined : Number(outOf.replace(",", ".")),
      roster: roster === undefined ? undefined : await readInput(roster),
      byHand: byHand === undefined ? undefined : await fileText(await readInput(byHand)),
      onProgress: ({ done, total }) => progress(`Marking: ${done} of ${total} hand-ins`),
    }).catch((error: Refusal) => {
      const isOfSheet = !isLink && !["files", "outOf", ...Object.keys(options)].includes(error.key);
      const file = { roster, byHand }[error.key] ?? (isOfSheet && sheet);
      throw file ? Object.assign(error, { message: `${file}: ${error.message}` }) : error;
    });
    const texts = marks.rows
      .flatMap(({ questions }) => questions)
      .filter(({ status }) => status === "waiting");
    if (out && texts.length > 0) await refuseLosingMarks(out, byHand, marks.csv);
    const outputs = [];
    if (gradebook) outputs.push({ option: "gradebook", path: gradebook, text: gradebookOf(marks) });
    if (out) outputs.push({ option: "out", path: out, text: marks.csv });
    for (const { option, path, text } of outputs) {
      const others = [sheet, roster, option === "out" ? gradebook : out].filter((each) => each !== undefined);
      await refuseOverwrite(option, path, [...inputs, ...others], text);
    }
    for (const { path, text } of outputs)
      await writeFile(path, text).catch((error) => Promise.reject(fileError(path, error)));
    const { rows, summary, understood, filling } = marks;
    const notes = understood ? [understood, summary] : [summary];
    if (texts.some(({ points }) => points === null))
      notes.push("Texts are waiting for you. Fill in their marks in the CSV, and give that with --by-hand.");
    if (gradebook) notes.push(`${gradebook} has ${filling?.note}`);
    if (out) notes.push(`The marks are in ${out}.`);
    return {
      code: EXIT.ok,
      data: { rows, summary, understood, filling },
      lines: async () => notes,
      ...(outputs.length === 0 && { file: { text: marks.csv, note: printable(notes.join("\n")) } }),
    };
  },
};
