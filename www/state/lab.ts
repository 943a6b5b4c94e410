// The state that one playground's views share: a scenario, and the ways to change it.
// Every getter reads a signal, so a component that uses one is drawn again when it changes.
import { batch, signal } from "@preact/signals";
import type { Edited, Form, Keys, Question } from "../../build/bindings.js";
import { type Engine, isCrash, Trap } from "../engine/instance.js";
import type { Pool } from "../engine/pool.js";
import type { HustingsEvents, Refusal } from "../types.js";
import { Stored } from "./storage.js";

/** What a playground needs from the element that it is in. */
export interface Host {
  pool: Pool;
  /** True for the whole page, and false for an element in somebody else's. */
  isPage: boolean;
  /** The engine has crashed, and must be started again. */
  trapped(trap: Trap): void;
  /** The browser's Back button should return to the scenario that is open now. */
  remember(): void;
  emit<Type extends keyof HustingsEvents>(type: Type, detail: HustingsEvents[Type]): void;
}

/** State that outlives the components that show it. See `Lab.use`. */
export interface Model {
  dispose?(): void;
}

/** The state of a view. */
export interface ViewModel extends Model {
  /** Called when the view is shown, and then whenever the scenario or its visibility changes. */
  follow(): void;
  /** Another view is shown. */
  leave(): void;
  /** What the view shows, as SVG. */
  picture?(dark: boolean, panels: string[]): string | undefined;
}

export interface Message {
  text: string;
  kind: "error" | "note";
  /** The key that was refused. */
  key?: string;
  /** Buttons to show after the text. */
  choices?: { title: string; choose(): void }[];
}

interface Opening {
  /** Put before the reason, if the scenario is refused. */
  prefix?: string;
  /** What to notice in the scenario. */
  note?: string;
  undoable?: boolean;
  /** It has nothing to do with the one before: it is from the address, the host page or a file. */
  unrelated?: boolean;
  /** If a value is ambiguous, each reading is offered as an edit of the scenario that is open. */
  offersReadings?: boolean;
}

/** Changes to a scenario. `undefined` removes a key. */
export type Changes = Record<string, string | undefined>;

/** The panels and controls of an element whose author has not chosen any. */
const COMPACT = ["network", "chart", "verdict", "play", "timeline"];
/** The values of the `tab` key, and the panel that each belongs to. */
export const PANEL_OF_TAB: Keys = {
  rules: "rules",
  events: "story",
  "space-time": "diagram",
  phases: "story",
  nodes: "network",
};
/** The keys, besides those of the run, that decide an experiment's numbers. */
export const SWEEP_KEYS = ["compare", "cases", "sweep", "sizes", "values", "trials"];

/** An exercise hides the first parts until it has been tried, and the second parts always. */
const SPOILERS = ["chart", "story", "diagram", "verdict", "play", "timeline", "views"];
const CHEATS = ["settings", "adversary"];
/** The parts that show more than one node can know. */
const GLOBAL = ["chart", "diagram", "verdict", "adversary"];
/** Keys that say where the reader is. They change often, so they have a signal of their own. */
const PLACE_KEYS = ["step", "tab", "camera", "layers", "done", "draft"];
const UNDO_DEPTH = 50;

export function only(keys: Changes, wanted: (key: string) => boolean): Keys {
  return Object.fromEntries(Object.entries(keys).filter(([key, value]) => value && wanted(key))) as Keys;
}

export class Lab {
  readonly message = signal<Message | undefined>(undefined);
  /** What to notice in a ready scenario. */
  readonly note = signal("");
  /** The exercise has been tried. */
  readonly revealed = signal(false);
  /** False when off screen or in a hidden tab, and until that is known. */
  readonly visible = signal(false);
  readonly prefersDark = signal(false);
  /** Counts the runs opened from a list. Each one scrolls the page to the top. */
  readonly visits = signal(0);
  /** The last program that another algorithm has replaced. In the page, it outlasts a reload. */
  readonly putAside = signal<string | undefined>(undefined);
  /** The model of the view on show. */
  shown: ViewModel | undefined;
  /** Throws if a scenario may not be opened here. */
  guard: ((keys: Keys) => unknown) | undefined;

