// What a change to a sheet would do to students: give a solution away, or void their answers.
import type { Keys } from "../../../build/bindings.js";
import type { Engine } from "../../engine/instance.js";
import { only } from "../../state/keys.js";
import { unlessRefused } from "../../state/state.js";
import type { Draft, Item } from "./building.js";

export interface Warning {
  /** The id of the question that it is about. */
  item: number;
  text: string;
  /** The button that makes the change anyway. */
  consent: string;
}

/** The program that students can read in a question, unless it is the text that they start from. */
const shownIn = ({ keys }: Item): string | undefined =>
  keys.exercise === "program" ? undefined : keys.program;

export const solutionOf = ({ keys, source, solution }: Item): string | undefined =>
  keys.exercise === "program" ? (solution ?? source?.program) : undefined;

/** Says how a sheet gives a solution away, if it does. */
export function leakIn({ items }: Draft): string | undefined {
  for (const [at, item] of items.entries()) {
    const solution = solutionOf(item)?.trim();
    const showing = solution ? items.findIndex((other) => shownIn(other)?.trim() === solution) : -1;
    if (showing >= 0)
      return (
        `Question ${showing + 1} would show students the program that solves question ${at + 1}. ` +
        "Set up its scenario with a built-in algorithm, or with another program."
      );
  }
  return undefined;
}

/** What ties an answer to its question. The wording and the points have no part in it. */
function fingerprintOf(engine: Engine, keys: Keys): string | undefined {
  const deciding = only(keys, (key) => key === "exercise" || key === "variant" || engine.shapesRun(key));
  // A starting text that cannot be loaded would hide the rest.
  if (keys.exercise === "program") delete deciding.program;
  delete deciding.without;
  const sheet = JSON.stringify({ v: 1, seed: 0, questions: [deciding] });
  return unlessRefused(() => engine.writeHandIn(sheet, "anyone", []).file);
}

/** The question that students may have answered, and whose answers would no longer count. */
export function voided(engine: Engine, before: Draft, after: Draft): Item | undefined {
  return before.items.find(({ id, keys, isUnpublished }) => {
    const later = after.items.find((item) => item.id === id)?.keys;
    if (isUnpublished || later === keys) return false;
    return !later || fingerprintOf(engine, later) !== fingerprintOf(engine, keys);
  });
}

export function warningOf(engine: Engine, before: Draft, after: Draft): Warning | undefined {
  const shownBefore = before.items.map(shownIn);
  const isSecret = (program: string | undefined): boolean =>
    program !== undefined &&
    !shownBefore.includes(program) &&
    !engine.programs().examples.some(({ source }) => source === program);
  const showing = after.items.find((item) => isSecret(shownIn(item)));
  const lost = voided(engine, before, after);
  const harms = [];
  if (showing) harms.push("Students will be able to read your program in this question.");
  if (lost)
    harms.push(
      "If students have this sheet already, their answers to this question will no longer count, " +
        "even those that are handed in.",
    );
  const item = lost ?? showing;
  if (!item) return undefined;
  const isRemoved = !after.items.some(({ id }) => id === item.id);
  const consent = lost ? `${isRemoved ? "Remove" : "Change"} it anyway` : "Show them my program";
  return { item: item.id, text: harms.join(" "), consent };
}
