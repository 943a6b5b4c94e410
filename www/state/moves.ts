// Moving between views, and to and from the runs that they open. A move changes none of the user's work.
import type { Keys } from "../../build/bindings.js";
import type { Engine } from "../engine/instance.js";
import { among, changed, type Changes, identity, only, without } from "./keys.js";
import { lookOf, type Origin, own, programOf, type State, unlessRefused, viewOf } from "./state.js";

/** The keys that say which lesson is open. Only Learn has them. */
const LESSON_KEYS = ["lesson", "markdown"];
/** A search sets these to end its run where it goes wrong. Any other run would be cut short by them. */
const ENDING_KEYS = ["limit", "until"];

/** Sets aside the supplied values that do not suit the state's view. */
export function suited(engine: Engine, state: State): State {
  const { keys, supplied } = state;
  const changes: Keys = {};
  // Measure times the election, and a preset's last tick would be taken for that time.
  if (keys.view === "measure" && supplied.until) changes.until = "";
  if (keys.view === "break" && keys.topology === supplied.topology) {
    const smaller = engine.networkForBreak(keys);
    if (smaller) changes.topology = smaller;
  }
  const names = Object.keys(changes);
  if (names.length === 0) return state;
  return {
    ...state,
    keys: engine.read(changed(keys, { ...changes, step: undefined })),
    supplied: changed(supplied, changes),
    aside: { ...Object.fromEntries(names.map((key) => [key, keys[key] ?? ""])), ...state.aside },
  };
}

/** Brings back what `suited` has set aside, if it still fits. */
export function unsuited(engine: Engine, state: State): State {
  const { aside } = state;
  if (Object.keys(aside).length === 0) return state;
  const keys = unlessRefused(() => engine.read(changed(state.keys, aside)));
  return { ...state, aside: {}, ...(keys && { keys, supplied: changed(state.supplied, aside) }) };
}

function inView(engine: Engine, state: State, view: string): State {
  if (view === viewOf(state)) return state;
  const plain = unsuited(engine, state);
  const keys = engine.edit(plain.keys, "view", view === "watch" ? "" : view).keys;
  return suited(engine, { ...plain, keys });
}

/** Whether the user has made an example their own. */
function isAdopted(engine: Engine, state: State, origin: Origin): boolean {
  const hasDraft = programOf(state) !== state.keys.program;
  return hasDraft || identity(engine, unsuited(engine, state).keys, ["positions"]) !== origin.opened;
}

/** Returns to the view that opened the run. */
export function returned(engine: Engine, state: State): State {
  const { origin } = state;
  if (!origin) return state;
  if (origin.kind === "found" || !isAdopted(engine, state, origin)) return origin.state;
  const back = inView(engine, state, viewOf(origin.state));
  const framing = ["panels", "controls", ...LESSON_KEYS];
  const keys = { ...without(back.keys, framing), ...among(origin.state.keys, framing) };
  return { ...back, keys: engine.read(keys), origin: undefined };
}

/** The user's own scenario in place of a found run, in the same view. */
export function withoutFound(engine: Engine, state: State): State {
  return inView(engine, own(state), viewOf(state));
}

export function moved(engine: Engine, state: State, view: string): State {
  const { origin, keys } = state;
  if (!origin || view === viewOf(state)) return inView(engine, state, view);
  if (origin.kind === "example")
    return view === viewOf(origin.state) ? returned(engine, state) : inView(engine, state, view);
  // A trial may be of a rival, which the editor does not hold.
  const isEdited = view === "write" && keys.algorithm === origin.state.keys.algorithm;
  return inView(engine, view === "watch" || isEdited ? state : origin.state, view);
}

/** Shows a counterexample or a trial of the user's scenario, in Write if they are there and else in Watch. */
export function withFound(engine: Engine, state: State, run: Keys, note: string): State {
  const mine = withoutFound(engine, state);
  const opened = identity(engine, run);
  const isSameNetwork = engine.form(run).network === engine.form(mine.keys).network;
  const keys = engine.read({
    ...only(run, (key) => key === "step" || engine.shapesRun(key)),
    ...lookOf(mine.keys),
    ...among(mine.keys, isSameNetwork ? ["draft", "positions"] : ["draft"]),
    view: mine.keys.view === "write" ? "write" : undefined,
  });
  // The run's own keys count as supplied, so the page never speaks of them as the user's.
  const supplied = only(keys, engine.shapesRun);
  return { keys, supplied, aside: {}, note, origin: { kind: "found", state: mine, opened } };
}

/** Opens another scenario, with a way back to the view that offers it. */
export function withExample(engine: Engine, state: State, example: State, more: Changes): State {
  const keys = engine.read({ ...example.keys, ...lookOf(state.keys), ...more });
  const opened = identity(engine, keys, ["positions"]);
  return { ...example, keys, origin: { kind: "example", state: own(state), opened } };
}

/** A found run after `changes`, which the user has also made to `mine`, their own state. */
export function foundWith(
  engine: Engine,
  state: State,
  origin: Origin,
  mine: State,
  changes: Changes,
): State {
  const ending = Object.fromEntries(ENDING_KEYS.map((key) => [key, mine.keys[key]]));
  const keys = unlessRefused(() => engine.read({ ...state.keys, ...ending, ...changes }));
  if (!keys) return inView(engine, mine, viewOf(state));
  return { ...state, keys, note: "", origin: { ...origin, state: mine } };
}

/** The browser's Back or Forward button has come to `entry`. Its view is taken, and the work stays as it is now. */
export function traversed(engine: Engine, state: State, entry: State): State {
  const view = viewOf(entry);
  const { origin } = entry;
  if (origin && origin.opened !== state.origin?.opened) {
    const mine = moved(engine, withoutFound(engine, state), viewOf(origin.state));
    const isUnchanged =
      identity(engine, mine.keys, ["draft", "theme"]) ===
      identity(engine, origin.state.keys, ["draft", "theme"]);
    if (isUnchanged) return { ...entry, origin: { ...origin, state: mine } };
  }
  const start = origin ? state : withoutFound(engine, state);
  const there = moved(engine, start, view);
  if (view === "help") return { ...there, keys: engine.read({ ...there.keys, topic: entry.keys.topic }) };
  if (view !== "learn") return there;
  return {
    ...there,
    keys: engine.read({ ...there.keys, lesson: undefined, ...among(entry.keys, LESSON_KEYS) }),
  };
}
