// The lecturer's sheets. Every change is stored at once, and opening one sheet never replaces another.
import { batch, signal } from "@preact/signals";
import type { Keys } from "../../../build/bindings.js";
import type { Kind } from "../../panels/answers/options.js";
import { restoring } from "../../state/history.js";
import { among, changed, listsLabels, only, PLACE_KEYS, SEARCH_KEYS, without } from "../../state/keys.js";
import type { Lab, Model } from "../../state/lab.js";
import { unsuited, withExample } from "../../state/moves.js";
import { fresh, unlessRefused } from "../../state/state.js";
import { Stored } from "../../state/storage.js";
import { isReplaced } from "../../state/work.js";
import { leakIn, solutionOf, voided, type Warning, warningOf } from "./harm.js";

export interface Item {
  id: number;
  /** The question, with its options as they are typed. */
  keys: Keys;
  /** The scenario as it was set up, with the labels and the program that the question may leave out. */
  source?: Keys;
  /** The lecturer's own program, if it was typed in the builder. Otherwise it is the one in `source`. */
  solution?: string;
  /** No student can have the question as it is now. */
  isUnpublished?: boolean;
}

export interface Draft {
  id: number;
  title: string;
  seed: number;
  items: Item[];
  /** When it was last edited here, which tells it from a saved copy. */
  edited?: number;
}

export const STEPS = ["Build", "Preview", "Hand out", "Mark"] as const;

/** Where the lecturer is. `editing` is the question that is open in the playground: an item's id, or `NEW`. */
interface Place {
  draft?: number;
  step: (typeof STEPS)[number];
  editing?: number;
}

/** Stands for the id of a question that has not been added yet. */
export const NEW = 0;
/** The keys that a question keeps when its kind or scenario changes. */
const WORDING = ["prompt", "points", "variant"];

/** The keys of the playground that are no part of a question's scenario. */
const OF_VIEW = [
  "view",
  "panels",
  "controls",
  "theme",
  "lesson",
  "markdown",
  "viewpoint",
  "exercise",
  "withheld",
  ...WORDING,
];

/** These shape a run, but in a question they are only demands on the student's program. */
const DEMANDS = ["program", "without", "ports", "k", "elections"];

interface Change {
  /** The box that is being typed in, if the change is typing. */
  typing?: string;
  /** If the change takes something away: what to call the sheet as it was, in Your work. */
  keptAs?: string;
}

export const textOf = ({ title, seed, items }: Draft): string =>
  JSON.stringify({
    v: 1,
    title,
    seed,
    questions: items.map(({ keys }) => only(keys, (key) => keys[key]?.trim() !== "")),
  });

export class Building implements Model {
  readonly kinds: Kind[];
  readonly drafts = signal<Draft[]>([]);
  readonly place = signal<Place>({ step: "Build" });
  /** The browser has no storage for this page, and the sheet has changed since it was last saved. */
  readonly atRisk = signal(false);
  /** The question to bring into view, on coming back from the playground. */
  returnTo: number | undefined;
  /** The sheet before it, or its question `at`, was removed. It holds while the sheets are as `after` has them. */
  #removal = signal<{ draft: Draft; at?: number; after: Draft[] } | undefined>(undefined);
  /** A change that waits for the lecturer's consent. It holds while the open sheet is `before`. */
  #waiting = signal<{ warning: Warning; before: Draft; make(): void } | undefined>(undefined);
  #stored: Stored<Draft[]>;
  #storedPlace: Stored<Place>;
  #life = new AbortController();

