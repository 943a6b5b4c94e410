// The user's program. Text that has not been loaded is the scenario's `draft`, so that the link has it too.
// Once it loads, it becomes the `program`.
import type { Keys } from "../../build/bindings.js";
import type { Engine } from "../engine/instance.js";
import type { Refusal } from "../types.js";
import { withBareNetwork, withOpening, withValue } from "./edits.js";
import { changed, without } from "./keys.js";
import { foundWith, suited, withoutFound } from "./moves.js";
import { own, programOf, type Remarked, type State, unlessRefused } from "./state.js";

/** The editor now holds `text`. Nothing is loaded, so this is quick enough for every key press. */
export function withTyped(state: State, text: string): State {
  const keys = changed(state.keys, { draft: text.trim() && text });
  const { origin } = state;
  if (origin?.kind !== "found") return { ...state, keys, typed: text };
  return { ...state, keys, origin: { ...origin, state: withTyped(origin.state, text) } };
}

function ownLoaded(engine: Engine, state: State, text: string): Remarked {
  const plain = { ...state, keys: without(state.keys, ["draft"]) };
  // The step and the schedule stay, so that a `print` can be added to a failing run.
  if (plain.keys.program) {
    try {
      const keys = engine.read({ ...plain.keys, program: text });
      return { ...plain, keys, note: keys.program === plain.keys.program ? state.note : "", typed: text };
    } catch (error) {
      if ((error as Partial<Refusal>).key === "program") throw error;
    }
  }
  const next = withValue(engine, plain, "program", text);
  // A program has no usual network, so the algorithm's is written out. The user has not chosen it.
  const topology = plain.keys.topology ? next.supplied.topology : next.keys.topology;
  return { ...next, supplied: changed(next.supplied, { topology }), typed: text };
}

/** Has the network run the user's latest text. It throws if that cannot be loaded. */
export function loaded(engine: Engine, state: State): Remarked {
  const text = programOf(state);
  if (!text?.trim()) return state;
  const { remarks, ...mine } = ownLoaded(engine, own(state), text);
  const { origin } = state;
  if (origin?.kind !== "found") return { ...mine, remarks };
  // The judge may have run a variant of the program, and then its run says nothing about the new text.
  if (state.keys.program !== origin.state.keys.program)
    return { ...withoutFound(engine, { ...state, origin: { ...origin, state: mine } }), remarks };
  const code = { program: mine.keys.program, algorithm: undefined, draft: undefined };
  return { ...foundWith(engine, state, origin, mine, code), remarks };
}

/** Replaces the program with the template or a file. The network stays, but not an example's other settings. */
export function withSource(engine: Engine, state: State, text: string): Remarked {
  const bare = withBareNetwork(engine, withoutFound(engine, state));
  const keys = without(bare.keys, ["step", "schedule", "coins"]);
  const typed = suited(engine, withTyped({ ...bare, keys, note: "" }, text));
  return unlessRefused(() => loaded(engine, typed)) ?? typed;
}

/** `text`, the built-in algorithm in Python, takes its place in the same run. */
export function withPythonVersion(engine: Engine, state: State, text: string): Remarked {
  const next = loaded(engine, withTyped(withoutFound(engine, state), text));
  return { ...next, supplied: { ...next.supplied, program: text } };
}

/** Replaces the program with a built-in algorithm's version in Python, which opens as that algorithm does. */
export function withExampleSource(engine: Engine, state: State, algorithm: string, text: string): Remarked {
  const { remarks = [], ...picked } = withOpening(engine, state, engine.opening(algorithm));
  const next = withPythonVersion(engine, picked, text);
  return { ...next, remarks: [...remarks, ...(next.remarks ?? [])] };
}

/** Goes back to an earlier program. `saved` is the scenario that it ran in, which the user's choices now change. */
export function withEarlierProgram(engine: Engine, state: State, saved: Keys): Remarked {
  const { draft, ...run } = saved;
  const next = withOpening(engine, state, run);
  const supplied = without(next.supplied, ["program"]);
  return draft ? withTyped({ ...next, supplied }, draft) : { ...next, supplied };
}
