// <hustings-lab>: takes its scenario from its attributes or, with `page`, from the address.
import type { Given, Keys } from "../build/bindings.js";
import style from "../build/style.js";
import { mount } from "./app.js";
import { copyScenario } from "./engine/arguments.js";
import type { Trap } from "./engine/instance.js";
import { Slot } from "./engine/module.js";
import { Pool } from "./engine/pool.js";
import { Address, clearAddress, linkInAddress } from "./state/address.js";
import { among } from "./state/keys.js";
import { type Host, Lab } from "./state/lab.js";
import { fresh, type State } from "./state/state.js";
import { clearStored } from "./state/storage.js";
import { followVisibility } from "./state/visibility.js";
import type { HustingsLabElement, Scenario, ScenarioOrLink } from "./types.js";
import { loadFonts } from "./ui/fonts.js";
import { Watching } from "./views/watch/model.js";

const RESTARTED = "The engine has been restarted, and your scenario is intact.";
const FORGOTTEN = "Your work has been removed from this browser.";
const TRAPPED_AGAIN = "The engine stopped twice on this scenario.";
/** A second trap within this many milliseconds is blamed on the scenario itself. */
const SECOND_TRAP = 15_000;
/** Attributes that belong to the host page, and are not scenario keys. */
const FOREIGN = /^(style|class|id|hidden|title|lang|dir|role|slot|tabindex|inert|data-.*|aria-.*)$/;

/** All elements share one instance of the engine, so all start again when it traps. */
const shared = new Slot();
const connected = new Set<HustingsLab>();
let sheet: CSSStyleSheet | undefined;

export class HustingsLab extends HTMLElement implements HustingsLabElement {
  #root = this.attachShadow({ mode: "open" });
  #lab: Lab | undefined;
  #life: AbortController | undefined;
  /** Gives the state to open at the next start, unless the attributes or the address change first. */
  #kept: { scenario: Given; state(lab: Lab): State; source?: string } | undefined;
  #lastTrap = -Infinity;

  get scenario(): Scenario | undefined {
    return this.#lab?.isOpen ? this.#lab.engine.toJson(this.#lab.here) : undefined;
  }

  set scenario(given: ScenarioOrLink | undefined) {
    // Copied now, since the engine may not have started. A refusal is shown when it has.
    let state: (lab: Lab) => State;
    let copy: Given = {};
    try {
      copy = copyScenario(given);
      state = ({ engine }) => fresh(engine, engine.read(copy));
    } catch (error) {
      state = () => {
        throw error;
      };
    }
    const lab = this.#lab;
    if (lab) open(lab, copy, () => state(lab));
    else this.#kept = { scenario: copy, state };
  }

  play(): void {
    this.#lab?.use(Watching).play(true);
  }

  pause(): void {
    this.#lab?.use(Watching).play(false);
  }

  connectedCallback(): void {
    // A host's script may have set the property before this script defined the element.
    if (Object.getOwnPropertyDescriptor(this, "scenario")) {
      const early = this.scenario;
      Reflect.deleteProperty(this, "scenario");
      this.scenario = early;
    }
    connected.add(this);
    void this.#start();
  }

  disconnectedCallback(): void {
    connected.delete(this);
    this.#stop();
  }

