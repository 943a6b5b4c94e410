// <hustings-lab>: takes its scenario from its attributes or, with `page`, from the address.
import type { Keys } from "../build/bindings.js";
import style from "../build/style.js";
import { fill, h, throttled } from "./dom.js";
import { Slot } from "./engine/module.js";
import { Pool } from "./engine/pool.js";
import { Lab } from "./lab.js";
import { Shell } from "./shell.js";

const TRAPPED =
  "The engine stopped, most likely for lack of memory, and has been restarted. Your scenario is intact.";
const TRAPPED_AGAIN = "The engine stopped twice on this scenario, most likely for lack of memory.";
/** Milliseconds within which a second trap is blamed on the scenario itself. */
const RELAPSE = 15_000;
/** Attributes that are the host page's own business. */
const FOREIGN = /^(style|class|id|hidden|title|lang|dir|role|slot|tabindex|inert|data-.*|aria-.*)$/;
const UNOPENED = "This scenario could not be opened. ";

/** All elements share one instance, so all start again when it traps. */
const shared = new Slot();
const connected = new Set<HustingsLab>();
let sheet: CSSStyleSheet | undefined;

export class HustingsLab extends HTMLElement {
  #root = this.attachShadow({ mode: "open" });
  #lab: Lab | undefined;
  #shell: Shell | undefined;
  #life: AbortController | undefined;
  /** The scenario, kept while the element is out of the page. */
  #kept: Keys | undefined;
  /** The attributes or address that were last read or written. */
  #source: string | undefined;
  #lastTrap = -Infinity;
  #writeAddress = throttled(400, () => this.#publish());

  /** The scenario on show, with its step. Setting it opens another. */
  get scenario(): object | undefined {
    return this.#lab?.keys && this.#lab.engine.toJson(this.#lab.keys);
  }

  set scenario(scenario: unknown) {
    const lab = this.#lab;
    if (lab) this.#openFromOutside(() => lab.engine.read(scenario));
    else this.#kept = scenario as Keys;
  }

  play(): void {
    this.#shell?.play(true);
  }

  pause(): void {
    this.#shell?.play(false);
  }

  connectedCallback(): void {
    // A host's script may have set the property before this one defined the element.
    if (Object.hasOwn(this, "scenario")) {
      const early = this.scenario;
      Reflect.deleteProperty(this, "scenario");
      this.scenario = early;
    }
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(style);
    this.#root.adoptedStyleSheets = [sheet];
    connected.add(this);
    void this.#start();
  }

  disconnectedCallback(): void {
    connected.delete(this);
    this.#stop();
  }

