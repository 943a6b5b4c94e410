// The lecturer's sheets. Every change is stored at once, and opening one sheet never replaces another.
import { batch, signal } from "@preact/signals";
import type { Keys } from "../../../build/bindings.js";
import type { Kind } from "../../panels/answers/options.js";
import { type Changes, type Lab, type Model, only } from "../../state/lab.js";
import { Stored } from "../../state/storage.js";

export interface Item {
  id: number;
  /** The question, with its options as they are typed. */
  keys: Keys;
  /** The scenario as it was set up, with the labels and the program that the question may leave out. */
  source?: Keys;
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

/** Where the lecturer is. `editing` is the question that is open in the playground: an item's id, or 0 for a new one. */
interface Place {
  draft?: number;
  step: (typeof STEPS)[number];
  editing?: number;
}

const UNDO_DEPTH = 100;
/** The keys that a question keeps when its kind or scenario changes. */
const WORDING = ["prompt", "points", "variant"];

export const listsLabels = ({ labels = "" }: Keys): boolean => /\d/.test(labels);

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
  /** The draft before each change, and what the change was. Typing in one box is one change. */
  readonly past = signal<{ draft: Draft; change: string }[]>([]);
  /** The question to bring into view, on coming back from the playground. */
  returnTo: number | undefined;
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

  go(place: Partial<Place>): void {
    this.place.value = { ...this.place.value, ...place };
    this.#storedPlace.write(this.place.value);
  }

