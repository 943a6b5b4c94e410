// All that Undo restores in one playground, as plain data. Other files here make one state from another.
import type { Keys } from "../../build/bindings.js";
import { type Engine, isCrash } from "../engine/instance.js";
import { among, without } from "./keys.js";

export interface State {
  /** The scenario on show, as its link has it. */
  keys: Keys;
  /** The values that came with an algorithm, a preset or an example. All others are the user's own. */
  supplied: Keys;
  /** The supplied values that do not suit this view, and return with the next. A blank one was not given. */
  aside: Keys;
  /** What to notice in a ready scenario. */
  note: string;
  /** The editor's text exactly as it was typed. `program` and `draft` have it in its clean form. */
  typed?: string;
  origin?: Origin;
}

/** Where a run was opened from. */
export interface Origin {
  /**
   * A found run is a counterexample or a trial of the user's scenario. It is only shown, and the
   * scenario is still the user's. An example is another scenario, and becomes theirs if they change it.
   */
  kind: "found" | "example";
  /** The user's state, in the view that opened the run. */
  state: State;
  /** The identity of the run as it was opened. */
  opened: string;
}

/** A state, and what the user should be told about the change that led to it. */
export interface Remarked extends State {
  remarks?: string[];
}

/** The keys that belong to the page and its reader, and so stay when another scenario is opened. */
const LOOK = ["panels", "controls", "theme", "tab"];

export const lookOf = (keys: Keys): Keys => among(keys, LOOK);

export const viewOf = ({ keys }: State): string => keys.view ?? "watch";

/** The user's own state, without any found run that is shown in its place. */
export const own = (state: State): State => (state.origin?.kind === "found" ? state.origin.state : state);

/** The user's latest program, whether or not it can be loaded. */
export function programOf(state: State): string | undefined {
  const { typed, keys } = own(state);
  return typed ?? keys.draft ?? keys.program;
}

/** A scenario from a link, a file or a host page. An exercise has supplied all of its own settings. */
export function fresh(engine: Engine, keys: Keys): State {
  const supplied = keys.exercise ? without(keys, ["draft"]) : engine.seeminglySupplied(keys);
  return { keys, supplied, aside: {}, note: "" };
}

/** What `make` gives, or `undefined` if the engine refuses it. */
export function unlessRefused<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch (error) {
    if (isCrash(error)) throw error;
    return undefined;
  }
}
