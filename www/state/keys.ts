// A scenario's keys as plain objects.
import type { Keys } from "../../build/bindings.js";
import parts from "../../build/keys.js";
import type { Engine } from "../engine/instance.js";

/** Changes to a scenario. `undefined` or a blank value removes a key. */
export type Changes = Record<string, string | undefined>;

/** The keys, besides those of the run, that decide an experiment's numbers. */
export const SWEEP_KEYS = parts.sweep;
/** Those that decide what Break and Check search. */
export const SEARCH_KEYS = parts.search;
/** Those that say where the reader is. */
export const PLACE_KEYS = parts.place;

export function only(keys: Changes, wanted: (key: string) => boolean): Keys {
  return Object.fromEntries(Object.entries(keys).filter(([key, value]) => value && wanted(key))) as Keys;
}

export const among = (keys: Changes, names: readonly string[]): Keys =>
  only(keys, (key) => names.includes(key));

export const without = (keys: Changes, names: readonly string[]): Keys =>
  only(keys, (key) => !names.includes(key));

export const changed = (keys: Keys, changes: Changes): Keys => only({ ...keys, ...changes }, () => true);

export const listOf = (value = ""): string[] => value.split(",").filter((item) => item && item !== "none");

export const listsLabels = ({ labels = "" }: Keys): boolean => /\d/.test(labels);

export const listsLinks = ({ topology = "" }: Keys): boolean => topology.startsWith("graph");

/** The keys that decide the run, and any others named, as one text that can be compared. */
export function identity(engine: Engine, keys: Keys, others: readonly string[] = []): string {
  const deciding = only(keys, (key) => others.includes(key) || engine.shapesRun(key));
  return JSON.stringify(deciding, Object.keys(deciding).toSorted());
}
