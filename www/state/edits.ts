// The user's changes to a scenario. What they did not choose goes when its source goes.
import type { Edited, Keys, Offer } from "../../build/bindings.js";
import { type Engine, release } from "../engine/instance.js";
import {
  among,
  changed,
  type Changes,
  identity,
  listOf,
  listsLabels,
  listsLinks,
  only,
  SWEEP_KEYS,
  without,
} from "./keys.js";
import { foundWith, suited, unsuited, withoutFound } from "./moves.js";
import { lookOf, type Remarked, type State, unlessRefused } from "./state.js";

const NETWORK_KEYS = ["topology", "labels", "positions"];
/** The keys that say where the reader is in one run, or that hold its code. Their going is no news. */
const UNREMARKED_KEYS = ["v", "step", "done", "draft", "algorithm", "program"];
/** Planning more points of an experiment than this would hold the page up. Measure plans the rest. */
const MOST_POINTS_TRIED = 64;
/** The parts of an experiment to give up, in this order, until it fits. */
const SWEEP_PARTS = [["sizes", "values"], ["sweep"], ["cases"], ["trials"], ["compare"]];

/** `state` with these keys. The values that have changed, and those named in `chosen`, are now the user's own. */
export function withKeys(engine: Engine, state: State, keys: Keys, chosen: string[] = []): State {
  const before = state.keys;
  const isKept = (key: string): boolean => keys[key] === before[key] && !chosen.includes(key);
  const isSameExperiment = identity(engine, before, SWEEP_KEYS) === identity(engine, keys, SWEEP_KEYS);
  const isSameRun = identity(engine, before) === identity(engine, keys);
  return {
    ...state,
    // `done` counts the trials of one experiment, and means nothing in another.
    keys: isSameExperiment ? keys : without(keys, ["done"]),
    // A list of faults may hold both supplied ones and the user's.
    supplied: only(state.supplied, (key) => isKept(key) || (key === "faults" && key in keys)),
    aside: Object.fromEntries(Object.entries(state.aside).filter(([key]) => isKept(key))),
    note: isSameRun ? state.note : "",
    typed: isKept("program") && isKept("draft") ? state.typed : undefined,
  };
}

/** Sets or removes some keys, and changes nothing else. */
export function withChanges(engine: Engine, state: State, changes: Changes): State {
  const isOfRun = Object.keys(changes).some((key) => key === "draft" || engine.shapesRun(key));
  const base = isOfRun ? withoutFound(engine, state) : state;
  return withKeys(engine, base, engine.read({ ...base.keys, ...changes }));
}

function withoutSupplied(engine: Engine, state: State, isGone: (key: string) => boolean): State {
  const keys = unlessRefused(() => engine.withoutSupplied(state.keys, only(state.supplied, isGone)));
  if (!keys) return state;
  return { ...state, keys, supplied: only(state.supplied, (key) => !isGone(key)) };
}

/** Without what its algorithm or example has supplied, except for the network. */
export function withBareNetwork(engine: Engine, state: State): State {
  const isGone = (key: string): boolean => !NETWORK_KEYS.includes(key) && !UNREMARKED_KEYS.includes(key);
  return withoutSupplied(engine, unsuited(engine, state), isGone);
}

function canMeasure(engine: Engine, keys: Keys): boolean {
  const tried = unlessRefused(() => {
    const plan = new engine.Plan(without(keys, ["done"]), false);
    try {
      let experiment;
      for (let point = 0; !experiment && point < MOST_POINTS_TRIED; point++) experiment = plan.advance();
      release(experiment);
      return true;
    } finally {
      release(plan);
    }
  });
  return tried ?? false;
}

