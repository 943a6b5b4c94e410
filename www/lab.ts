// The state that one playground's views share: a scenario, and the means to change it.
import type { Form, Keys } from "../build/bindings.js";
import type { Engine } from "./engine/instance.js";
import { isTrap } from "./engine/instance.js";
import type { Pool } from "./engine/pool.js";

/** A part of the page that follows the scenario. */
export interface View {
  element: HTMLElement;
  update(): void;
  dispose?(): void;
}

export interface Host {
  pool: Pool;
  /** The whole page, as opposed to an element in somebody else's. */
  isPage: boolean;
  changed(onlyStep: boolean): void;
  trapped(): void;
  say(text: string, kind?: "error" | "note"): void;
  emit(type: string, detail: unknown): void;
}

const COMPACT = ["network", "chart", "verdict", "play", "timeline"];
/** What an exercise keeps back until it has been tried, and throughout. */
const SPOILERS = ["chart", "story", "diagram", "verdict", "play", "timeline", "views"];
const CHEATS = ["settings", "adversary"];

export class Lab {
  keys!: Keys;
  form!: Form;
  dark = false;
  /** Off screen, or in a hidden tab. */
  resting = false;
  /** The exercise has been tried. */
  revealed = false;
  /** What to notice in a ready scenario. */
  note = "";
  /** The key that was last refused. */
  invalid = "";
  /** The network as it stands in Watch, as SVG. */
  picture: (() => string) | undefined;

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
    if (isTrap(error)) return this.host.trapped();
    if (error instanceof DOMException && error.name === "AbortError") return;
    this.invalid = (error as { key?: string }).key ?? "";
    this.host.say(prefix + (error instanceof Error ? error.message : String(error)), "error");
  }

  /** Replaces the scenario with what `read` gives. Says whether that worked. */
  open(read: () => Keys, prefix = "", note = ""): boolean {
    const opened = this.attempt(() => {
      const keys = read();
      this.engine.question(keys);
      return { keys, form: this.engine.form(keys) };
    }, prefix);
    if (!opened) return false;
    const before = this.keys && this.identity();
    Object.assign(this, opened, { invalid: "" });
    if (note || before !== this.identity()) this.note = note;
    this.host.say("");
    this.host.changed(false);
    return true;
  }

  /** Opens another run, shown as this one is. */
  visit(scenario: unknown, more: Keys = {}, note = ""): void {
    const look = Object.entries(this.keys).filter(([key]) => ["panels", "controls", "theme"].includes(key));
    this.open(
      () => this.engine.read({ ...this.engine.read(scenario), ...Object.fromEntries(look), ...more }),
      "",
      note,
    );
  }

  /** Changes one key, as from a form. A blank value removes it. */
  edit(key: string, value: string): boolean {
    let dropped: string[] = [];
    const done = this.open(() => {
      const [keys, lost] = this.engine.edit(this.keys, key, value);
      dropped = lost.filter((other) => other !== "topology");
      return keys;
    });
    if (done && dropped.length > 0)
      this.host.say(`Reset, as they no longer apply: ${dropped.join(", ")}.`, "note");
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
