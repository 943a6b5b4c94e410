// Your work: the programs, networks, labels, prompts and sheets that the user has made, kept in the browser.
import { signal } from "@preact/signals";
import type { Keys } from "../../build/bindings.js";
import type { Engine } from "../engine/instance.js";
import { type History, restoring } from "./history.js";
import { among, listsLabels, listsLinks, only } from "./keys.js";
import { own, programOf, type State } from "./state.js";
import { Stored, storedNames } from "./storage.js";

export type Kind = "program" | "network" | "labels" | "prompt" | "sheet";

export interface Document {
  kind: Kind;
  /** Two documents of one kind are the same if this is. */
  text: string;
  /** The scenario to open it in. */
  keys: Keys;
}

export interface Version extends Document {
  id: string;
  /** When it was last changed, in milliseconds. */
  time: number;
}

/** Older versions than these, of each kind, are dropped. */
export const MOST_VERSIONS = 40;
/** A browser stores about 5 MB for a site. A longer version than this is kept only until a reload. */
const MOST_STORED_CHARACTERS = 200_000;
const FOLDER = "work:";

/** The documents in a state. What an example has supplied is not one. */
export function documentsOf(engine: Engine, state: State): Document[] {
  const { keys, supplied } = own(state);
  const isOwn = (key: string): boolean => key in keys && keys[key] !== supplied[key];
  const documents: Document[] = [];

  const program = programOf(state);
  // The draft of a `break` exercise is a link.
  if (program?.trim() && program !== supplied.program && keys.exercise !== "break") {
    const run = only(keys, (key) => key === "draft" || engine.shapesRun(key));
    // In an exercise, `elect` may be a demand that no program could be loaded with.
    if (keys.exercise) delete run.elect;
    documents.push({ kind: "program", text: program, keys: run });
  }
  const network = among(keys, ["algorithm", "topology", "labels", "positions"]);
  if (isOwn("positions") || (isOwn("topology") && listsLinks(keys))) {
    const text = [keys.topology, keys.labels, keys.positions].join("\n");
    documents.push({ kind: "network", text, keys: network });
  } else if (isOwn("labels") && listsLabels(keys) && !keys.exercise) {
    documents.push({ kind: "labels", text: keys.labels ?? "", keys: {} });
  }
  if (isOwn("prompt") && !keys.exercise)
    documents.push({ kind: "prompt", text: keys.prompt ?? "", keys: {} });
  return documents;
}

/** How much of the start and of the end two texts have in common. */
export function shared(old: string, text: string): { start: number; end: number } {
  const most = Math.min(old.length, text.length);
  let start = 0;
  while (start < most && old[start] === text[start]) start++;
  let end = 0;
  while (start + end < most && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { start, end };
}

/** One change that takes away over half of a text, and more than a word, replaces it. */
export function isReplaced(old: string, text: string): boolean {
  const { start, end } = shared(old, text);
  return old.length - start - end > Math.max(old.length / 2, 20);
}

export class Work {
  /** The latest first. */
  readonly versions = signal<Version[]>([]);
  /** The browser has refused to store something. */
  readonly isUnkept = signal(false);
  /** For each kind, the version that is being revised in this tab. */
  #revised = new Map<Kind, string>();
  #unstored = new Map<string, Version>();

  constructor(private isPage: boolean) {
    this.reload();
  }

  #stored(id: string): Stored<Version> {
    return new Stored(FOLDER + id, this.isPage);
  }

  /** Another tab may have added versions. */
  reload(): void {
    const stored = storedNames(FOLDER, this.isPage).flatMap((id) => this.#stored(id).read() ?? []);
    const readable = stored.filter(({ text, keys }) => typeof text === "string" && keys);
    this.versions.value = [...this.#unstored.values(), ...readable].toSorted((a, b) => b.time - a.time);
  }

  latest(kind: Kind): Version | undefined {
    return this.versions.value.find((version) => version.kind === kind);
  }

  #find({ kind, text }: Document): Version | undefined {
    return this.versions.peek().find((version) => version.kind === kind && version.text === text);
  }

  /** Keeps a document as it is. Later changes to it make another version. */
  keep(document: Document): void {
    this.#revised.delete(document.kind);
    this.#write(document, this.#find(document)?.id);
  }

  /** Saves a document that the user is typing or drawing. `old` is how it was a moment ago. */
  revise(old: Document | undefined, document: Document | undefined): void {
    // One stroke may rewrite most of a network's text, and still be a small change.
    if (old && (!document || (old.kind !== "network" && isReplaced(old.text, document.text)))) this.keep(old);
    if (!document) return;
    const { kind } = document;
    const last = old && this.#find(old);
    const goesOn = last !== undefined && last.id === this.#revised.get(kind);
    const same = this.#find(document);
    if (same && same !== last) {
      // The user has typed their way back to a version that is kept already.
      if (goesOn) this.#remove(last.id);
      this.keep(document);
    } else if (same && !goesOn) this.#write(document, same.id);
    else this.#revised.set(kind, this.#write(document, goesOn ? last.id : undefined));
  }

  #write(document: Document, known: string | undefined): string {
    const others = this.versions.peek().filter((other) => other.id !== known);
    const time = Math.max(Date.now(), (others[0]?.time ?? 0) + 1);
    const id = known ?? `${time}-${Math.random().toString(36).slice(2, 8)}`;
    const version = { ...document, id, time };
    this.versions.value = [version, ...others];

    const isLong = JSON.stringify(version).length > MOST_STORED_CHARACTERS;
    if (isLong) this.#unstored.set(id, version);
    else this.#unstored.delete(id);
    if (!this.#stored(id).write(isLong ? undefined : version) || isLong) this.isUnkept.value = true;
    const ofKind = others.filter(({ kind }) => kind === document.kind);
    for (const oldest of ofKind.slice(MOST_VERSIONS - 1)) this.#remove(oldest.id);
    return id;
  }

  /** Removes a version at the user's wish, as a step that Undo takes back. */
  discard(version: Version, history: History): void {
    const isKept = (): boolean => this.#find(version) !== undefined;
    const set = (kept: boolean): void =>
      kept ? this.keep(version) : this.#remove(this.#find(version)?.id ?? "");
    history.record(restoring(isKept, set));
    set(false);
  }

  #remove(id: string): void {
    this.#stored(id).write(undefined);
    this.#unstored.delete(id);
    this.versions.value = this.versions.peek().filter((version) => version.id !== id);
  }
}
