// The state that one playground's views share: a scenario, and the means to change it.
import type { Form, Keys } from "../build/bindings.js";
import type { Engine } from "./engine/instance.js";
import type { Pool } from "./engine/pool.js";

/** A part of the page that follows the scenario. */
export interface View {
  element: HTMLElement;
  update(): void;
  /** Another view is shown. One that has this is kept, and updated when it is shown again. */
  leave?(): void;
  dispose?(): void;
}

export interface Host {
  pool: Pool;
  /** The whole page, as opposed to an element in somebody else's. */
  isPage: boolean;
  changed(onlyStep: boolean): void;
  /** Another run has been opened, perhaps from far down the page. */
  visited(): void;
  trapped(): void;
  say(text: string, kind?: "error" | "note"): void;
  emit(type: string, detail: unknown): void;
}

export const COMPACT = ["network", "chart", "verdict", "play", "timeline"];
/** What an exercise keeps back until it has been tried, and throughout. */
const SPOILERS = ["chart", "story", "diagram", "verdict", "play", "timeline", "views"];
const CHEATS = ["settings", "adversary"];

/** Algorithms beside the first, in Watch. */
export const MOST_RIVALS = 3;
const UNDO_DEPTH = 50;

export class Lab {
  keys!: Keys;
  form!: Form;
  dark = false;
  /** Off screen, or in a hidden tab, or not yet known to be in sight. */
  resting = true;
  /** The exercise has been tried. */
  revealed = false;
  /** What to notice in a ready scenario. */
  note = "";
  /** The key that was last refused. */
  invalid = "";
  /** The network as it stands in Watch, as SVG. */
  picture: (() => string) | undefined;
  /** The run that Measure or Break last opened, and the scenario that it came from. */
  #excursion: { run: string; from: Keys } | undefined;
  /** Earlier scenarios, latest last. The address keeps no history. */
  #past: Keys[] = [];

  constructor(
    readonly engine: Engine,
    readonly host: Host,
  ) {}

  /** The keys that decide the run, and any others named, as one comparable text. */
  identity(...others: string[]): string {
    const entries = Object.entries(this.keys);
    return JSON.stringify(entries.filter(([key]) => others.includes(key) || this.engine.shapesRun(key)));
  }

  list(key: string): string[] {
    return (this.keys[key]?.split(",") ?? []).filter((item) => item !== "none");
  }

  /** Whether the author has chosen this panel or control. */
  chosen(part: string): boolean {
    const key = this.engine.parts()[0].includes(part) ? "panels" : "controls";
    return key in this.keys ? this.list(key).includes(part) : this.host.isPage || COMPACT.includes(part);
  }

  get concealed(): boolean {
    return "exercise" in this.keys && !this.revealed;
  }

  shows(part: string): boolean {
    const withheld = "exercise" in this.keys && CHEATS.includes(part);
    return this.chosen(part) && !withheld && !(this.concealed && SPOILERS.includes(part));
  }

  /** Does something that may be refused. If it is, says why, and all stays as it was. */
  attempt<T>(action: () => T, prefix = ""): T | undefined {
    try {
      return action();
    } catch (error) {
      this.fail(error, prefix);
      return undefined;
    }
  }

  fail(error: unknown, prefix = ""): void {
    // A job has an instance of its own, and its trap arrives as an ordinary error.
    if (error instanceof WebAssembly.RuntimeError) return this.host.trapped();
    if (error instanceof DOMException && error.name === "AbortError") return;
    this.invalid = (error as { key?: string }).key ?? "";
    this.host.say(prefix + (error instanceof Error ? error.message : String(error)), "error");
  }

  /** Replaces the scenario with what `read` gives. Says whether that worked. */
  open(read: () => Keys, prefix = "", note = "", remember = true): boolean {
    const opened = this.attempt(() => {
      const keys = read();
      this.engine.question(keys);
      return { keys, form: this.engine.form(keys) };
    }, prefix);
    if (!opened) return false;
    const [previous, before] = [this.keys, this.keys && this.identity()];
    Object.assign(this, opened, { invalid: "" });
    this.revealed &&= "exercise" in this.keys;
    const another = before !== this.identity();
    if (note || another) this.note = note;
    if (another && previous && remember) this.#past = [...this.#past.slice(1 - UNDO_DEPTH), previous];
    this.host.say("");
    this.host.changed(false);
    return true;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  undo(): void {
    const keys = this.#past.pop();
    if (keys) this.open(() => this.engine.read({ ...keys, theme: this.keys.theme }), "", "", false);
  }

  /** Opens another run, shown as this one is. */
  visit(scenario: unknown, more: Keys = {}, note = ""): void {
    const look = Object.entries(this.keys).filter(([key]) => ["panels", "controls", "theme"].includes(key));
    const read = (): Keys =>
      this.engine.read({ ...this.engine.read(scenario), ...Object.fromEntries(look), ...more });
    if (this.open(read, "", note)) this.host.visited();
  }

  /** Opens a run that this view has found, and remembers the way back. */
  watch(found: unknown, note = ""): void {
    const from = this.keys;
    this.visit(found, {}, note);
    this.#excursion = { run: this.identity(), from };
  }

  /** Switches views. The one that found this run is shown as it was left. */
  show(view: string): void {
    const { run, from } = this.#excursion ?? {};
    const back = from?.view === view && run === this.identity();
    if (back) this.open(() => this.engine.read({ ...from, theme: this.keys.theme }));
    else this.edit("view", view === "watch" ? "" : view);
  }

  /** Changes one key, as from a form. A blank value removes it. */
  edit(key: string, value: string): boolean {
    let dropped: string[] = [];
    const done = this.open(() => {
      const [keys, lost] = this.engine.edit(this.keys, key, value);
      // Only a listed graph is work that could be missed.
      dropped = lost.filter((other) => other !== "topology" || this.keys.topology?.startsWith("graph"));
      return keys;
    });
    if (done && dropped.length > 0)
      this.host.say(`Reset, as they no longer apply: ${dropped.join(", ")}. Undo brings them back.`, "note");
    return done;
  }

  /** Notes where playback stands. */
  stand(step: string): void {
    const { step: old = "start", ...rest } = this.keys;
    if (old === step) return;
    this.keys = step === "start" ? rest : { ...rest, step };
    this.host.changed(true);
  }
}
