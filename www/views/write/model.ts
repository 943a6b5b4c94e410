// Keeps the editor's text and the scenario in step. Text that has not been loaded is the scenario's
// `draft`, so that the address has it too. Once it loads, it becomes the `program`.
import { signal } from "@preact/signals";
import type { ExampleInfo, Keys, Programs } from "../../../build/bindings.js";
import type { Lab, ViewModel } from "../../state/lab.js";
import type { Refusal } from "../../types.js";
import type { Memory, Mistake } from "../../ui/editor/index.js";
import { Watching } from "../watch/model.js";
import { Checking } from "./checking.js";

/** Milliseconds without typing, after which the text is loaded. */
const PAUSE = 600;
const EMPTY = "The program is empty. Type one, or choose one under Start from.";

export class Writing implements ViewModel {
  readonly text = signal("");
  /** Why the text cannot be loaded. */
  readonly refusal = signal<Mistake | undefined>(undefined);
  /** Whether the text is the program that the network runs. */
  readonly isRunning = signal(false);
  readonly memory: Memory = {};
  readonly programs: Programs;
  /** The scenario's own text, when it was last read or written here. */
  #known: string | undefined;
  #changing = false;
  #timer: number | undefined;
  /** How Watch was stepping before Write was shown. */
  #earlierUnit: string | undefined;
  #life = new AbortController();
  #unsaved = false;

  constructor(private lab: Lab) {
    this.programs = lab.engine.programs();
    // Inside another page there is no address that a reload would keep.
    const ask = (event: Event): void => void (this.#unsaved && event.preventDefault());
    if (!lab.host.isPage || parent !== window)
      addEventListener("beforeunload", ask, { signal: this.#life.signal });
  }

  /** The scenario's built-in algorithm in Python, if there is one. */
  get example(): ExampleInfo | undefined {
    return this.programs.examples.find(({ algorithm }) => algorithm === this.lab.keys.algorithm);
  }

  get #source(): string {
    return this.lab.place.draft ?? this.lab.keys.program ?? this.example?.source ?? this.programs.template;
  }

  follow(): void {
    const [{ lab }, watching] = [this, this.lab.use(Watching)];
    // One event runs one handler, which is what a reader of the code can follow.
    if (this.#earlierUnit === undefined)
      [this.#earlierUnit, watching.stepUnit.value] = [watching.stepUnit.value, "event"];
    if (!this.#changing) {
      if (this.#source !== this.#known) {
        [this.text.value, this.refusal.value] = [(this.#known = this.#source), undefined];
        this.#cancelLoad();
      }
      if (lab.place.draft) this.#timer ??= setTimeout(() => this.#load(false));
      this.isRunning.value = "program" in lab.keys && !lab.place.draft && this.text.value.trim() !== "";
    }
    lab.use(Checking).follow();
    watching.follow();
  }

  type(text: string): void {
    [this.text.value, this.isRunning.value, this.#unsaved] = [text, false, true];
    this.lab.mark({ draft: text.trim() && text });
    this.#known = this.#source;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load(true), PAUSE);
  }

  saved(): void {
    this.#unsaved = false;
  }

  /** Replaces the text. An example also brings its kind of network. */
  start(source: string, algorithm?: string): void {
    // The browser's Back button then brings the old text back, even after a reload.
    if (this.lab.keys.program || this.lab.place.draft) this.lab.host.remember();
    this.text.value = source;
    this.#load(false, algorithm);
  }

  check(): void {
    if (!this.isRunning.value) this.#load(true);
    if (this.isRunning.value) void this.lab.use(Checking).start();
  }

  #cancelLoad(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #load(typed: boolean, algorithm?: string): void {
    const [{ lab }, text] = [this, this.text.value];
    this.#cancelLoad();
    const loaded = lab.attempt(() => this.#withProgram(text, typed, algorithm));
    if (!loaded) return;
    if ("keys" in loaded) {
      // Undo must lead to the program before this one, and not to a draft of this one.
      if (typed || lab.place.draft === text) lab.mark({ draft: undefined });
      this.#changing = true;
      this.isRunning.value = lab.open(() => loaded.keys);
      this.#changing = false;
      const lost = loaded.dropped.join(", ");
      if (lost) lab.say(`These do not apply to the program, and were reset: ${lost}. Undo brings them back.`);
    } else this.isRunning.value = false;
    this.refusal.value = "keys" in loaded ? undefined : loaded;
    lab.mark({ draft: this.isRunning.value ? undefined : text.trim() && text });
    this.#known = this.#source;
  }

  #withProgram(
    source: string,
    typed: boolean,
    algorithm?: string,
  ): { keys: Keys; dropped: string[] } | Mistake {
    const [{ engine }, { draft: _, ...here }] = [this.lab, this.lab.here];
    if (source.trim() === "") return { text: EMPTY };
    // The step and the schedule stay, so that a `print` can be added to a failing run.
    const inSameRun = (): { keys: Keys; dropped: string[] } => ({
      keys: engine.read({ ...here, program: source }),
      dropped: [],
    });
    const afresh = (): { keys: Keys; dropped: string[] } => {
      const base = algorithm ? engine.edit(here, "algorithm", algorithm).keys : here;
      const { keys, dropped } = engine.edit(base, "program", source);
      return { keys, dropped: dropped.filter((key) => key !== "schedule" && key !== "coins") };
    };
    let refusal: Partial<Refusal> = {};
    for (const read of typed && here.program ? [inSameRun, afresh] : [afresh]) {
      try {
        return read();
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) throw error;
        if ((refusal = error as Refusal).key === "program") break;
      }
    }
    return { line: refusal.line, text: refusal.message ?? "" };
  }

  picture(dark: boolean, panels: string[]): string | undefined {
    return this.lab.use(Watching).picture(dark, panels);
  }

  leave(): void {
    const watching = this.lab.use(Watching);
    [watching.stepUnit.value, this.#earlierUnit] = [this.#earlierUnit ?? "tick", undefined];
    watching.leave();
    this.lab.use(Checking).stop();
    // The next view should have what has just been typed.
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.#source === this.#known ? this.#load(true) : this.#cancelLoad()));
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#life.abort();
  }
}