/** Without the rivals, and the parts of an experiment, that fitted `before` and do not fit these keys. */
function fitted(engine: Engine, before: Keys, given: Keys): Keys {
  let keys = given;
  if (identity(engine, before) === identity(engine, keys)) return keys;
  // In Measure, each rival has a network of its own.
  if (keys.compare && keys.view !== "measure") {
    const { rivals } = engine.form(keys);
    const compare = listOf(keys.compare).filter((rival) => rivals.includes(rival));
    keys = changed(keys, { compare: compare.join() });
  }
  const hasExperiment = SWEEP_KEYS.some(
    (key) => key in keys && (key !== "compare" || keys.view === "measure"),
  );
  if (!hasExperiment || canMeasure(engine, keys) || !canMeasure(engine, before)) return keys;
  let simpler = keys;
  for (const part of SWEEP_PARTS) {
    const alone = without(keys, part);
    simpler = without(simpler, part);
    if (canMeasure(engine, alone)) return alone;
    if (canMeasure(engine, simpler)) return simpler;
  }
  return keys;
}

/** Says which of the user's own settings are not in `after`, although they did not remove them. */
function losses(engine: Engine, before: State, after: Keys, dropped: string[]): string[] {
  const isMissed = (key: string): boolean =>
    before.keys[key] !== before.supplied[key] &&
    !UNREMARKED_KEYS.includes(key) &&
    // Another kind of network is plain to see, unless the old one was drawn or pasted.
    (key !== "topology" || listsLinks(before.keys));
  const lost = dropped.filter((key) => key !== "compare" && isMissed(key));
  const gone = listOf(before.keys.compare).filter(
    (id) => id !== after.algorithm && !listOf(after.compare).includes(id),
  );
  if (lost.length === 0 && gone.length === 0) return [];

  const remarks = [];
  if (gone.length > 0) {
    const names = engine
      .algorithms()
      .filter(({ id }) => gone.includes(id))
      .map(({ name }) => name);
    remarks.push(`${new Intl.ListFormat("en-GB").format(names)} cannot run here, and left the comparison.`);
  }
  const settings = engine.form(before.keys).inForce.filter(({ key }) => lost.includes(key));
  const named = settings.map(({ title, value }) => `${title} (${value})`);
  if (named.length === 1) remarks.push(`${named[0]} no longer fits, and was removed. Undo brings it back.`);
  if (named.length > 1)
    remarks.push(`These no longer fit, and were removed: ${named.join(", ")}. Undo brings them back.`);
  return remarks;
}

/** `edited` is what the engine has made of `before`. */
function settled(engine: Engine, before: State, edited: Edited, chosen: string[] = []): Remarked {
  const keys = fitted(engine, before.keys, edited.keys);
  const unfit = Object.keys(edited.keys).filter((key) => !(key in keys));
  const remarks = edited.understood ? [edited.understood] : [];
  if (!chosen.includes("compare"))
    remarks.push(...losses(engine, before, keys, [...edited.dropped, ...unfit]));
  return { ...withKeys(engine, before, keys, chosen), remarks };
}

/** Changes the network by `edit`, which may also bring in an algorithm that can run on it. */
export function withNetwork(
  engine: Engine,
  state: State,
  edit: (keys: Keys) => Edited,
  chosen: string[] = [],
): Remarked {
  const mine = withoutFound(engine, state);
  const edited = edit(mine.keys);
  if (edited.keys.algorithm === mine.keys.algorithm) return settled(engine, mine, edited, chosen);
  const bare = withBareNetwork(engine, mine);
  const next = settled(engine, bare, edit(bare.keys), chosen);
  const why = `${engine.form(mine.keys).algorithm.name} cannot run on this network, so the algorithm has changed.`;
  return { ...next, remarks: [...(next.remarks ?? []), why] };
}

/** Like `withNetwork`, for labels or a network that take the place of the old nodes. */
export function withOtherNodes(
  engine: Engine,
  state: State,
  edit: (keys: Keys) => Edited,
  chosen: string[] = [],
): Remarked {
  const mine = withoutFound(engine, state);
  const tied = engine.keysNamingNodes(mine.keys);
  return withNetwork(
    engine,
    withoutSupplied(engine, mine, (key) => tied.includes(key)),
    edit,
    chosen,
  );
}