  #stop(): void {
    this.#life?.abort();
    this.#writeAddress.cancel();
    this.#kept = this.#lab?.keys ?? this.#kept;
    this.#shell?.dispose();
    this.#lab?.host.pool.close();
    this.#lab = this.#shell = undefined;
  }

  async #start(trapped = false): Promise<void> {
    const { signal } = (this.#life = new AbortController());
    const instance = await shared.get().catch((error: Error) => {
      const text = `Hustings cannot start here, since WebAssembly is unavailable or not allowed: ${error.message}`;
      fill(this.#root as unknown as Element, h("p", { role: "alert" }, text));
    });
    if (!instance || signal.aborted) return;
    const isPage = this.hasAttribute("page");
    const lab = new Lab(instance.engine, {
      pool: new Pool(),
      isPage,
      changed: (onlyStep) => lab.attempt(() => this.#changed(onlyStep)),
      visited: () => shell.element.scrollTo(0, 0),
      trapped: () => signal.aborted || this.#restartAll(),
      say: (text, kind) => {
        shell.say(text, kind);
        if (kind === "error") this.#emit("error", { message: text });
      },
      emit: (type, detail) => this.#emit(type, detail),
    });
    const shell = new Shell(lab);
    [this.#lab, this.#shell] = [lab, shell];
    this.#root.replaceChildren(shell.element);
    this.#observe(lab, shell, signal);

    const kept = this.#kept;
    // A scenario that traps as soon as it is shown must not be shown again and again.
    if (trapped && performance.now() - this.#lastTrap < RELAPSE) return lab.host.say(TRAPPED_AGAIN, "error");
    if (trapped) this.#lastTrap = performance.now();
    if (kept && (this.#source ??= this.#currentSource()) === this.#currentSource()) {
      lab.open(() => lab.engine.read(kept), UNOPENED);
    } else {
      this.#source = undefined;
      this.#readSource();
    }
    if (trapped) lab.host.say(TRAPPED, "error");
  }

  #restartAll(): void {
    shared.discard();
    for (const element of connected) {
      element.#stop();
      void element.#start(element === this);
    }
  }

  #observe(lab: Lab, shell: Shell, signal: AbortSignal): void {
    let onScreen = true;
    const rest = (): void => {
      lab.resting = !onScreen || document.hidden;
      lab.attempt(() => shell.update());
    };
    const sight = new IntersectionObserver((entries) => {
      onScreen = entries.at(-1)?.isIntersecting ?? true;
      rest();
    });
    const attributes = new MutationObserver((changes) => {
      const names = changes.map((change) => change.attributeName ?? "").filter((name) => !FOREIGN.test(name));
      if (names.join() !== "theme" || lab.host.isPage || !lab.keys) return this.#readSource();
      // A host that switches its theme should not cost readers their work.
      this.#source = this.#currentSource();
      lab.edit("theme", this.getAttribute("theme") ?? "");
    });
    sight.observe(this);
    attributes.observe(this, { attributes: true });
    signal.addEventListener("abort", () => [sight, attributes].forEach((observer) => observer.disconnect()));
    document.addEventListener("visibilitychange", rest, { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", rest, { signal });
    if (!lab.host.isPage) return;
    addEventListener("hashchange", () => this.#readSource(), { signal });
    // reveal.js says so when it leaves a slide.
    addEventListener("message", ({ data }) => data === "slide:stop" && this.pause(), { signal });
  }

  #currentSource(): string {
    if (this.hasAttribute("page")) {
      const query = /[?&](v|algorithm|labels|topology)=/i.test(location.search) ? location.search : "";
      return location.hash.length > 1 ? location.hash : query || (this.getAttribute("link") ?? "");
    }
    const own = [...this.attributes].filter(({ name }) => !FOREIGN.test(name));
    return JSON.stringify(Object.fromEntries(own.map(({ name, value }) => [name, value])));
  }

  #readSource(): void {
    const [lab, source] = [this.#lab, this.#currentSource()];
    if (!lab || source === this.#source) return;
    this.#source = source;
    this.#writeAddress.cancel();
    if (source === "" || source === "{}") return this.#shell?.openExample();
    this.#openFromOutside(() =>
      lab.host.isPage ? lab.engine.read(source) : lab.engine.readAttributes(JSON.parse(source)),
    );
  }

  #openFromOutside(read: () => Keys): void {
    const lab = this.#lab;
    if (!lab) return;
    const revealed = lab.revealed;
    lab.revealed = false;
    const prefix = lab.keys
      ? "That scenario could not be opened, so the previous one is still shown. "
      : UNOPENED;
    if (!lab.open(read, prefix)) lab.revealed = revealed;
  }

  #changed(onlyStep: boolean): void {
    if (!onlyStep) this.#writeAddress.cancel();
    if (this.#lab?.host.isPage) this.#writeAddress();
    if (onlyStep) return this.#shell?.stepped();
    this.#shell?.update();
    this.#emit("change", { scenario: this.scenario });
  }

  /** Keeps the scenario in the address, without adding to the history. */
  #publish(): void {
    const lab = this.#lab;
    // An address that has just been edited is about to be read.
    if (!lab?.keys || this.#currentSource() !== this.#source) return;
    let link = "#";
    try {
      link = lab.engine.toLink(lab.keys);
    } catch (error) {
      // A scenario that is too long for a link is still a good one.
      if (error instanceof WebAssembly.RuntimeError) lab.fail(error);
      else lab.host.say((error as Error).message, "note");
    }
    try {
      history.replaceState(null, "", location.href.split("#")[0] + link);
    } catch {
      // Some sandboxes have no address to keep.
    }
    this.#source = this.#currentSource();
  }

  #emit(type: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(`hustings-${type}`, { detail, bubbles: true, composed: true }));
    const framed = this.hasAttribute("page") && parent !== window;
    if (framed && ["verdict", "exercise"].includes(type))
      parent.postMessage({ type: `hustings-${type}`, detail }, "*");
  }
}