  constructor(private lab: Lab) {
    const { signal: life } = this.#life;
    this.kinds = lab.engine.exerciseKinds();
    this.#stored = new Stored("sheets", lab.host.isPage);
    this.#storedPlace = new Stored("builder", lab.host.isPage, "sessionStorage");
    const load = (): void => void (this.drafts.value = this.#stored.read() ?? []);
    load();
    this.#stored.follow(load, life);
    this.place.value = this.#storedPlace.read() ?? { step: "Build", draft: this.drafts.peek()[0]?.id };
    addEventListener("beforeunload", (event) => this.atRisk.value && event.preventDefault(), {
      signal: life,
    });
  }

  get draft(): Draft | undefined {
    return this.drafts.value.find(({ id }) => id === this.place.value.draft);
  }

  get removal(): { draft: Draft; at?: number } | undefined {
    const removal = this.#removal.value;
    return removal?.after === this.drafts.value ? removal : undefined;
  }

  get warning(): Warning | undefined {
    const waiting = this.#waiting.value;
    return waiting?.before === this.draft ? waiting?.warning : undefined;
  }

  /** It is a step of the history, so Undo never changes a sheet that is not on show. */
  go(changes: Partial<Place>): void {
    const write = (place: Place): void => {
      this.place.value = place;
      this.#storedPlace.write(place);
    };
    const before = this.place.peek();
    if (Object.entries(changes).every(([key, value]) => before[key as keyof Place] === value)) return;
    this.lab.history.record(restoring(() => this.place.peek(), write));
    write({ ...before, ...changes });
  }

  /** The latest draft comes first. Without `draft`, the one with this id is removed. */
  #write(id: number, draft: Draft | undefined): void {
    const others = this.drafts.peek().filter((other) => other.id !== id);
    batch(() => {
      this.drafts.value = draft ? [draft, ...others] : others;
      this.atRisk.value = !this.#stored.write(this.drafts.value);
    });
  }

