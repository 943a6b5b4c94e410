// A lesson's figure: a playground of its own, which does nothing until it is on screen.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Exploration, Keys, Report } from "../../../build/bindings.js";
import { copyScenario } from "../../engine/arguments.js";
import { restoring } from "../../state/history.js";
import { only } from "../../state/keys.js";
import type { Host, Lab, ViewModel } from "../../state/lab.js";
import { programOf } from "../../state/state.js";
import { nameFor, Stored } from "../../state/storage.js";
import { Task } from "../../state/task.js";
import { followVisibility } from "../../state/visibility.js";
import type { HustingsEvents } from "../../types.js";
import { Measuring } from "../measure/model.js";
import { Watching } from "../watch/model.js";
import { Checking } from "../write/checking.js";
import { Writing } from "../write/model.js";
import type { FigureBlock } from "./lesson.js";

/** What a figure shows unless its author chooses. */
const COMPACT = { panels: "network,story,verdict", controls: "play,timeline" };
const SEARCH_BYTES = 256 << 20;

export interface Goal {
  /** What the reader is asked to do, and what they are told when they have done it. */
  task: string;
  praise: string;
  isMet(report: Report): boolean;
}

const GOALS: Record<string, Goal> = {
  safety: { task: "Break safety", praise: "You broke safety.", isMet: ({ safety }) => safety === "violated" },
  liveness: {
    task: "Break liveness",
    praise: "You broke liveness.",
    isMet: ({ liveness }) => liveness === "violated",
  },
  // Liveness also fails when there is a leader, but some node is never told.
  "no leader": {
    task: "Leave it with no leader",
    praise: "There is no leader: you broke liveness.",
    isMet: ({ liveness, leaders }) => liveness === "violated" && leaders.length === 0,
  },
};

/** What the reader has done in a figure. */
interface Progress {
  done?: number[];
  asked?: boolean;
  /** What they have made of its program. */
  program?: string;
}

export type Kind = "watch" | "write" | "measure" | "break";

export class LiveFigure {
  readonly lab: Lab;
  readonly variant = signal(0);
  /** The variants that the reader has played to the end, solved, searched or checked. */
  readonly done = signal<number[]>([]);
  /** The reader has asked for the explanation. */
  readonly asked = signal(false);
  /** Whether it has been on screen since its lesson was opened. */
  readonly seen = signal(false);
  readonly search: Task<Exploration>;
  /** The run on show meets the goal. */
  readonly meetsGoal = computed(() => this.lab.identity() === this.#metBy.value);
  /** The reader has changed the run. */
  readonly changed = computed(() => this.lab.isOpen && this.lab.identity() !== this.#original.value);
  /** Its height when it was last shown. The lesson then has the same length when the reader comes back. */
  height: number | undefined;
  /** The reader has left the lesson from here. */
  wasOpened = false;
  #original = signal("");
  /** The latest run that has met the goal. */
  #metBy = signal("");
  #stored: Stored<Progress>;
  #element: HTMLElement | undefined;
  /** The figure's and the playground's programs, when the figure was opened there. */
  #programsOnLeaving: (string | undefined)[] = [];

  constructor(
    private outer: Lab,
    readonly block: FigureBlock,
  ) {
    this.lab = outer.nested(this.#hear, true);
    this.lab.guard = (keys) => this.#checkAllowed(keys);
    this.search = new Task(this.lab);
    const name = nameFor(JSON.stringify([block.name, block.variants, block.program]));
    this.#stored = new Stored(`figure:${name}`, outer.host.isPage);
    const { done = [], asked = false } = this.#stored.read() ?? {};
    this.done.value = done;
    this.asked.value = asked;
  }

  get goal(): Goal | undefined {
    const { goal = "" } = this.block;
    return Object.hasOwn(GOALS, goal) ? GOALS[goal] : undefined;
  }

  #keep(changes: Progress): void {
    this.#stored.write({ ...this.#stored.read(), ...changes });
  }

  showExplanation(): void {
    this.asked.value = true;
    this.#keep({ asked: true });
  }

  /** With a goal, `allow` limits what the reader may do, as it does in a `break` exercise. */
  #checkAllowed(keys: Keys): void {
    const { engine } = this.lab;
    if (!this.goal || !keys.allow) return;
    const run = engine.toLink(only(keys, engine.shapesRun));
    engine.readAnswer({ ...this.#read(), exercise: "break" }, run);
  }

  /** It is known before the scenario is read, so that the figure can take its room. */
  get kind(): Kind {
    const link = this.block.variants[this.variant.value]?.link ?? "";
    return (/\bview=(write|measure|break)\b/i.exec(link)?.[1]?.toLowerCase() ?? "watch") as Kind;
  }

  get #model(): ViewModel {
    const Model = { watch: Watching, break: Watching, write: Writing, measure: Measuring }[this.kind];
    return this.lab.use<ViewModel>(Model);
  }

  /** The chosen variant, as its author wrote it. */
  #read(): Keys {
    const { engine } = this.lab;
    const { variants, program, goal } = this.block;
    if (goal && !this.goal) throw new Error(`goal: ${goal}: use safety, liveness or no leader.`);
    const keys = engine.read(variants[this.variant.value]?.link ?? "");
    return program ? engine.read({ ...keys, algorithm: "", program }) : keys;
  }

  #open(read: () => Keys): boolean {
    const { lab, block } = this;
    const controls = COMPACT.controls + (block.goal ? ",adversary" : "");
    return lab.openState(() => {
      const keys = lab.engine.read({ ...COMPACT, controls, ...read() });
      return { keys, supplied: keys, aside: {}, note: "" };
    }, "This figure could not be opened. ");
  }