  #stop(): void {
    const state = this.#lab?.isOpen && this.#lab.state;
    if (state) this.#kept = { scenario: state.keys, state: () => state, source: this.#source() };
    this.#life?.abort();
    this.#lab?.dispose();
    this.#lab = undefined;
  }

  async #start(trapped?: Trap): Promise<void> {
    this.#life = new AbortController();
    const { signal } = this.#life;
    const starting = shared.get().catch((error: Error) => this.#cannotStart(error));
    const [instance] = await Promise.all([starting, loadFonts()]);
    if (!instance || signal.aborted) return;
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(style);
    }
    this.#root.adoptedStyleSheets = [sheet];

    const isPage = this.hasAttribute("page");
    const lab = new Lab(instance.engine, {
      pool: new Pool(),
      isPage,
      // Not at once, since the trap may be in the middle of drawing.
      trapped: (trap) => queueMicrotask(() => signal.aborted || this.#restartAll(trap)),
      forget: () => this.#forget(),
      emit: this.#emit,
    });
    this.#lab = lab;
    const address = isPage ? new Address(lab, () => this.#openSource(lab), signal) : undefined;
    followVisibility(lab, this, signal);
    this.#followAttributes(lab, signal);
    // reveal.js posts this when it leaves a slide.
    if (isPage) addEventListener("message", ({ data }) => data === "slide:stop" && this.pause(), { signal });
    mount(lab, this.#root, signal);

    // A scenario that traps as soon as it is shown must not be shown again and again.
    if (trapped && performance.now() - this.#lastTrap < SECOND_TRAP)
      return lab.say(`${TRAPPED_AGAIN} ${trapped.message}`, "error");
    if (trapped) this.#lastTrap = performance.now();
    const kept = this.#kept;
    if (kept && [undefined, this.#source()].includes(kept.source))
      open(lab, kept.scenario, () => kept.state(lab));
    else if (address) address.open();
    else this.#openSource(lab);
    if (trapped) lab.say(`${RESTARTED} ${trapped.message}`, "error");
  }

  #forget(): void {
    const isPage = this.hasAttribute("page");
    this.#stop();
    this.#kept = undefined;
    clearStored(isPage);
    if (isPage) clearAddress();
    void this.#start().then(() => this.#lab?.say(FORGOTTEN));
  }

  #cannotStart({ message }: Error): void {
    const notice = document.createElement("p");
    notice.setAttribute("role", "alert");
    notice.textContent = message;
    this.#root.replaceChildren(notice);
    this.#emit("error", { message });
  }

  #restartAll(trap: Trap): void {
    shared.discard();
    for (const element of connected) {
      element.#stop();
      void element.#start(element === this ? trap : undefined);
    }
  }

  #followAttributes(lab: Lab, signal: AbortSignal): void {
    let known = this.#source();
    const observer = new MutationObserver((changes) => {
      const names = changes
        .map((change) => change.attributeName ?? "program")
        .filter((name) => !FOREIGN.test(name));
      if (known === this.#source()) return;
      known = this.#source();
      if (lab.host.isPage) {
        if (names.includes("link") && !linkInAddress()) this.#openSource(lab);
      } else if (lab.isOpen && names.every((name) => name === "theme")) {
        // A host that switches its theme should not cost readers their work.
        lab.edit("theme", this.getAttribute("theme") ?? "");
      } else this.#openSource(lab);
    });
    observer.observe(this, { attributes: true, childList: true, characterData: true, subtree: true });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** The page's link, or the element's attributes, program and lesson as JSON. */
  #source(): string {
    if (this.hasAttribute("page")) return linkInAddress() || (this.getAttribute("link") ?? "");
    const own = [...this.attributes].filter(({ name }) => !FOREIGN.test(name));
    // The line of the opening tag is not the text's first line.
    const child = (type: string): string | undefined =>
      this.querySelector(`script[type='text/${type}' i]`)?.textContent?.replace(/^\s*\n|[ \t]+$/g, "");
    const program = child("python");
    const markdown = child("markdown");
    const keys = Object.fromEntries(own.map(({ name, value }) => [name, value]));
    return JSON.stringify({ ...keys, ...(program && { program }), ...(markdown && { markdown }) });
  }

  #openSource(lab: Lab): void {
    const source = this.#source();
    if (source === "" || source === "{}") return lab.openExample();
    const { engine, host } = lab;
    if (host.isPage) return open(lab, source, () => fresh(engine, engine.read(source)));
    const attributes: Keys = JSON.parse(source);
    const network = attributes.link ?? among(attributes, ["algorithm", "program", "topology"]);
    open(lab, network, () => fresh(engine, engine.readAttributes(attributes)));
  }

  #emit: Host["emit"] = (name, detail) => {
    const type = `hustings-${name}`;
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
    const framed = this.hasAttribute("page") && parent !== window;
    if (framed && (name === "verdict" || name === "exercise")) parent.postMessage({ type, detail }, "*");
  };
}

/** `make` reads `scenario`. */
function open(lab: Lab, scenario: Given, make: () => State): void {
  const prefix = lab.isOpen
    ? "That scenario could not be opened, so the previous one is still shown. "
    : "This scenario could not be opened. ";
  lab.whenReadable(scenario, () => lab.openState(make, prefix));
}
