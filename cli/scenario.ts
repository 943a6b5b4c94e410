// Makes one scenario of the files, links and keys on a command line.
import { createReadStream, existsSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { algorithms, fromFile, fromLink, type Refusal, type Scenario, toLink } from "../www/api.js";
import { type Arguments, refusal } from "./command.js";
import { printable } from "./terminal.js";

/** The engine refuses a file that is larger than this. */
const MAX_FILE_BYTES = 16 << 20;
const REASONS: Record<string, string> = {
  ENOENT: "There is no such file.",
  EISDIR: "This is a folder. Name a file in it.",
  EACCES: "You are not allowed to read this file.",
};

const from = (name: string, error: unknown): Error =>
  Object.assign(error as Error, { message: `${name}: ${(error as Error).message}` });

export const fileError = (path: string, { code = "", message }: NodeJS.ErrnoException): Error =>
  refusal(`${path}: ${REASONS[code] ?? message}`);

/** A file's bytes, or those of standard input for "-". */
export async function readInput(path: string): Promise<Uint8Array> {
  // One byte past the limit is enough for the engine to refuse the file.
  const stream = createReadStream(path, { end: MAX_FILE_BYTES, ...(path === "-" && { fd: 0 }) });
  return buffer(stream).catch((error) => Promise.reject(fileError(path, error)));
}

async function keysIn(input: string): Promise<Scenario> {
  if (/[=#]|^https?:/.test(input) && !existsSync(input)) return fromLink(input);
  const bytes = await readInput(input);
  const keys = await fromFile(bytes, input).catch((error: unknown) => Promise.reject(from(input, error)));
  console.error(printable(`${input === "-" ? "Standard input" : input}: ${keys.understood}`));
  return keys;
}

/** An algorithm and a program take each other's place. A blank value removes its key. */
function overlaid(under: Scenario, over: Scenario): Scenario {
  const { algorithm: _, program: __, draft: ___, ...rest } = under;
  const keys = { ...(over.algorithm || over.program ? rest : under), ...over };
  return Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== ""));
}

/** Calls `use` with the scenario. If a key from a file is refused, the error names the file. */
export async function withScenario<T>(
  { inputs, keys }: Arguments,
  use: (scenario: Scenario) => Promise<T>,
): Promise<T> {
  let whole: Scenario | undefined;
  let parts: Scenario = {};
  const fileOf = new Map<string, string>();
  for (const input of inputs) {
    const found = await keysIn(input);
    const [key = ""] = Object.keys(found);
    if ("v" in found) {
      if (whole) throw refusal("There are two scenarios or links here. Give one at a time.");
      whole = found;
    } else {
      if (fileOf.has(key))
        throw refusal(`Both ${fileOf.get(key)} and ${input} give the ${key}. Keep one.`, key);
      parts = { ...parts, ...found };
      fileOf.set(key, input);
    }
  }
  if (parts.program && keys.algorithm)
    throw refusal(
      `${fileOf.get("program")} takes the place of --algorithm. To run both, use measure --compare.`,
      "algorithm",
    );
  if (keys.program && /^\S+\.py$/.test(keys.program))
    throw refusal(`Name the file without --program, as in: hustings run ${keys.program}`, "program");
  for (const key of ["tests", "hidden"])
    if (/^\S+\.py$/.test(keys[key] ?? ""))
      throw refusal(`Name the file without --${key}, as in: hustings test election.py ${keys[key]}`, key);
  const scenario = overlaid(overlaid(whole ?? {}, parts), keys);
  // The usual algorithm runs only on rings.
  if (parts.topology && !scenario.algorithm && !scenario.program)
    scenario.algorithm = (await algorithms()).find(({ family }) => family === "graph")?.id;
  return use(scenario).catch((error: Refusal) => {
    const file = error.key in keys ? undefined : fileOf.get(error.key);
    throw file ? from(file, error) : error;
  });
}

/** An address that opens a run in this package's playground. The commands take it too. */
export async function addressOf(run: Scenario | string): Promise<string> {
  return new URL("index.html", import.meta.url).href + (await toLink(run));
}
