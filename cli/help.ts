// The text of --help.
import type { Command } from "./command.js";
import { columns } from "./terminal.js";

const INPUTS = `FILE is a Python program, a scenario file, a list of labels or a network; - reads standard input.
Give several to combine them. Put a LINK in quotes. Any scenario key is an option, and has the last word:`;
const MAIN_KEYS = [
  ["--algorithm franklin", "A built-in algorithm, in place of a program"],
  ["--topology ring:100", "Also hypercube:4, torus:4x4, complete:6, graph:0-1,1-2 and others"],
  ["--labels 3,1,2", "Also random, ascending or descending"],
  ["--delay 1-10", "Ticks for each message"],
  ["--fifo false", "Messages on a link may overtake each other"],
  ["--faults crash:2@5", "Also link:0-1@3-20"],
  ["--seed 7", "Decides random labels, delays and coins"],
  ["--json", "Prints the result as JSON"],
];
const EXIT_CODES = "Exit code: 0 all is well, 1 an election failed, 2 bad input, 3 a search is incomplete.";

const list = (rows: string[][]): string =>
  columns(rows, "left")
    .map((line) => `  ${line}`)
    .join("\n");
const examples = (lines: string[]): string => `Examples:\n${list(lines.map((line) => [`hustings ${line}`]))}`;
const manual = (): string => `The manual is in ${new URL("../docs/", import.meta.url).href}`;

export function generalHelp(commands: Command[]): string {
  return [
    "Usage: hustings [COMMAND] [FILE_OR_LINK ...] [--key value ...]",
    list(commands.map(({ name, summary }) => [name, summary])),
    INPUTS,
    list(MAIN_KEYS),
    examples(commands.flatMap((command) => command.examples.slice(0, 1))),
    `${EXIT_CODES}\nhustings COMMAND --help lists a command's own options.\n${manual()}`,
  ].join("\n\n");
}

export function commandHelp(command: Command): string {
  const own = Object.entries({ ...command.keys, ...command.options });
  const takesScenario = command.keys !== undefined;
  return [
    `Usage: hustings ${command.name} ${command.usage}\n${command.summary}.`,
    list(own.map(([name, [value, meaning]]) => [`--${name} ${value}`, meaning])),
    takesScenario && `${INPUTS}\n\n${list(MAIN_KEYS)}`,
    examples(command.examples),
    takesScenario && EXIT_CODES,
  ]
    .filter(Boolean)
    .join("\n\n");
}
