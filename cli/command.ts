// What a command is. To add one, write it in commands/ and list it in main.ts.

/** The exit codes. */
export const EXIT = { ok: 0, failed: 1, refused: 2, incomplete: 3 } as const;
export const EXIT_OF_VERDICT = {
  holds: EXIT.ok,
  violated: EXIT.failed,
  incomplete: EXIT.incomplete,
} as const;

export interface Arguments {
  /** Files and links, in order. */
  inputs: string[];
  /** The command's own options that were given. */
  options: Record<string, string>;
  /** Every other `--key value`. */
  keys: Record<string, string>;
}

export interface Result {
  code: (typeof EXIT)[keyof typeof EXIT];
  /** What `--json` prints. */
  data: unknown;
  /** What is printed otherwise. `false` leaves a line out. */
  lines(): Promise<(string | false)[]>;
  /** In place of `lines`: a file's exact text, and a note for standard error. */
  file?: { text: string; note: string };
}

export interface Command {
  name: string;
  /** What follows the name. */
  usage: string;
  summary: string;
  /** For its help: an option with a sample value, and what it means. */
  options: Record<string, readonly [value: string, meaning: string]>;
  /** The same for the scenario keys that only some commands use. */
  keys?: Command["options"];
  examples: string[];
  /** `progress` may be called often, with a line on how far the work has come. */
  perform(given: Arguments, progress: (text: string) => void): Promise<Result>;
}

/** A mistake in what the user has typed or given. Like the API's refusals, it has a `key`. */
export function refusal(message: string, key = ""): Error {
  return Object.assign(new Error(message), { key });
}
