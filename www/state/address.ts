// Keeps the whole page's scenario in its address, and makes each change of view a step of the Back button.
import { effect, untracked } from "@preact/signals";
import { isCrash } from "../engine/instance.js";
import { among } from "./keys.js";
import type { Lab } from "./lab.js";
import { traversed } from "./moves.js";
import { type State, unlessRefused } from "./state.js";
import { throttled } from "./throttle.js";

/** Milliseconds between writes. Safari refuses more than 100 in 10 seconds; older versions allow fewer. */
const GAP = 400;

/** What the browser keeps beside the address, through a reload and for Back and Forward. */
interface Entry {
  id: number;
  link: string;
  /** Entries have the same one until the user opens another link. */
  visit: number;
  /** Its keys say only which view it is. The link has the rest. */
  state: State;
}

/** The link in the address: its part from "#", or else its query. `?v=20270101` alone is not a link. */
export function linkInAddress(): string {
  if (location.hash.length > 1) return location.hash;
  return /[?&](algorithm|labels|topology|program)=|[?&]v=1&/i.test(location.search) ? location.search : "";
}

/** Leaves no scenario in the address. */
export function clearAddress(): void {
  try {
    history.replaceState(null, "", location.href.split(/[?#]/)[0]);
  } catch {
    // Some sandboxes have no address to keep.
  }
}

function currentEntry(): Entry | undefined {
  const entry = history.state as Entry | null;
  return entry?.link === (location.hash || "#") ? entry : undefined;
}

/** States that differ in this are different steps of Back. */
function placeOf({ keys, origin }: State): string {
  return JSON.stringify([keys.view, keys.lesson, keys.topic, origin?.opened]);
}

export class Address {
  /** The link and the entry that were last read or written. */
  #known = linkInAddress();
  #id = currentEntry()?.id;
  #visit = currentEntry()?.visit ?? Math.random();
  /** The latest state of each earlier visit. */
  #visits = new Map<number, State>();
  /** The place of the entry that the browser is at. It is `undefined` until that entry has been written. */
  #place: string | undefined;
  /** The latest state that belongs to that entry, if it has not been written yet. */
  #unwritten: State | undefined;
  #writeSoon = throttled(GAP, () => this.#flush());

  /** Calls `openLink` when the user has changed the address. */
  constructor(
    private lab: Lab,
    private openLink: () => void,
    signal: AbortSignal,
  ) {
    for (const type of ["popstate", "hashchange"]) addEventListener(type, () => this.#read(), { signal });
    addEventListener("pagehide", () => this.#flush(), { signal });
    // An action may pass through several states, and only the last is a step.
    const stop = effect(() => {
      if (lab.isOpen && lab.state) queueMicrotask(() => signal.aborted || untracked(() => this.#follow()));
    });
    signal.addEventListener("abort", () => {
      stop();
      this.#writeSoon.cancel();
    });
  }

  /** Opens the address. After a reload, that is the state which the page had. */
  open(): void {
    const { lab } = this;
    lab.whenReadable(linkInAddress(), () => {
      const stored = this.#stored();
      if (stored) lab.openState(() => stored);
      else this.openLink();
    });
  }

  /** The state that the entry had when the page was last at it. */
  #stored(): State | undefined {
    const entry = currentEntry();
    if (!entry || entry.link === "#") return undefined;
    return unlessRefused(() => ({ ...entry.state, keys: this.lab.engine.read(entry.link) }));
  }

  #read(): void {
    const { lab } = this;
    const entry = currentEntry();
    if (linkInAddress() === this.#known && (!entry || entry.id === this.#id)) return;
    this.#known = linkInAddress();
    this.#id = entry?.id;
    this.#place = undefined;
    this.#unwritten = undefined;
    this.#writeSoon.cancel();

    const visit = entry?.visit ?? Math.random();
    const stored = this.#stored() ?? entry?.state;
    const isSameVisit = visit === this.#visit && lab.isOpen;
    const latest = this.#visits.get(visit);
    if (lab.isOpen) this.#visits.set(this.#visit, lab.state);
    this.#visit = visit;
    if (stored && isSameVisit) lab.act((state) => traversed(lab.engine, state, stored));
    else if (stored && latest) lab.openState(() => traversed(lab.engine, latest, stored));
    else this.open();
  }

  #follow(): void {
    const { state } = this.lab;
    const place = placeOf(state);
    // A frame leaves its host's history alone.
    if (this.#place !== undefined && place !== this.#place && parent === window) {
      this.#flush();
      this.#id = undefined;
      this.#write(state, "pushState");
    } else {
      this.#unwritten = state;
      this.#writeSoon();
    }
    this.#place = place;
  }

  #flush(): void {
    if (this.#unwritten) this.#write(this.#unwritten, "replaceState");
    this.#unwritten = undefined;
  }

  #write(state: State, method: "pushState" | "replaceState"): void {
    // An address that has just been edited is about to be read.
    if (linkInAddress() !== this.#known) return;
    const link = this.#link(state);
    if (link === undefined) return;
    this.#id ??= Math.random();
    const keys = among(state.keys, ["view", "lesson", "topic"]);
    const entry: Entry = { id: this.#id, link, visit: this.#visit, state: { ...state, keys } };
    try {
      history[method](entry, "", location.href.split("#")[0] + link);
    } catch {
      // Some sandboxes have no address to keep.
    }
    this.#known = linkInAddress();
  }

  #link({ keys }: State): string | undefined {
    const { lab } = this;
    return lab.attempt(() => {
      try {
        return lab.engine.toLink(keys);
      } catch (error) {
        if (isCrash(error)) throw error;
        // A scenario that is too long for a link is still a good one.
        if (!lab.message.value) lab.say((error as Error).message);
        return "#";
      }
    });
  }
}
