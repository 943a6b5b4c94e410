// Keeps the whole page's scenario in its address.
import { effect, untracked } from "@preact/signals";
import type { Lab } from "./lab.js";
import { throttled } from "./throttle.js";

/** Milliseconds between writes. Safari refuses more than 100 in 10 seconds; older versions allow fewer. */
const GAP = 400;

/** The link in the address: its part from "#", or else its query. `?v=20270101` alone is not a link. */
export function linkInAddress(): string {
  if (location.hash.length > 1) return location.hash;
  return /[?&](algorithm|labels|topology|program)=|[?&]v=1&/i.test(location.search) ? location.search : "";
}

export class Address {
  /** The link that was last read or written. */
  #known = linkInAddress();
  #newEntry = false;
  #writeSoon = throttled(GAP, () => this.#write());

  /** Calls `edited` when the user or the browser's Back button changes the address. */
  constructor(
    private lab: Lab,
    edited: () => void,
    signal: AbortSignal,
  ) {
    const read = (): void => {
      if (linkInAddress() === this.#known) return;
      this.#known = linkInAddress();
      this.#writeSoon.cancel();
      edited();
    };
    addEventListener("hashchange", read, { signal });
    const stop = effect(() => {
      if (lab.isOpen && lab.place) untracked(this.#writeSoon);
    });
    signal.addEventListener("abort", () => {
      stop();
      this.#writeSoon.cancel();
    });
  }

  /** Gives the next scenario an entry of its own in the history. A frame leaves its host's history alone. */
  remember(): void {
    if (parent !== window) return;
    this.#write();
    this.#writeSoon.cancel();
    this.#newEntry = true;
  }

  #write(): void {
    // An address that has just been edited is about to be read.
    if (linkInAddress() !== this.#known) return;
    const link = this.#link();
    if (link === undefined || link === (location.hash || "#")) return;
    try {
      history[this.#newEntry ? "pushState" : "replaceState"](null, "", location.href.split("#")[0] + link);
      this.#newEntry = false;
    } catch {
      // Some sandboxes have no address to keep.
    }
    this.#known = linkInAddress();
  }

  #link(): string | undefined {
    const { lab } = this;
    return lab.attempt(() => {
      try {
        return lab.engine.toLink(lab.here);
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) throw error;
        // A scenario that is too long for a link is still a good one.
        if (!lab.message.value) lab.say((error as Error).message);
        return "#";
      }
    });
  }
}