/** Changes one key, as from a form: other keys follow it where they must. A blank value removes it. */
export function withValue(engine: Engine, state: State, key: string, value: string): Remarked {
  const edit = (keys: Keys): Edited => engine.edit(keys, key, value);
  if (key === "labels" || key === "topology") return withOtherNodes(engine, state, edit, [key]);
  const next = settled(engine, state, edit(state.keys), [key]);
  const { origin } = state;
  if (!origin || (origin.kind === "example" && key !== "theme")) return next;

  // A value that is about the found run's nodes or messages would mean something else in the user's run.
  const isOfThisRun =
    ["schedule", "coins", "viewpoint"].includes(key) || engine.keysNamingNodes(next.keys).includes(key);
  const edited = isOfThisRun ? undefined : unlessRefused(() => withValue(engine, origin.state, key, value));
  const mine = edited ? { ...edited, remarks: undefined } : origin.state;
  if (!engine.shapesRun(key)) return { ...next, origin: { ...origin, state: mine } };
  return foundWith(engine, next, origin, mine, { [key]: next.keys[key] });
}

/** Opens an algorithm or a program with the keys of `opening`, and then those that the user has chosen. */
export function withOpening(engine: Engine, state: State, opening: Keys): Remarked {
  const mine = unsuited(engine, withoutFound(engine, state));
  const picked = engine.pick(mine.keys, mine.supplied, opening);
  const keys = fitted(engine, mine.keys, picked.keys);
  const unfit = Object.keys(picked.keys).filter((key) => !(key in keys));
  const next = suited(engine, { keys, supplied: picked.supplied, aside: {}, note: "", origin: mine.origin });
  return { ...next, remarks: losses(engine, mine, keys, [...picked.dropped, ...unfit]) };
}

/** Opens a ready scenario in place of the user's, with `more` keys that are not part of it. */
export function withReady(engine: Engine, state: State, link: string, note: string, more: Changes): State {
  const supplied = engine.read(link);
  const keys = engine.read({ ...supplied, ...lookOf(state.keys), ...more });
  const { origin } = withoutFound(engine, state);
  return suited(engine, { keys, supplied, aside: {}, note, origin });
}

/** Opens one of the algorithm's presets. A best or worst case keeps the size of a network that the user chose. */
export function withPreset(engine: Engine, state: State, name: string): State {
  const mine = unsuited(engine, withoutFound(engine, state));
  const isOwn = (key: string): boolean => mine.keys[key] !== mine.supplied[key];
  const hasOwnSize = isOwn("topology") || (isOwn("labels") && listsLabels(mine.keys));
  const { algorithm } = state.keys;
  const isMine = hasOwnSize && algorithm === mine.keys.algorithm;
  const form = engine.form(isMine ? mine.keys : engine.opening(algorithm ?? ""));
  const preset: Offer | undefined = form.presets.find((each) => each.name === name);
  if (!preset) return state;

  const kept = among(mine.keys, ["view", "compare", "prompt"]);
  const next = withReady(engine, mine, preset.link, `${name}. ${preset.note}`, kept);
  const keepsSize = isMine && next.keys.topology === form.network;
  return {
    ...next,
    keys: fitted(engine, mine.keys, next.keys),
    supplied: keepsSize ? without(next.supplied, ["topology"]) : next.supplied,
  };
}

/** If nothing in the scenario is random, a new seed would change nothing. So the labels become random. */
export function reseeded(engine: Engine, state: State, seed: number): Remarked {
  const mine = withoutFound(engine, state);
  const { keys } = mine;
  const form = engine.form(keys);
  const isRandom =
    keys.delay?.startsWith("uniform") ||
    form.fields.some(({ key, value }) => key === "coins" || value.startsWith("random"));
  const changes = { seed: String(seed), step: undefined };
  if (isRandom) return withChanges(engine, mine, changes);
  const next = withChanges(engine, mine, { ...changes, topology: form.network, labels: "random" });
  const remarks = listsLabels(keys) ? ["The labels are now random. Undo brings the listed ones back."] : [];
  return { ...next, remarks };
}
