// The author's choices in Share, and the links and files that are made from them.
import { effect, signal } from "@preact/signals";
import type { Keys, Snippets } from "../../build/bindings.js";
import shell from "../../build/shell.js";
import { type Lab, type Model, only, PANEL_OF_TAB } from "../state/lab.js";
import { Watching } from "../views/watch/model.js";

/** The function that holds this whole script. */
declare const SCRIPT: () => void;

const scriptAddress = (document.currentScript as HTMLScriptElement | null)?.src;
const NAMES = ["panels", "controls", "theme", "exercise", "prompt"] as const;
type Choices = Record<(typeof NAMES)[number], string>;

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
  #page: string;
  #script: string;

  constructor(private lab: Lab) {
    const here = location.href.split(/[?#]/)[0] ?? "";
    const beside = (name: string, base: string): string => base.replace(/[^/]*$/, name);
    this.#page = lab.host.isPage || !scriptAddress ? here : beside("index.html", scriptAddress);
    this.#script = scriptAddress || beside("hustings.js", here);

    // A new value in the scenario is a later choice than the one made here.
    let before = lab.keys;
    this.dispose = effect(() => {
      const { keys } = lab;
      const outdated = ([name, value]: [string, string]): boolean =>
        name in keys && keys[name] !== before[name] && keys[name] !== value.trim();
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
    if (name === "prompt" && this.check().opens) this.lab.change({ prompt: value.trim() || undefined });
  }

  get onlyHere(): boolean {
    return /^file:|^https?:\/\/(localhost|127\.0\.0\.1)[:/]/.test(this.#page);
  }

  /** The scenario with the author's choices. Without `parts`, it opens the whole playground. */
  #scenario(parts: Partial<Choices> = {}): Keys {
    // A lesson has its own scenarios, and the reader's may hold their homework.
    if (this.lab.view === "learn") {
      const keys = { ...this.lab.keys, theme: this.choices.theme, controls: parts.controls && "none" };
      return only(keys, (key) => ["view", "lesson", "markdown", "theme", "controls"].includes(key));
    }
    const keys: Keys = {
      ...this.lab.here,
      ...this.choices,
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
      checked.caveat = engine.question(this.#scenario())?.caveat;
      checked.opens = true;
      const { link } = engine.snippets(this.#scenario(), this.#page, this.#script);
      checked.snippets = { ...engine.snippets(this.#scenario(this.choices), this.#page, this.#script), link };
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) this.lab.fail(error);
      checked.refusal = (error as Error).message;
    }
    return checked;
  }

  /** A file keeps the scenario's own panels and controls, so that saving and opening it changes nothing. */
  file(): string {
    return this.lab.engine.toFile(this.#scenario(this.lab.keys));
  }

  offlinePage(): string {
    const { engine } = this.lab;
    const link = engine.escaped(engine.toLink(this.#scenario()));
    // The script goes in first, since the link could hold the text that marks its place.
    return shell
      .replace("/* script */", () => `(${String(SCRIPT)})();`)
      .replace("-lab page", () => `-lab page link="${link}"`);
  }

  tikz(): string {
    const text = this.lab.use(Watching).tikz(this.choices.prompt);
    if (!text) throw new Error("There is nothing to draw. Open Watch, with a network that it can animate.");
    return text;
  }

  picture(): string {
    const { lab, choices } = this;
    const panels = choices.panels.split(",").filter((panel) => !lab.hides(panel));
    const svg = lab.shown?.picture?.(lab.isDark(choices.theme || undefined), panels);
    if (!svg)
      throw new Error(
        "There is nothing to draw. Open Watch or Measure, and choose the network or the chart.",
      );
    return svg;
  }
}
