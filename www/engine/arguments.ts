// Copies a caller's arguments into text, so that later changes to them have no effect.
// Whatever could be misread is refused.
import type { Keys } from "../../build/bindings.js";
import type { ClassFile } from "../types.js";

const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** An error like the engine's own. */
export function refusal(key: string, value: unknown, cure: string): Error {
  const isSimple = value === null || !["object", "function"].includes(typeof value);
  const text = isSimple ? String(value) : `[${kindOf(value)}]`;
  const shown = text.length > 40 ? `${text.slice(0, 40)}…` : text;
  const hint = kindOf(value) === "Promise" ? "await it first." : cure;
  return Object.assign(new Error(`${key}=${shown}: ${hint}`), { key });
}

/** The entries of an object or a Map that have a value. */
function entriesOf(what: string, given: unknown, cure: string): [string, unknown][] {
  const entries: [string, unknown][] = [];
  if (kindOf(given) === "Map")
    for (const [key, value] of given as Map<unknown, unknown>) entries.push([String(key), value]);
  else if (kindOf(given) === "Object")
    for (const key in given as object) entries.push([key, (given as Keys)[key]]);
  else throw refusal(what, given, cure);
  return entries.filter(([, value]) => value !== undefined && value !== null);
}

const isScalar = (value: unknown): boolean =>
  ["string", "number", "boolean", "bigint"].includes(typeof value);

/** A value as the text that a link would have for it. */
function textOf(key: string, value: unknown): string {
  if (isScalar(value)) return String(value);
  // A network may be given as pairs, a matrix or node-link data, which the engine reads from JSON.
  const isNetwork = key === "topology";
  if (isNetwork && kindOf(value) === "Object") return JSON.stringify(value);
  if (!(Symbol.iterator in Object(value))) throw refusal(key, value, "give text, a number or an array.");
  const items = Array.from(value as Iterable<unknown>);
  if (isNetwork && items.some(Array.isArray)) return JSON.stringify(items);
  // Once they are joined, a blank item would vanish, and "1,000" would be two labels.
  const misread = key === "labels" ? /^\s*$|[,;]|\S\s+\S/ : /^\s*$/;
  const at = items.findIndex(
    (item) => typeof item !== "number" && (!isScalar(item) || misread.test(String(item))),
  );
  if (at < 0) return items.join();
  const item = typeof items[at] === "string" ? JSON.stringify(items[at]) : items[at];
  throw refusal(key, item, `item ${at + 1} of the list is not one value. Correct it or remove it.`);
}

export function copyKeys(entries: [string, unknown][]): Keys {
  return Object.fromEntries(entries.map(([key, value]) => [key, textOf(key, value)]));
}

/** A scenario as its keys or its link. */
export function copyScenario(given: unknown = {}): Keys | string {
  if (typeof given === "string") return given;
  if (["String", "URL", "URLSearchParams", "Location"].includes(kindOf(given))) return String(given);
  return copyKeys(entriesOf("scenario", given, "give an object of keys, or a link."));
}

/** JSON for the engine, which would otherwise see a Map or a typed array as an object with no meaning. */
function jsonOf(key: string, given: unknown, cure: string): string {
  if (["String", "URL"].includes(kindOf(given))) return String(given);
  const plain = (_: string, value: unknown): unknown => {
    if (kindOf(value) === "Promise") throw refusal(key, value, "");
    if (kindOf(value) === "Map") return Object.fromEntries(value as Map<string, unknown>);
    if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value)))
      return String(value);
    return typeof value === "object" && value && Symbol.iterator in value
      ? [...(value as Iterable<unknown>)]
      : value;
  };
  return JSON.stringify(Object.fromEntries(entriesOf(key, given, cure)), plain);
}

export const copyAssignment = (given: unknown): string =>
  jsonOf("assignment", given, "give { title, questions }, the text of its file, or its link.");

export const copyHandIn = (given: unknown): string =>
  jsonOf("handIn", given, "give { student, answers }, the text of its file, or its line.");

export function copyStudent(given: unknown): string {
  if (typeof given === "string" || Number.isSafeInteger(given)) return String(given);
  throw refusal("student", given, "give the student's id, as text.");
}

export function copyFile(key: string, given: ClassFile | undefined): ClassFile {
  const { name = "", content } = given ?? {};
  if (typeof content !== "string" && !(content instanceof Uint8Array))
    throw refusal(key, content ?? given, "give a file's content as its text or its bytes.");
  return { name: String(name), content: typeof content === "string" ? content : new Uint8Array(content) };
}

export interface Options<Progress> {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** The other options, which are for the engine. */
  keys: Keys;
}

/** A call's options, which must be among `known`. */
export function copyOptions<Progress>(known: string[], given?: unknown): Options<Progress> {
  if (given === undefined) return { keys: {} };
  const entries = entriesOf("options", given, "give an object of options, or leave it out.");
  for (const [key, value] of entries) {
    const use = known.length > 0 ? `use ${known.join(", ")}` : "this function has none";
    if (!known.includes(key))
      throw refusal(
        key,
        value,
        `there is no such option; ${use}. A scenario's keys go in the first argument.`,
      );
    if (key === "signal" && typeof (value as AbortSignal).throwIfAborted !== "function")
      throw refusal(key, value, "give an AbortSignal.");
    if (key === "onProgress" && typeof value !== "function") throw refusal(key, value, "give a function.");
  }
  const { signal, onProgress, ...rest } = Object.fromEntries(entries);
  return { signal, onProgress, keys: copyKeys(Object.entries(rest)) } as Options<Progress>;
}