  #scenario = signal<{ keys: Keys; form: Form; question: Question | undefined } | undefined>(undefined);
  #place = signal<Keys>({});
  /** The run that a view has found and opened, and the scenario to go back to. */
  #found = signal<{ run: string; from: Keys } | undefined>(undefined);
  /** Earlier scenarios, latest last. */
  #past = signal<Keys[]>([]);
  #models = new Map<unknown, Model>();
  #panels: string[];
  #stopped = false;
  #storedAside: Stored<string> | undefined;

  constructor(
    readonly engine: Engine,
    readonly host: Host,
    /** The playground that this one is a figure in. */
    readonly parent?: Lab,
  ) {
    this.#panels = engine.parts().panels;
    if (host.isPage) this.#storedAside = new Stored("program", true, "sessionStorage");
    this.putAside.value = this.#storedAside?.read();
  }

  /** A playground inside this one, with a scenario of its own. It shares the workers and the theme. */
  nested(emit: Host["emit"] = () => {}): Lab {
    return new Lab(this.engine, { ...this.host, isPage: false, remember: () => {}, emit }, this);
  }

  /** False until a scenario has been opened. Until then, `form` must not be used. */
  get isOpen(): boolean {
    return this.#scenario.value !== undefined;
  }

  /** The scenario, without the reader's place in it. */
  get keys(): Keys {
    return this.#scenario.value?.keys ?? {};
  }

  /** The reader's place: `step`, `tab`, `camera`, `layers`, `done` and `draft`. */
  get place(): Keys {
    return this.#place.value;
  }

  /** The whole scenario, as a link has it. */
  get here(): Keys {
    return { ...this.keys, ...this.place };
  }

  get form(): Form {
    return this.#scenario.value?.form as Form;
  }

  get question(): Question | undefined {
    return this.#scenario.value?.question;
  }

  /** The answer to the exercise is a run, which is shown in place of the scenario's own. */
  get hasOwnRun(): boolean {
    return ["break", "program"].includes(this.keys.exercise ?? "") && !("assignment" in this.keys);
  }

  /** An exercise has not been tried yet, so nothing may give its answer away. */
  get concealed(): boolean {
    return "exercise" in this.keys && (!this.revealed.value || this.hasOwnRun);
  }

  get view(): string {
    if ("assignment" in this.keys) return this.keys.view === "homework" ? "homework" : "sheet";
    return (this.concealed ? undefined : this.keys.view) ?? "watch";
  }

  get dark(): boolean {
    return this.parent?.dark ?? this.isDark(this.keys.theme);
  }

  isDark(theme = "auto"): boolean {
    return theme === "auto" ? this.prefersDark.value : theme === "dark";
  }

  /** The keys that decide the run, and any others named, as one text that can be compared. */
  identity(others: string[] = [], keys = this.keys): string {
    return JSON.stringify(only(keys, (key) => others.includes(key) || this.engine.shapesRun(key)));
  }

  list(key: string): string[] {
    return (this.keys[key]?.split(",") ?? []).filter((item) => item !== "none");
  }

  /** What an element shows unless its author chooses. In Write, `print` needs the story. */
  get compact(): string[] {
    return this.view === "write" ? [...COMPACT, "story", "rules"] : COMPACT;
  }

  /** Whether the author has chosen this panel or control. */
  chosen(part: string): boolean {
    const key = this.#panels.includes(part) ? "panels" : "controls";
    return key in this.keys ? this.list(key).includes(part) : this.host.isPage || this.compact.includes(part);
  }

  /** Whether an exercise, or one node's view, hides this panel or control. */
  hides(part: string): boolean {
    if ("viewpoint" in this.keys && GLOBAL.includes(part)) return true;
    // A sheet is shared under Hand out. Share's link would not have it.
    if (this.view === "sheet" || (this.view === "homework" && part === "share")) return true;
    return ("exercise" in this.keys && CHEATS.includes(part)) || (this.concealed && SPOILERS.includes(part));
  }

  shows(part: string): boolean {
    return this.chosen(part) && !this.hides(part);
  }

  /** Whether the problem is stated. A course page introduces its own figures, and a race needs the room. */
  get isIntroduced(): boolean {
    const isAlone = this.list("compare").length === 0;
    return this.view === "watch" && isAlone && this.shows("settings") && this.shows("rules");
  }

