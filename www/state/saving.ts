// Which of the user's documents an action saves.
import type { Engine } from "../engine/instance.js";
import { own, type State } from "./state.js";
import { type Document, documentsOf, type Kind, type Work } from "./work.js";

/** The documents that take long to make. The user is told where one has gone. */
const PRECIOUS: Kind[] = ["program", "network"];

interface Action {
  before: State;
  after: State;
  /** The document that the action revises, and so does not replace. */
  revises: Kind | undefined;
}

/** Saves the documents that an action has changed, and gives the precious ones that it has replaced. */
export function saveChanges(engine: Engine, work: Work, { before, after, revises }: Action): Kind[] {
  const olds = documentsOf(engine, before);
  const news = documentsOf(engine, after);
  const ofKind = (documents: Document[], kind: Kind): Document | undefined =>
    documents.find((document) => document.kind === kind);
  const replaced: Kind[] = [];
  for (const kind of new Set([...olds, ...news].map((document) => document.kind))) {
    const old = ofKind(olds, kind);
    const latest = ofKind(news, kind);
    if (kind === revises) work.revise(old, latest);
    else if (old?.text !== latest?.text) {
      if (old) work.keep(old);
      if (latest) work.keep(latest);
      const isGone = old && (!latest || kind === "program") && after.origin?.state !== own(before);
      if (isGone && PRECIOUS.includes(kind)) replaced.push(kind);
    }
  }
  return replaced;
}
