// The author's choices in Share, and the links and files that are made from them.
import { effect, signal } from "@preact/signals";
import type { Keys, Snippets, Watch } from "../../build/bindings.js";
import shell from "../../build/shell.js";
import { type Engine, isCrash, release } from "../engine/instance.js";
import { withValue } from "../state/edits.js";
import { only } from "../state/keys.js";
import type { Lab, Model } from "../state/lab.js";
import { PANEL_OF_TAB } from "../state/shown.js";
import { Watching } from "../views/watch/model.js";
import type { Kind } from "./answers/options.js";

/** The function that holds this whole script. */
declare const SCRIPT: () => void;

const scriptAddress = (document.currentScript as HTMLScriptElement | null)?.src;
const NAMES = ["panels", "controls", "theme", "exercise", "prompt"] as const;
type Choices = Record<(typeof NAMES)[number], string>;

export const ONLY_HERE =
  "These addresses work only on this computer. For other people, host the dist folder or send the offline page.";

/** One HTML file that opens on a scenario. */
export function offlinePage(engine: Engine, scenario: Keys): string {
  const link = engine.escaped(engine.toLink(scenario));
  // The script goes in first, since the link could hold the text that marks its place.
  return shell
    .replace("/* script */", () => `(${String(SCRIPT)})();`)
    .replace("-lab page", () => `-lab page link="${link}"`);
}

interface Checked {
  /** Whether the scenario would open. If it does but is too long for a link, there are no snippets. */
  opens: boolean;
  snippets?: Snippets;
  /** A warning about the exercise. */
  caveat?: string;
  refusal?: string;
}

export class Sharing implements Model {
  readonly dispose: () => void;
  /** Only what the author has changed. Everything else follows the scenario. */
  #changed = signal<Partial<Choices>>({});
  #changedOptions = signal<Keys>({});
  readonly kinds: Kind[];
  /** The playground's address. */
  readonly page: string;
  #script: string;