  /** Writes a draft and opens it, as one step of the history. */
  #store(id: number, draft: Draft | undefined, typing?: string): void {
    const { history } = this.lab;
    const restore = restoring(
      () => this.drafts.peek().find((other) => other.id === id),
      (earlier) => this.#write(id, earlier),
    );
    if (typing) history.record(restore, `${id} ${typing}`);
    history.together(() =>
      batch(() => {
        if (!typing && this.drafts.peek().find((other) => other.id === id) !== draft) history.record(restore);
        this.#write(id, draft);
        if (this.place.peek().draft !== draft?.id) this.go({ draft: draft?.id, editing: undefined });
      }),
    );
  }

  #keep(draft: Draft, change: string): void {
    const keys = { title: draft.title.trim() || "No title", change };
    if (draft.items.length > 0) this.lab.work?.keep({ kind: "sheet", text: JSON.stringify(draft), keys });
  }

  /** Throws if the change would give a solution away. If it could harm students otherwise, it waits for consent. */
  #update(changes: Partial<Draft>, { typing, keptAs }: Change = {}, done?: () => void): void {
    const { engine } = this.lab;
    const before = this.draft;
    if (!before) return;
    const after = { ...before, ...changes, edited: Date.now() };
    const leak = leakIn(after);
    if (leak && !leakIn(before)) throw new Error(leak);

    const make = (): void => {
      const lost = voided(engine, before, after)?.id;
      const items = after.items.map((item) => (item.id === lost ? { ...item, isUnpublished: true } : item));
      if (keptAs) this.#keep(before, keptAs);
      this.#store(before.id, { ...after, items }, typing);
      done?.();
    };
    const warning = warningOf(engine, before, after);
    if (!warning) return make();
    const isNew = !before.items.some(({ id }) => id === warning.item);
    this.#waiting.value = { warning: isNew ? { ...warning, item: NEW } : warning, before, make };
  }

  answerWarning(consents: boolean): void {
    const waiting = this.warning && this.#waiting.value;
    this.#waiting.value = undefined;
    if (consents) waiting?.make();
  }

  /** From now on, students may have the open sheet. */
  noteHandedOut(): void {
    const { draft } = this;
    if (!draft?.items.some(({ isUnpublished }) => isUnpublished)) return;
    const items = draft.items.map((item) => ({ ...item, isUnpublished: undefined }));
    const wasAtRisk = this.atRisk.peek();
    this.#write(draft.id, { ...draft, items });
    this.atRisk.value = wasAtRisk;
  }

  create(): void {
    const title = `Homework ${this.drafts.value.length + 1}`;
    this.#begin({ title, seed: this.lab.engine.freshSeed(), items: [] });
  }

  /** Opens a sheet from Your work, beside the one that it has become. */
  restore(text: string): void {
    this.#begin({ ...(JSON.parse(text) as Draft), edited: Date.now() });
  }

  #begin(draft: Omit<Draft, "id">): void {
    const id = this.#freshId();
    this.lab.history.together(() => {
      this.#store(id, { ...draft, id });
      this.go({ step: "Build" });
    });
  }

  #freshId(): number {
    return Date.now() * 1000 + (this.lab.engine.freshSeed() % 1000);
  }

  /** Whether a draft would be saved, or handed out, as this sheet. */
  isSame(draft: Draft | undefined, sheet: string): boolean {
    const { writeAssignment, studentsCopy } = this.lab.engine;
    if (!draft) return false;
    try {
      return [writeAssignment(textOf(draft)), studentsCopy(textOf(draft))].includes(writeAssignment(sheet));
    } catch {
      return false;
    }
  }

  /** Opens a sheet's text or link. Throws if it cannot be read. */
  open(text: string): void {
    const { title, seed, questions } = this.lab.engine.readAssignment(text);
    const same = this.drafts.value.filter((draft) => this.isSame(draft, text));
    // A draft that still has its hidden tests comes before a students' copy of it.
    const known = same.find(({ items }) => items.some(({ keys }) => keys.hidden)) ?? same[0];
    const draft = known ?? {
      id: this.#freshId(),
      title,
      seed,
      items: questions.map((keys, at) => ({ id: at + 1, keys })),
    };
    this.#store(draft.id, draft);
    this.atRisk.value = false;
  }

  delete(): void {
    const { draft } = this;
    if (!draft) return;
    this.#keep(draft, "Before it was deleted");
    this.#store(draft.id, undefined);
    this.#removal.value = { draft, after: this.drafts.value };
  }

  putBack(): void {
    const draft = this.removal?.draft;
    if (draft) this.#store(draft.id, draft);
  }

  retitle(title: string): void {
    this.#update({ title }, { typing: "title" });
  }

  get #items(): Item[] {
    return this.draft?.items ?? [];
  }

  #edit(id: number, make: (item: Item) => Partial<Item>, change: Change): void {
    const items = this.#items.map((item) => (item.id === id ? { ...item, ...make(item) } : item));
    this.#update({ items }, change);
  }

  /** Sets the prompt, the points or an option. It is checked later, so nothing that is typed is lost. */
  set(id: number, key: string, value: string): void {
    const at = this.#items.findIndex((item) => item.id === id);
    const replaces = isReplaced(this.#items[at]?.keys[key] ?? "", value);
    const keptAs = replaces ? `Before a text in question ${at + 1} was replaced` : undefined;
    this.#edit(id, ({ keys }) => ({ keys: changed(keys, { [key]: value }) }), {
      typing: `${key} ${id}`,
      keptAs,
    });
  }

  setSolution(id: number, solution: string): void {
    const at = this.#items.findIndex((item) => item.id === id);
    const item = this.#items[at];
    const replaces = item && isReplaced(solutionOf(item) ?? "", solution);
    const keptAs = replaces ? `Before the solution to question ${at + 1} was replaced` : undefined;
    this.#edit(id, () => ({ solution }), { typing: `solution ${id}`, keptAs });
  }

  /** The keys of a question that the builder's own boxes set, and that the playground does not. */
  #ownKeys(kind: string | undefined): string[] {
    const options = this.kinds.find(({ id }) => id === kind)?.options.map(({ key }) => key) ?? [];
    return [...WORDING, ...options, ...(kind === "program" ? ["program", "withheld"] : [])];
  }

  /** The scenario that an item asks about. */
  sourceOf({ keys, source }: Item): Keys {
    const own = this.#ownKeys(keys.exercise);
    const isOption = (key: string): boolean =>
      own.includes(key) && (DEMANDS.includes(key) || !this.lab.engine.shapesRun(key));
    const isDemand = (key: string): boolean => key === "elect" && ["any", "none"].includes(keys.elect ?? "");
    return (
      source ??
      only(keys, (key) => !["exercise", "withheld"].includes(key) && !isOption(key) && !isDemand(key))
    );
  }

  /** Asks a question anew, with another kind, scenario or choice of labels. Throws if that is refused. */
  ask(id: number, changes: { kind?: string; source?: Keys; ownLabels?: boolean }): void {
    const { engine } = this.lab;
    const asked = (item: Item): Partial<Item> => {
      const { keys } = item;
      const old = this.sourceOf(item);
      const { kind = keys.exercise ?? "", source = old, ownLabels = !listsLabels(keys) } = changes;
      // An option that shapes the run can be changed in the playground too.
      const shown = changes.source ? this.#setUpKeys(item) : old;
      const isChanged = (key: string): boolean =>
        key !== "program" && engine.shapesRun(key) && source[key] !== shown[key];
      const kept = kind === keys.exercise ? this.#ownKeys(kind).filter((key) => !isChanged(key)) : WORDING;
      // A sheet file may name an algorithm for a program to be like. It stays until the lecturer picks another.
      const isAsked =
        kind === keys.exercise && keys.algorithm !== undefined && keys.algorithm === source.algorithm;
      const question = engine.asQuestion(isAsked ? { ...source, exercise: kind } : source, kind, ownLabels);
      // The text that students start from is no solution.
      const hasNewProgram = source.program !== undefined && source.program !== shown.program;
      const isStart =
        keys.exercise === "program" && !item.source?.program && !hasNewProgram && kind === "program";
      return {
        solution: hasNewProgram ? undefined : item.solution,
        source: isStart ? without(source, ["program"]) : source,
        keys: { ...without(question, kept), ...among(keys, kept) },
      };
    };
    const at = this.#items.findIndex((item) => item.id === id);
    this.#edit(id, asked, { keptAs: `Before question ${at + 1} was changed` });
  }

  /** Adds a question about the playground's scenario. Throws if that is refused. */
  add(kind: string): void {
    const { engine } = this.lab;
    const source = this.#playground;
    const keys = { ...engine.asQuestion(source, kind, true), variant: String(engine.freshSeed()) };
    const id = Math.max(NEW, ...this.#items.map((item) => item.id)) + 1;
    this.#update({ items: [...this.#items, { id, keys, source, isUnpublished: true }] });
  }

  get #playground(): Keys {
    const { engine, state } = this.lab;
    return without(unsuited(engine, state).keys, [...OF_VIEW, ...PLACE_KEYS]);
  }

  move(id: number, by: number): void {
    const items = this.#items;
    const at = items.findIndex((item) => item.id === id);
    this.#update({ items: items.toSpliced(at, 1).toSpliced(at + by, 0, ...items.slice(at, at + 1)) });
  }

  remove(at: number): void {
    const { draft } = this;
    if (!draft) return;
    const change = { keptAs: `Before question ${at + 1} was removed` };
    this.#update({ items: draft.items.toSpliced(at, 1) }, change, () => {
      this.#removal.value = { draft, at, after: this.drafts.value };
    });
  }

  /** What the playground opens for an item. A question that asks for a program has no algorithm of its own. */
  #setUpKeys(item: Item): Keys {
    const { engine } = this.lab;
    const source = this.sourceOf(item);
    if (item.keys.exercise !== "program") return source;
    const run = without(source, ["elect"]);
    const withSolution = (): Keys =>
      engine.read({ ...without(run, ["algorithm"]), program: item.solution ?? "" });
    const solved = item.solution?.trim() ? unlessRefused(withSolution) : undefined;
    if (solved) return solved;
    if (source.program || source.algorithm) return source;
    const started = unlessRefused(() => engine.read({ ...run, program: item.keys.program ?? "" }));
    return started?.program ? started : { ...run, program: engine.programs().template };
  }

  /** Goes to the playground, to change a question's scenario or to set up that of a new one. */
  setUp(item?: Item): void {
    const { lab } = this;
    const { engine } = lab;
    const opened = (): boolean => {
      if (!item) return lab.change({ view: "watch" });
      const view = item.source?.program || solutionOf(item) ? "write" : undefined;
      return lab.act((state) =>
        withExample(engine, state, fresh(engine, engine.read(this.#setUpKeys(item))), { view }),
      );
    };
    lab.history.together(() => {
      if (!opened()) return;
      lab.visits.value++;
      this.go({ editing: item?.id ?? NEW });
    });
  }

  /** Comes back from the playground. With `kind`, its scenario is taken. */
  finishSetUp(kind?: string): void {
    const { lab } = this;
    const item = this.#items.find(({ id }) => id === this.place.value.editing);
    const deciding = (keys: Keys): string =>
      lab.identity([...SEARCH_KEYS, "positions"], lab.engine.read(keys));
    const take = (): true => {
      const source = this.#playground;
      if (kind && !item) this.add(kind);
      else if (kind && item && deciding(source) !== deciding(this.#setUpKeys(item)))
        this.ask(item.id, { source, kind });
      return true;
    };
    // A field that has been refused still shows what the lecturer wants.
    if (kind && lab.refusesField) return;
    lab.history.together(() => {
      if (!lab.attempt(take)) return;
      this.returnTo = item?.id ?? this.#items.at(-1)?.id;
      lab.show("homework");
    });
  }

  dispose(): void {
    this.#life.abort();
  }
}
