#!/usr/bin/env node
// The `hustings` command.
import { readFileSync } from "node:fs";
import type { Refusal } from "../www/api.js";
import { type Arguments, type Command, EXIT, refusal, type Result } from "./command.js";
import { BREAK } from "./commands/break.js";
import { CHECK } from "./commands/check.js";
import { COST } from "./commands/cost.js";
import { MARK } from "./commands/mark.js";
import { MEASURE } from "./commands/measure.js";
import { RUN } from "./commands/run.js";
import { SERVE } from "./commands/serve.js";
import { TEST } from "./commands/test.js";
import { commandHelp, generalHelp } from "./help.js";
import { printable, ProgressLine } from "./terminal.js";

const COMMANDS: Command[] = [RUN, MEASURE, COST, BREAK, CHECK, TEST, MARK, SERVE];
const SHORT: Record<string, string> = { "-h": "--help", "-p": "--port", "-v": "--version" };
/** These take no value, and go with any command. */
const SWITCHES = ["--json", "--help", "--version"];

/** Any scenario key is an option, so `parseArgs`, which needs them all listed, cannot do this. */
function parse(command: Command, words: string[]): Arguments {
  const given: Arguments = { inputs: [], options: {}, keys: {} };
  for (let word; (word = words.shift()) !== undefined;) {
    if (/^-[a-z]/i.test(word))
      throw refusal(`There is no option ${word}. Options have two dashes: -${word}.`);
    const [, name, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) {
      if (word !== "--") given.inputs.push(word);
      continue;
    }
    // `--announce` alone is `--announce true`.
    const value = attached ?? (words[0]?.startsWith("--") === false ? words.shift() : undefined) ?? "true";
    const has = ({ options, keys = {} }: Command): boolean => Object.hasOwn({ ...options, ...keys }, name);
    const owner = COMMANDS.find(has);
    if (owner && !has(command))
      throw refusal(`--${name} goes with ${owner.name}, and not with ${command.name}.`, name);
    const group = Object.hasOwn(command.options, name) ? given.options : given.keys;
    if (Object.hasOwn(group, name)) throw refusal(`--${name} is given twice. Keep one.`, name);
    group[name] = value;
  }
  return given;
}

function find(name: string): Command {
  const command = COMMANDS.find((each) => each.name === name.toLowerCase());
  if (command) return command;
  const cure = /[.=]/.test(name)
    ? "Put one before the file or link, as in: hustings run election.py"
    : `Use ${COMMANDS.map((each) => each.name).join(", ")}, or --help.`;
  throw refusal(`There is no command "${name.slice(0, 40)}". ${cure}`);
}

function version(): string {
  return JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
}

async function main(
  all: string[],
  progress: ProgressLine,
): Promise<[text: string | Result["file"], code: number]> {
  const words = all.filter((word) => !SWITCHES.includes(word));
  const wantsHelp = (words[0] === "help" && words.shift()) || all.includes("--help");
  const named = words[0]?.startsWith("-") === false ? find(words.shift() ?? "") : undefined;
  if (all.includes("--version")) return [version(), EXIT.ok];
  if (wantsHelp) return [named ? commandHelp(named) : generalHelp(COMMANDS), EXIT.ok];
  const command = named ?? SERVE;
  const { code, data, lines, file } = await command.perform(parse(command, words), progress.show);
  if (all.includes("--json")) return [JSON.stringify(data, null, 2), code];
  return [file ?? printable((await lines()).filter((line) => line !== false).join("\n")), code];
}

// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
const words = process.argv.slice(2).map((word) => (Object.hasOwn(SHORT, word) && SHORT[word]) || word);
const progress = new ProgressLine();
try {
  const [text, code] = await main(words, progress).finally(() => progress.clear());
  if (typeof text === "object") {
    process.stdout.write(text.text);
    console.error(text.note);
  } else console.log(text);
  process.exitCode = code;
} catch (error) {
  const { message, key, line, readings } = error as Refusal;
  const choices = (readings ?? []).map(({ description, value }) => `\n  ${description}: --${key} '${value}'`);
  console.error(printable(`hustings: ${message}${choices.join("")}`));
  if (words.includes("--json"))
    console.log(JSON.stringify({ error: { message, key, line, readings } }, null, 2));
  process.exitCode = EXIT.refused;
}
