// What a playground shows: its state, and the panels and controls that are on offer. `Lab` adds the actions.
// Every getter reads a signal, so a component that uses one is drawn again when it changes.
import { signal } from "@preact/signals";
import type { Form, Keys, Question } from "../../build/bindings.js";
import type { Engine } from "../engine/instance.js";
import type { Host } from "./host.js";
import { identity, listOf } from "./keys.js";
import { type State, viewOf } from "./state.js";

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

/** An exercise hides the first parts until it has been tried, and the second parts always. */
const SPOILERS = ["chart", "story", "diagram", "verdict", "play", "timeline", "views"];
const CHEATS = ["settings", "adversary"];
/** The parts that show more than one node can know. */
const GLOBAL = ["chart", "diagram", "verdict", "adversary"];

export class Shown {
  /** The exercise has been tried. */
  readonly revealed = signal(false);
  /** The kinds of change that a question allows here. It is `undefined` where all are allowed. */
  allowed: readonly string[] | undefined;

  // The state is in three signals, so that a step or a key press draws little again.
  protected scenario = signal<{ keys: Keys; form: Form; question: Question | undefined } | undefined>(
    undefined,
  );
  protected placeKeys = signal<Keys>({});
  protected rest = signal<Omit<State, "keys">>({ supplied: {}, aside: {}, note: "" });
  #panels: string[];

  constructor(
    readonly engine: Engine,
    readonly host: Host,
  ) {
    this.#panels = engine.parts().panels;
  }

  /** False until a scenario has been opened. Until then, `form` must not be used. */
  get isOpen(): boolean {
    return this.scenario.value !== undefined;
  }

  /** The scenario, without the reader's place in it. */
  get keys(): Keys {
    return this.scenario.value?.keys ?? {};
  }

  /** The reader's place: `step`, `tab`, `camera`, `layers`, `done` and `draft`. */
  get place(): Keys {
    return this.placeKeys.value;
  }

  /** The whole scenario, as a link has it. */
  get here(): Keys {
    return { ...this.keys, ...this.place };
  }

  get state(): State {
    return { ...this.rest.value, keys: this.here };
  }

  /** The user's own scenario. It is the one on show, unless that is a found run. */
  get ownKeys(): Keys {
    const { origin } = this.rest.value;
    return origin?.kind === "found" ? origin.state.keys : this.keys;
  }

  /** What to notice in a ready scenario. */
  get note(): string {
    return this.rest.value.note;
  }

  /** The view that opened this run, if one did. */
  get finder(): string | undefined {
    const { origin } = this.rest.value;
    return origin && viewOf(origin.state);
  }

  /** Whether a counterexample or a trial is shown in place of the user's scenario. */
  get showsFound(): boolean {
    return this.rest.value.origin?.kind === "found";
  }

  get form(): Form {
    return this.scenario.value?.form as Form;
  }

  get question(): Question | undefined {
    return this.scenario.value?.question;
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

  /** The keys that decide the run, and any others named, as one text that can be compared. */
  identity(others: readonly string[] = [], keys = this.keys): string {
    return identity(this.engine, keys, others);
  }

  list(key: string): string[] {
    return listOf(this.keys[key]);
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

  /** Whether to offer a control that makes this kind of change, as the `allow` key names it. */
  allows(change: string): boolean {
    return this.allowed?.includes(change) ?? true;
  }
}