  /** The latest draft comes first. Without `draft`, the one with this id is removed. */
  #store(id: number, draft?: Draft): void {
    const others = this.drafts.value.filter((other) => other.id !== id);
    batch(() => {
      this.drafts.value = draft ? [draft, ...others] : others;
      this.atRisk.value = !this.#stored.write(this.drafts.value);
      if (this.place.value.draft !== draft?.id) this.go({ draft: draft?.id, editing: undefined });
    });
  }

  #update(change: string, make: (draft: Draft) => Partial<Draft> | undefined): void {
    const [{ draft }, past] = [this, this.past.value];
    if (!draft) return;
    const changes = make(draft);
    const last = past.at(-1);
    const goesOn = change.startsWith("type") && last?.change === change && last.draft.id === draft.id;
    batch(() => {
      if (!goesOn) this.past.value = [...past.slice(1 - UNDO_DEPTH), { draft, change }];
      this.#store(draft.id, changes && { ...draft, ...changes, edited: Date.now() });
    });
  }

  undo(): void {
    const last = this.past.value.at(-1);
    this.past.value = this.past.value.slice(0, -1);
    if (last) this.#store(last.draft.id, last.draft);
  }

  create(): void {
    const [id, seed] = [this.#freshId(), this.lab.engine.freshSeed()];
    this.#store(id, { id, title: `Homework ${this.drafts.value.length + 1}`, seed, items: [] });
    this.go({ step: "Build" });
  }

  #freshId(): number {
    return Date.now() * 1000 + (this.lab.engine.freshSeed() % 1000);
  }

  /** Whether a draft would be saved as this sheet. */
  isSame(draft: Draft | undefined, sheet: string): boolean {
    const { writeAssignment } = this.lab.engine;
    try {
      return draft !== undefined && writeAssignment(textOf(draft)) === writeAssignment(sheet);
    } catch {
      return false;
    }
  }

  /** Opens a sheet's text or link. Throws if it cannot be read. */
  open(text: string): void {
    const { title, seed, questions } = this.lab.engine.readAssignment(text);
    const known = this.drafts.value.find((draft) => this.isSame(draft, text));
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
    this.#update("delete", () => undefined);
  }

  retitle(title: string): void {
    this.#update("type the title", () => ({ title }));
  }

  #edit(change: string, id: number, make: (item: Item) => Partial<Item>): void {
    this.#update(change, ({ items }) => ({
      items: items.map((item) => (item.id === id ? { ...item, ...make(item) } : item)),
    }));
  }

  /** Sets the prompt, the points or an option. It is checked later, so nothing that is typed is lost. */
  set(id: number, key: string, value: string): void {
    this.#edit(`type ${key} ${id}`, id, ({ keys }) => ({
      keys: only({ ...keys, [key]: value }, () => true),
    }));
  }

  /** The keys of a question that the builder's own boxes set, and that the playground does not. */
  #ownKeys(kind: string | undefined): string[] {
    const options = this.kinds.find(({ id }) => id === kind)?.options.map(({ key }) => key) ?? [];
    return [...WORDING, ...options, ...(kind === "program" ? ["program"] : [])];
  }

  /** The scenario that an item asks about. */
  sourceOf({ keys, source }: Item): Keys {
    const own = this.#ownKeys(keys.exercise);
    const isOption = (key: string): boolean =>
      own.includes(key) && (key === "program" || !this.lab.engine.shapesRun(key));
    return source ?? only(keys, (key) => key !== "exercise" && !isOption(key) && keys[key] !== "any");
  }

  /** Asks a question anew, with another kind, scenario or choice of labels. Throws if that is refused. */
  ask(id: number, changes: { kind?: string; source?: Keys; ownLabels?: boolean }): void {
    this.#edit("ask", id, (item) => {
      const { keys } = item;
      const {
        kind = keys.exercise ?? "",
        source = this.sourceOf(item),
        ownLabels = !listsLabels(keys),
      } = changes;
      const kept = kind === keys.exercise ? this.#ownKeys(kind) : WORDING;
      const asked = this.lab.engine.asQuestion(source, kind, ownLabels);
      return { source, keys: { ...only(keys, (key) => kept.includes(key)), ...asked } };
    });
  }

  /** Adds a question about the playground's scenario. Throws if that is refused. */
  add(kind: string): void {
    const source = this.#playground;
    const keys = {
      ...this.lab.engine.asQuestion(source, kind, true),
      ...only(this.lab.keys, (key) => key === "prompt"),
    };
    const id = Math.max(0, ...(this.draft?.items ?? []).map((item) => item.id)) + 1;
    const variant = String(this.lab.engine.freshSeed());
    this.#update("add", ({ items }) => ({ items: [...items, { id, keys: { ...keys, variant }, source }] }));
  }

  get #playground(): Keys {
    const ofView = [
      "view",
      "panels",
      "controls",
      "theme",
      "lesson",
      "markdown",
      "viewpoint",
      "exercise",
      ...WORDING,
    ];
    return only(this.lab.keys, (key) => !ofView.includes(key));
  }

  move(id: number, by: number): void {
    this.#update("move", ({ items }) => {
      const at = items.findIndex((item) => item.id === id);
      return { items: items.toSpliced(at, 1).toSpliced(at + by, 0, ...items.slice(at, at + 1)) };
    });
  }

  remove(at: number): void {
    this.#update(`remove ${at}`, ({ items }) => ({ items: items.toSpliced(at, 1) }));
  }

  /** Goes to the playground, to change a question's scenario or to set up that of a new one. */
  setUp(item?: Item): void {
    const { lab } = this;
    const view: Changes = { view: item?.source?.program ? "write" : "watch" };
    lab.host.remember();
    if (item ? lab.visit(this.sourceOf(item), view) : lab.change(view)) this.go({ editing: item?.id ?? 0 });
  }

  /** Comes back from the playground. With `kind`, its scenario is taken. */
  finishSetUp(kind?: string): void {
    const { lab } = this;
    const { editing } = this.place.value;
    const take = (): true => {
      if (kind && editing) this.ask(editing, { source: this.#playground, kind });
      else if (kind) this.add(kind);
      return true;
    };
    // A field that has been refused still shows what the lecturer wants.
    if (kind && lab.refusesField) return;
    if (!lab.attempt(take) || !lab.change({ view: "homework" })) return;
    this.returnTo = editing || this.draft?.items.at(-1)?.id;
  }

  dispose(): void {
    this.#life.abort();
  }
}
