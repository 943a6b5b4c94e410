// Brings a document from Your work back into the playground.
import type { Engine } from "../engine/instance.js";
import { withOpening, withOtherNodes, withValue } from "./edits.js";
import { moved } from "./moves.js";
import { loaded, withEarlierProgram } from "./programs.js";
import { type Remarked, type State, unlessRefused, viewOf } from "./state.js";
import type { Document } from "./work.js";

/** The views in which a network is on show. */
const WITH_NETWORK = ["watch", "write", "measure", "break"];

function withSavedNetwork(engine: Engine, state: State, { keys: saved }: Document): Remarked {
  return withOtherNodes(
    engine,
    state,
    (keys) => {
      const topology = engine.form({
        ...saved,
        algorithm: saved.algorithm ?? generalAlgorithm(engine),
      }).network;
      const onIt = (start: typeof keys) => {
        const bare = engine.edit(start, "labels", "").keys;
        const placed = engine.edit(bare, "topology", topology);
        const labelled = engine.edit(placed.keys, "labels", saved.labels ?? "");
        const drawn = engine.edit(labelled.keys, "positions", saved.positions ?? "");
        return { ...drawn, dropped: [...placed.dropped, ...labelled.dropped] };
      };
      // The algorithm stays if it can run there.
      const able = () => engine.edit(keys, "algorithm", saved.algorithm ?? generalAlgorithm(engine)).keys;
      return unlessRefused(() => onIt(keys)) ?? onIt(able());
    },
    ["topology", "labels", "positions"],
  );
}

function generalAlgorithm(engine: Engine): string {
  return engine.algorithms().find(({ family }) => family === "graph")?.id ?? "";
}

/** `canMove` allows a move to the view that shows the document. */
export function reopened(engine: Engine, state: State, document: Document, canMove: boolean): Remarked {
  const { kind, text } = document;
  if (kind === "program") {
    const next = withEarlierProgram(engine, canMove ? moved(engine, state, "write") : state, document.keys);
    return { ...(unlessRefused(() => loaded(engine, next)) ?? next), remarks: next.remarks };
  }
  const there = canMove && !WITH_NETWORK.includes(viewOf(state)) ? moved(engine, state, "watch") : state;
  if (kind === "network") return withSavedNetwork(engine, there, document);
  if (kind === "prompt") return withValue(engine, there, kind, text);
  // Labels of another number need a network that comes in any size.
  const onRing = (): State => withOpening(engine, there, engine.read({}));
  return (
    unlessRefused(() => withValue(engine, there, "labels", text)) ??
    withValue(engine, onRing(), "labels", text)
  );
}