  /** This playground's one model of a class. It is made when first used, and lasts until `dispose`. */
  use<Kind extends Model>(Class: new (lab: Lab) => Kind): Kind {
    if (!this.#models.has(Class)) this.#models.set(Class, new Class(this));
    return this.#models.get(Class) as Kind;
  }

  say(text: string, kind: Message["kind"] = "note", more: Partial<Message> = {}): void {
    this.message.value = { ...more, text, kind };
    if (kind === "error") this.host.emit("error", { message: text });
  }

  /** Whether a field holds a value that has not been taken. */
  get refusesField(): boolean {
    const message = this.message.value;
    return (
      message?.kind === "error" && this.isOpen && this.form.fields.some(({ key }) => key === message.key)
    );
  }

  /** Does something that may be refused. If it is, says why, and gives `undefined`. */
  attempt<T>(action: () => T, prefix = "", offersReadings = false): T | undefined {
    try {
      return this.#stopped ? undefined : action();
    } catch (error) {
      this.fail(error, prefix, offersReadings);
      return undefined;
    }
  }

  fail(error: unknown, prefix = "", offersReadings = false): void {
    if (this.#stopped || (error instanceof DOMException && error.name === "AbortError")) return;
    // A job has an instance of its own, and its trap arrives as an ordinary error.
    if (isCrash(error)) {
      this.#stopped = true;
      return this.host.trapped(new Trap(error));
    }
    const text = error instanceof Error ? error.message : String(error);
    const { key = "", readings = [] } = error as Partial<Refusal>;
    const choices = readings.map(({ description, value }) => ({
      title: description,
      choose: () => this.edit(key, value),
    }));
    this.say(prefix + text, "error", { key, choices: offersReadings ? choices : [] });
  }

  /** Replaces the scenario with the checked keys that `read` gives. Says whether that worked. */
  open(
    read: () => Keys,
    { prefix = "", note = "", undoable = true, unrelated = false, offersReadings = false }: Opening = {},
  ): boolean {
    const opened = this.attempt(
      () => {
        const all = read();
        this.guard?.(all);
        return { all, question: this.engine.question(all), form: this.engine.form(all) };
      },
      prefix,
      offersReadings,
    );
    if (!opened) return false;
    const { all, ...described } = opened;
    const anotherRun = this.identity() !== this.identity([], all);
    const replacesProgram = this.keys.program && !all.program;
    // A program is work, so the browser's Back button must bring it back.
    if (replacesProgram && !unrelated) this.host.remember();
    batch(() => {
      if (replacesProgram) {
        this.putAside.value = this.keys.program;
        this.#storedAside?.write(this.keys.program);
      }
      if ((anotherRun || all.positions !== this.keys.positions) && undoable && this.isOpen) this.checkpoint();
      if (anotherRun || note) this.note.value = note;
      if (unrelated || !("exercise" in all)) this.revealed.value = false;
      if (unrelated || all.view === this.#found.value?.from.view) this.#found.value = undefined;
      this.#scenario.value = { keys: only(all, (key) => !PLACE_KEYS.includes(key)), ...described };
      this.#place.value = only(all, (key) => PLACE_KEYS.includes(key));
      this.message.value = undefined;
    });
    this.attempt(() => this.host.emit("change", { scenario: this.engine.toJson(this.here) }));
    return true;
  }

  openExample(): void {
    this.open(() => this.engine.read(this.engine.offers(false)[0]?.link ?? ""));
  }

  /** Sets or removes some keys, and changes nothing else. */
  change(changes: Changes): boolean {
    return this.open(() => this.#edited(this.engine.read({ ...this.here, ...changes })));
  }

  /** Changes one key, as from a form: other keys follow it where they must. A blank value removes it. */
  edit(key: string, value: string): boolean {
    return this.apply(() => this.engine.edit(this.here, key, value));
  }

  /** Opens a file that holds a scenario, a program, labels or a network. */
  openFile(bytes: Uint8Array, prefix = "", name = ""): boolean {
    const content = this.attempt(() => this.engine.recognise(bytes, name), prefix);
    if (content === "program" && (this.shows("views") || this.view === "write")) {
      // Write loads it, or else marks its mistake.
      this.host.remember();
      const draft = this.engine.readFile(bytes, name).text;
      return this.open(() => this.engine.read({ ...this.here, view: "write", draft }), { prefix });
    }
    const opening = { prefix, unrelated: content === "scenario" };
    return content !== undefined && this.apply(() => this.engine.openFile(this.here, bytes, name), opening);
  }

  /** Makes an edit, and says what else it changed. If it is ambiguous, offers each reading. */
  apply(edit: () => Edited, opening: Opening = {}): boolean {
    const [{ keys: before, form }, notes] = [this, [] as string[]];
    const read = (): Keys => {
      const { keys, dropped, understood } = edit();
      if (opening.unrelated) return keys;
      // Of the networks, only a listed graph is work that the user could miss.
      const lost = dropped.filter((key) => key !== "topology" || before.topology?.startsWith("graph"));
      if (understood) notes.push(understood);
      if (understood && keys.algorithm !== before.algorithm)
        notes.push(`${form.algorithm.name} cannot run on this network, so the algorithm has changed.`);
      if (lost.length > 0)
        notes.push(`These no longer fit, and were reset: ${lost.join(", ")}. Undo brings them back.`);
      return this.#edited(keys);
    };
    const done = this.open(read, { ...opening, offersReadings: !opening.unrelated });
    // A view may have said something about the new scenario already.
    const said = this.message.value;
    if (done && notes.length > 0 && said?.kind !== "error")
      this.say([...notes, said?.text ?? ""].join(" ").trim());
    return done;
  }

  /** `done` counts the trials of one experiment, and means nothing in another. */
  #edited(keys: Keys): Keys {
    const same = this.identity(SWEEP_KEYS) === this.identity(SWEEP_KEYS, keys);
    return same ? keys : only(keys, (key) => key !== "done");
  }

  /** Records the reader's place. Unlike `change`, this is cheap enough for every frame. */
  mark(changes: Changes): void {
    const place = this.#place.peek();
    if (Object.entries(changes).some(([key, value]) => place[key] !== value))
      this.#place.value = only({ ...place, ...changes }, () => true);
  }

  /** Undo will come back to the scenario as it is now. */
  checkpoint(): void {
    this.#past.value = [...this.#past.value.slice(1 - UNDO_DEPTH), this.here];
  }

  get canUndo(): boolean {
    return this.#past.value.length > 0;
  }

  undo(): void {
    const keys = this.#past.value.at(-1);
    this.#past.value = this.#past.value.slice(0, -1);
    if (keys) this.#return(keys);
  }

  #return(keys: Keys): void {
    this.open(() => this.engine.read({ ...keys, theme: this.keys.theme }), { undoable: false });
  }

  /** Opens another run, with the same panels, controls and theme as this one. */
  visit(scenario: Keys | string, more: Changes = {}, note = ""): boolean {
    const look = only(this.here, (key) => ["panels", "controls", "theme", "tab"].includes(key));
    const read = (): Keys => this.engine.read({ ...this.engine.read(scenario), ...look, ...more });
    const opened = this.open(read, { note });
    if (opened) this.visits.value++;
    return opened;
  }

  /** Opens a run that this view has found, and remembers the way back. */
  openFound(scenario: Keys | string, note = "", more: Changes = {}): void {
    const from = this.here;
    this.host.remember();
    const onSameNetwork = this.attempt(() => this.engine.read(scenario))?.topology === from.topology;
    const drawn = only(from, (key) => key === "positions" && onSameNetwork);
    if (this.visit(scenario, { ...drawn, ...more }, note)) this.#found.value = { run: this.identity(), from };
  }

  /** The view that found this run, if one did. */
  get finder(): string | undefined {
    return this.#found.value?.from.view;
  }

  /** Returns to the view that found this run, as it was left. */
  goBack(): void {
    const from = this.#found.value?.from;
    if (from) this.open(() => this.engine.read({ ...from, theme: this.keys.theme }));
  }

  show(view: string): void {
    if (this.finder === view && this.#found.value?.run === this.identity()) this.goBack();
    else this.edit("view", view === "watch" ? "" : view);
  }

  dispose(): void {
    this.#stopped = true;
    for (const model of this.#models.values()) model.dispose?.();
    if (!this.parent) this.host.pool.close();
  }
}