  /** Shows a variant from its start. Another look at the same run stays at the same step. */
  choose(variant: number): void {
    const { lab } = this;
    const step = variant !== this.variant.value && lab.place.step;
    const read = (): Keys => {
      const keys = this.#read();
      this.#original.value = lab.identity([], keys);
      return step && this.#original.value === lab.identity() ? { ...keys, step } : keys;
    };
    const chosen = (): { variant: number; original: string } => ({
      variant: this.variant.peek(),
      original: this.#original.peek(),
    });
    const rechoose = (earlier: ReturnType<typeof chosen>): void => {
      this.search.reset();
      this.variant.value = earlier.variant;
      this.#original.value = earlier.original;
    };
    lab.history.together(() =>
      batch(() => {
        if (lab.isOpen) lab.history.record(restoring(chosen, rechoose));
        rechoose({ ...chosen(), variant });
        this.#open(read);
      }),
    );
  }

  /** Keeps the figure running while `element` is on screen, until `aborted`. */
  show(element: HTMLElement, aborted: AbortSignal): void {
    const { lab } = this;
    this.#element = element;
    if (this.wasOpened) this.#takeEditedProgram();
    followVisibility(lab, element, aborted);
    const stopFollowing = effect(() => {
      const visible = lab.visible.value;
      void [lab.keys, lab.dark, lab.revealed.value];
      untracked(() => lab.attempt(() => this.#follow(visible)));
    });
    const stopMarking = effect(() => {
      const isChecked = this.kind === "write" && lab.use(Checking).task.result.value?.verdict === "holds";
      const isMeasured = this.kind === "measure" && lab.use(Measuring).sweep.value?.state.value === "done";
      if (isChecked || isMeasured) untracked(() => this.#finish());
    });
    const stopKeeping = effect(() => {
      const text = this.kind === "write" && lab.isOpen && (lab.place.draft ?? lab.keys.program);
      if (text) this.#keep({ program: text.trim() === this.block.program?.trim() ? undefined : text });
    });
    aborted.addEventListener("abort", () => {
      stopKeeping();
      stopFollowing();
      stopMarking();
      this.stop();
      lab.shown?.leave();
      lab.shown = undefined;
      lab.visible.value = false;
      this.seen.value = false;
    });
  }

  /** What the reader has typed in the playground is the figure's program too. */
  #takeEditedProgram(): void {
    const { lab } = this;
    const program = programOf(this.outer.state);
    if (this.kind !== "write" || !lab.isOpen || !program || this.#programsOnLeaving.includes(program)) return;
    lab.history.unrecorded(() => lab.type(program));
  }

  #follow(visible: boolean): void {
    const { lab } = this;
    if (visible && !lab.isOpen && !lab.message.value) {
      const draft = this.#stored.read()?.program;
      lab.history.unrecorded(() => this.choose(this.variant.value));
      if (draft) lab.mark({ draft });
    }
    if (visible) this.seen.value = true;
    if (!lab.isOpen || !this.seen.value) return;
    if (lab.shown !== this.#model) lab.shown?.leave();
    (lab.shown = this.#model).follow();
    if (visible) return;
    // Playback waits by itself. An experiment or a search would go on.
    this.stop();
    if (this.kind === "measure") this.#model.leave();
  }

  #hear: Host["emit"] = (type, detail) => {
    if (type === "exercise" && (detail as HustingsEvents["exercise"]).correct) this.#finish();
    if (type !== "verdict" || this.kind !== "watch" || this.lab.question) return;
    if (this.goal?.isMet(detail as Report) === false) return;
    this.#metBy.value = this.lab.identity();
    this.#finish();
  };

  #finish(): void {
    const done = this.done.peek();
    const variant = this.variant.peek();
    if (done.includes(variant)) return;
    this.done.value = [...done, variant];
    this.#keep({ done: this.done.peek() });
  }

  /** Tries every schedule, and plays the counterexample if there is one. */
  async explore(): Promise<void> {
    const { lab } = this;
    if (this.changed.value) this.choose(this.variant.value);
    const request = {
      kind: "explore",
      scenario: lab.keys,
      options: { maxBytes: String(SEARCH_BYTES) },
    } as const;
    const found = await this.search.run((aborted) => lab.host.pool.perform(request, aborted));
    if (!found) return;
    this.#finish();
    const { counterexample } = found;
    const look = only(lab.keys, (key) => key in COMPACT);
    if (!counterexample || !this.#open(() => ({ ...lab.engine.read(copyScenario(counterexample)), ...look })))
      return;
    lab.use(Watching).use((player) => player.jump((watch) => watch.seek("start")));
    lab.use(Watching).play(true);
  }

  stop(): void {
    this.search.stop();
  }

  /** Opens it in the whole playground as the reader has left it, or else one run from its chart. */
  openInPlayground(run?: Keys | string): void {
    const { lab, outer } = this;
    const keys = run ?? lab.attempt(() => (lab.isOpen && this.kind !== "break" ? lab.here : this.#read()));
    const { panels, controls } = lab.engine.parts();
    const everything = outer.host.isPage
      ? { panels: undefined, controls: undefined }
      : { panels: panels.join(), controls: controls.join() };
    if (!keys) return;
    const frame = this.#element?.closest(".lab");
    this.wasOpened = true;
    this.#programsOnLeaving = [programOf(lab.state), programOf(outer.state)];
    outer.openFound(keys, "", { ...everything, ...(this.goal && { allow: undefined }) });
    // An element is much shorter without its lesson, and may now be above the host page's window.
    if (!outer.host.isPage) requestAnimationFrame(() => frame?.scrollIntoView({ block: "nearest" }));
  }

  dispose(): void {
    this.stop();
    this.lab.dispose();
  }
}