  constructor(private lab: Lab) {
    const here = location.href.split(/[?#]/)[0] ?? "";
    const beside = (name: string, base: string): string => base.replace(/[^/]*$/, name);
    this.kinds = lab.engine.exerciseKinds();
    this.page = lab.host.isPage || !scriptAddress ? here : beside("index.html", scriptAddress);
    this.#script = scriptAddress || beside("hustings.js", here);

    // A change to the scenario is a later choice than the one made here. A prompt goes with its scenario.
    let before = lab.keys;
    this.dispose = effect(() => {
      const { keys } = lab;
      const outdated = ([name, value]: [string, string]): boolean =>
        (name in keys || name === "prompt") &&
        keys[name] !== before[name] &&
        (keys[name] ?? "") !== value.trim();
      this.#changed.value = Object.fromEntries(
        Object.entries(this.#changed.peek()).filter((pair) => !outdated(pair)),
      );
      before = keys;
    });
  }

  get choices(): Choices {
    const { lab } = this;
    const { panels, controls } = lab.engine.parts();
    const wanted = lab.place.tab ? [...lab.compact, PANEL_OF_TAB[lab.place.tab]] : lab.compact;
    const compact = (parts: string[]): string => parts.filter((part) => wanted.includes(part)).join();
    return {
      panels: compact(panels),
      controls: compact(controls),
      theme: "",
      exercise: "",
      prompt: "",
      ...only(lab.keys, (key) => (NAMES as readonly string[]).includes(key)),
      ...this.#changed.value,
    };
  }

  choose(name: keyof Choices, value: string): void {
    this.#changed.value = { ...this.#changed.value, [name]: value };
    // A prompt takes work to write, so it also goes into the address, where a reload cannot lose it.
    if (name !== "prompt" || !this.check().opens) return;
    const { lab } = this;
    lab.act((state) => withValue(lab.engine, state, name, value), { revises: name, typing: name });
  }

  get kind(): Kind | undefined {
    return this.kinds.find(({ id }) => id === this.choices.exercise);
  }

  /** Those of the chosen kind of exercise. */
  get options(): Keys {
    const all = { ...this.lab.keys, ...this.#changedOptions.value };
    const isOption = ([key]: [string, string]): unknown =>
      this.kind?.options.some((option) => option.key === key);
    return Object.fromEntries(Object.entries(all).filter(isOption));
  }

  set(option: string, value: string): void {
    this.#changedOptions.value = { ...this.#changedOptions.value, [option]: value };
  }

  /** The author is making an exercise of a scenario that is not that exercise. */
  get #isSetting(): boolean {
    return ![this.lab.keys.exercise, ""].includes(this.choices.exercise);
  }

  snippets(scenario: Keys): Snippets {
    return this.lab.engine.snippets(scenario, this.page, this.#script);
  }

  get onlyHere(): boolean {
    return /^file:|^https?:\/\/(localhost|127\.0\.0\.1)[:/]/.test(this.page);
  }

  /** The scenario with the author's choices. Without `parts`, it opens the whole playground. */
  #scenario(parts: Partial<Choices> = {}): Keys {
    // These views do not show the reader's scenario, which may hold their homework.
    if (["learn", "help", "papers"].includes(this.lab.view)) {
      const keys = { ...this.lab.keys, theme: this.choices.theme, controls: parts.controls && "none" };
      return only(keys, (key) => ["view", "lesson", "markdown", "topic", "theme", "controls"].includes(key));
    }
    const { lab, choices } = this;
    // The author's own program would be the answer.
    const isSolved = this.#isSetting && choices.exercise === "program";
    const keys: Keys = {
      ...(isSolved ? lab.engine.asQuestion(lab.ownKeys, "program", false) : lab.here),
      ...(this.#isSetting && { draft: "" }),
      ...choices,
      ...this.options,
      panels: parts.panels ?? "",
      controls: parts.controls ?? "",
    };
    if (keys.exercise) Object.assign(keys, { step: "", view: "" });
    return only(keys, (key) => keys[key]?.trim() !== "");
  }

  check(): Checked {
    const { engine } = this.lab;
    const checked: Checked = { opens: false };
    try {
      const caveat = engine.question(this.#scenario())?.caveat;
      // "Already a solution" would mark a student's order for them.
      if (!this.lab.concealed) checked.caveat = caveat;
      checked.opens = true;
      const { link } = this.snippets(this.#scenario());
      checked.snippets = { ...this.snippets(this.#scenario(this.choices)), link };
    } catch (error) {
      if (isCrash(error)) this.lab.fail(error);
      checked.refusal = (error as Error).message;
    }
    return checked;
  }

  /** A file keeps the scenario's own panels and controls, so that saving and opening it changes nothing. */
  file(): string {
    return this.lab.engine.toFile(this.#scenario(this.lab.keys));
  }

  offlinePage(): string {
    return offlinePage(this.lab.engine, this.#scenario());
  }

  get #hidesAnswer(): boolean {
    return this.lab.concealed || this.#isSetting;
  }

  /** Draws an exercise as its student first sees it, however far its author has played it. */
  #atStart(dark: boolean, draw: (watch: Watch) => string | undefined): string | undefined {
    const { lab } = this;
    const { yaw, pitch, layers } = lab.use(Watching).camera.value;
    const watch = new lab.engine.Watch(
      only(lab.keys, (key) => key === "positions" || lab.engine.shapesRun(key)),
    );
    try {
      watch.look(dark, 1, yaw / 360, pitch / 360, layers);
      return draw(watch);
    } finally {
      release(watch);
    }
  }

  tikz(): string {
    const { prompt } = this.choices;
    const text = this.#hidesAnswer
      ? this.#atStart(false, (watch) => watch.tikz(prompt))
      : this.lab.use(Watching).tikz(prompt);
    if (!text) throw new Error("There is nothing to draw. This run is too large to animate.");
    return text;
  }

  picture(): string {
    const { lab, choices } = this;
    const dark = lab.isDark(choices.theme || undefined);
    const panels = choices.panels.split(",").filter((panel) => !lab.hides(panel));
    const svg = this.#hidesAnswer
      ? this.#atStart(dark, (watch) => watch.svg(760, 640, ["network"]))
      : lab.shown?.picture?.(dark, panels);
    if (!svg) throw new Error("There is nothing to draw. Choose the network or the chart.");
    return svg;
  }
}
