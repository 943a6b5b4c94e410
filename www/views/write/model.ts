// Loads what is typed in Write, once the typing pauses.
import { computed, signal } from "@preact/signals";
import type { ExampleInfo, Programs } from "../../../build/bindings.js";
import { isCrash } from "../../engine/instance.js";
import type { Lab, ViewModel } from "../../state/lab.js";
import { loaded, withExampleSource, withPythonVersion, withSource } from "../../state/programs.js";
import { programOf } from "../../state/state.js";
import type { Refusal } from "../../types.js";
import type { Memory, Mistake } from "../../ui/editor/index.js";
import { Costing } from "../cost/model.js";
import { Watching } from "../watch/model.js";
import { Checking } from "./checking.js";
import { saveStubs } from "./stubs.js";

/** Milliseconds without typing, after which the text is loaded. */
const PAUSE = 600;
const EMPTY = "The program is empty. Type one, or choose one under Start from.";

export class Writing implements ViewModel {
  /** The user's program. It is `undefined` while the editor only shows one to start from. */
  readonly program = computed(() => programOf(this.lab.state));
  /** Whether the text is the program that the network runs. */
  readonly isRunning = computed(
    () => "program" in this.lab.keys && !this.lab.place.draft && this.program.value?.trim() !== "",
  );
  readonly memory: Memory = {};
  readonly programs: Programs;
  #refused = signal<{ program: string; mistake: Mistake } | undefined>(undefined);
  #timer: number | undefined;
  /** How Watch was stepping before Write was shown. */
  #earlierUnit: string | undefined;
  #life = new AbortController();
  #unsaved = false;
  #hasOfferedStubs = false;

  constructor(private lab: Lab) {
    this.programs = lab.engine.programs();
    // Inside another page there is no address that a reload would keep. A lesson's figure keeps its own text.
    const ask = (event: Event): void => void (this.#unsaved && event.preventDefault());
    if (!lab.parent && (!lab.host.isPage || parent !== window))
      addEventListener("beforeunload", ask, { signal: this.#life.signal });
  }

  /** The scenario's built-in algorithm in Python, if there is one. */
  get example(): ExampleInfo | undefined {
    return this.programs.examples.find(({ algorithm }) => algorithm === this.lab.ownKeys.algorithm);
  }

  get text(): string {
    return this.program.value ?? this.example?.source ?? this.programs.template;
  }

  /** Why the text cannot be loaded. It stays on show while the user types, until the next try. */
  get refusal(): Mistake | undefined {
    const refused = this.#refused.value;
    return refused && !this.isRunning.value && this.program.value !== undefined ? refused.mistake : undefined;
  }

  follow(): void {
    const { lab } = this;
    const watching = lab.use(Watching);
    // One event runs one handler, which is what a reader of the code can follow.
    if (this.#earlierUnit === undefined) {
      this.#earlierUnit = watching.stepUnit.value;
      watching.stepUnit.value = "event";
    }
    if (this.#refused.peek()?.program !== this.program.peek()) this.#refused.value = undefined;
    // The scenario has changed, so even a text that was refused may load now.
    if (!this.isRunning.peek()) this.#timer ??= setTimeout(() => this.#load());
    lab.use(Checking).follow();
    watching.follow();
  }

  type(text: string): void {
    this.#unsaved = true;
    this.lab.type(text);
    this.lab.use(Checking).task.reset();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load(), PAUSE);
  }

  saved(): void {
    const { lab } = this;
    this.#unsaved = false;
    if (lab.parent || this.#hasOfferedStubs) return;
    this.#hasOfferedStubs = true;
    const choices = [{ title: "Save the type stubs", choose: () => saveStubs(lab.engine) }];
    lab.say("Working in your own editor? Keep the type stubs beside your program.", "note", { choices });
  }

  /** Replaces the text with a file's. */
  open(text: string): void {
    this.lab.act((state) => withSource(this.lab.engine, state, text));
  }

  startBlank(): void {
    const { template } = this.programs;
    this.lab.act((state) => {
      const next = withSource(this.lab.engine, state, template);
      return { ...next, supplied: { ...next.supplied, program: template } };
    });
  }

  /** An example also brings its kind of network, unless it is the algorithm that is running. */
  startFrom({ algorithm, source }: ExampleInfo): void {
    const { engine } = this.lab;
    const isRunning = algorithm === this.lab.ownKeys.algorithm;
    this.lab.act((state) =>
      isRunning
        ? withPythonVersion(engine, state, source)
        : withExampleSource(engine, state, algorithm, source),
    );
  }

  /** Until the user has a program, the built-in algorithm is checked. */
  check(): void {
    // A failing run needs the place of the cost card.
    this.lab.use(Costing).isOpen.value = false;
    if (this.isReady()) void this.lab.use(Checking).start();
  }

  /** Loads what has just been typed, and says whether the network runs what the editor shows. */
  isReady(): boolean {
    if (this.program.value !== undefined && !this.isRunning.value) this.#load();
    return this.program.value === undefined || this.isRunning.value;
  }

  #load(): void {
    const { lab } = this;
    const program = this.program.peek();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (program === undefined || this.isRunning.peek()) return;
    if (program.trim() === "") {
      this.#refused.value = { program, mistake: { text: EMPTY } };
      return;
    }
    try {
      const next = loaded(lab.engine, lab.state);
      this.#refused.value = undefined;
      lab.amend(() => next);
    } catch (error) {
      if (isCrash(error)) return lab.fail(error);
      const { line, message } = error as Refusal;
      this.#refused.value = { program, mistake: { line, text: message } };
    }
  }

  picture(dark: boolean, panels: string[]): string | undefined {
    return this.lab.use(Watching).picture(dark, panels);
  }

  leave(): void {
    const watching = this.lab.use(Watching);
    watching.stepUnit.value = this.#earlierUnit ?? "tick";
    this.#earlierUnit = undefined;
    watching.leave();
    this.lab.use(Checking).task.stop();
    // The next view should have what has just been typed.
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load());
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#life.abort();
  }
}
