// A lesson's figure: a playground of its own, which does nothing until it is on screen.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Exploration, Keys } from "../../../build/bindings.js";
import { copyScenario } from "../../engine/arguments.js";
import { type Host, type Lab, only, type ViewModel } from "../../state/lab.js";
import { Stored } from "../../state/storage.js";
import { followVisibility } from "../../state/visibility.js";
import type { HustingsEvents } from "../../types.js";
import { Measuring } from "../measure/model.js";
import { Watching } from "../watch/model.js";
import { Checking } from "../write/checking.js";
import { Writing } from "../write/model.js";
import type { FigureBlock } from "./lesson.js";

/** What a figure shows unless its author chooses. */
const COMPACT = { panels: "network,story,verdict", controls: "play,timeline" };
const GOALS = ["safety", "liveness"] as const;
const SEARCH_BYTES = 256 << 20;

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
  readonly search = signal<"running" | Exploration | undefined>(undefined);
  /** The reader has changed the run. */
  readonly changed = computed(() => this.lab.isOpen && this.lab.identity() !== this.#original.value);
  /** Its height when it was last shown. The lesson then has the same length when the reader comes back. */
  height: number | undefined;
  /** The reader has left the lesson from here. */
  wasOpened = false;
  #original = signal("");
  /** What the reader has made of its program, which outlasts a reload. */
  #typed: Stored<string>;
  #element: HTMLElement | undefined;
  #searching: AbortController | undefined;

  constructor(
    private outer: Lab,
    readonly block: FigureBlock,
  ) {
    this.lab = outer.nested(this.#hear);
    this.#typed = new Stored(`figure:${block.name}:${block.program}`, outer.host.isPage, "sessionStorage");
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
    const [{ engine }, { variants, program, goal }] = [this.lab, this.block];
    if (goal && !GOALS.some((known) => known === goal))
      throw new Error(`goal: ${goal}: use ${GOALS.join(" or ")}.`);
    const keys = engine.read(variants[this.variant.value]?.link ?? "");
    return program ? engine.read({ ...keys, algorithm: "", program }) : keys;
  }

  #open(read: () => Keys): boolean {
    const { lab, block } = this;
    const controls = COMPACT.controls + (block.goal ? ",adversary" : "");
    return lab.open(() => lab.engine.read({ ...COMPACT, controls, ...read() }), {
      prefix: "This figure could not be opened. ",
      unrelated: true,
    });
  }

  /** Shows a variant from its start. Another look at the same run stays at the same step. */
  choose(variant: number): void {
    const { lab } = this;
    const step = variant !== this.variant.value && lab.place.step;
    this.stop();
    batch(() => {
      [this.variant.value, this.search.value] = [variant, undefined];
      this.#open(() => {
        const keys = this.#read();
        this.#original.value = lab.identity([], keys);
        return step && this.#original.value === lab.identity() ? { ...keys, step } : keys;
      });
    });
  }

  /** Keeps the figure running while `element` is on screen, until `aborted`. */
  show(element: HTMLElement, aborted: AbortSignal): void {
    const { lab } = this;
    followVisibility(lab, (this.#element = element), aborted);
    const stopFollowing = effect(() => {
      const visible = lab.visible.value;
      void [lab.keys, lab.dark, lab.revealed.value];
      untracked(() => lab.attempt(() => this.#follow(visible)));
    });
    const stopMarking = effect(() => {
      const isChecked = this.kind === "write" && lab.use(Checking).result.value?.verdict === "holds";
      const isMeasured = this.kind === "measure" && lab.use(Measuring).sweep.value?.state.value === "done";
      if (isChecked || isMeasured) untracked(() => this.#finish());
    });
    const stopKeeping = effect(() => {
      const text = this.kind === "write" && lab.isOpen && (lab.place.draft ?? lab.keys.program);
      if (text) this.#typed.write(text.trim() === this.block.program?.trim() ? undefined : text);
    });
    aborted.addEventListener("abort", () => {
      stopKeeping();
      stopFollowing();
      stopMarking();
      this.stop();
      lab.shown?.leave();
      [lab.shown, lab.visible.value, this.seen.value] = [undefined, false, false];
    });
  }

  #follow(visible: boolean): void {
    const { lab } = this;
    if (visible && !lab.isOpen && !lab.message.value) {
      const draft = this.#typed.read();
      this.choose(this.variant.value);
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
    const goal = GOALS.find((known) => known === this.block.goal);
    if (type === "exercise" && (detail as HustingsEvents["exercise"]).correct) this.#finish();
    if (type !== "verdict" || this.kind !== "watch" || this.lab.question) return;
    if (!goal || (detail as HustingsEvents["verdict"])[goal] === "violated") this.#finish();
  };

  #finish(): void {
    const [done, variant] = [this.done.peek(), this.variant.peek()];
    if (!done.includes(variant)) this.done.value = [...done, variant];
  }

  /** Tries every schedule, and plays the counterexample if there is one. */
  async explore(): Promise<void> {
    const { lab } = this;
    this.choose(this.variant.value);
    const { signal: aborted } = (this.#searching = new AbortController());
    const options = { maxBytes: String(SEARCH_BYTES) };
    this.search.value = "running";
    try {
      const found = await lab.host.pool.perform({ kind: "explore", scenario: lab.keys, options }, aborted);
      if (aborted.aborted) return;
      this.search.value = found;
      this.#finish();
      const { counterexample } = found;
      const look = only(lab.keys, (key) => key in COMPACT);
      if (
        counterexample &&
        this.#open(() => ({ ...lab.engine.read(copyScenario(counterexample)), ...look }))
      ) {
        lab.use(Watching).use((player) => player.jump((watch) => watch.seek("start")));
        lab.use(Watching).play(true);
      }
    } catch (error) {
      if (aborted.aborted) return;
      this.search.value = undefined;
      lab.fail(error);
    }
  }

  stop(): void {
    this.#searching?.abort();
    if (this.search.peek() === "running") this.search.value = undefined;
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
    outer.openFound(keys, "", everything);
    // An element is much shorter without its lesson, and may now be above the host page's window.
    if (!outer.host.isPage) requestAnimationFrame(() => frame?.scrollIntoView({ block: "nearest" }));
  }

  dispose(): void {
    this.stop();
    this.lab.dispose();
  }
}
