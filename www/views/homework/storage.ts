// Keeps work through a reload. A sandboxed frame has no storage, but its window's name outlasts its own reload.
const PREFIX = "hustings:";

function inName(): Record<string, string | undefined> {
  return window.name.startsWith(`{"${PREFIX}`) ? JSON.parse(window.name) : {};
}

/** One value, as JSON: in `localStorage` for every tab, or in `sessionStorage` for this one. */
export class Stored<Value> {
  #key: string;

  /** Only a whole page may use the window's name. An element's window belongs to its host. */
  constructor(
    name: string,
    private isPage: boolean,
    private area: "localStorage" | "sessionStorage" = "localStorage",
  ) {
    this.#key = PREFIX + name;
  }

  read(): Value | undefined {
    try {
      // The name has a value only if storage has refused it, so it is the later one.
      const text = inName()[this.#key] ?? globalThis[this.area].getItem(this.#key);
      return text ? JSON.parse(text) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Says whether storage has taken it. If not, it lasts at most as long as this tab or frame. */
  write(value: Value | undefined): boolean {
    const text = value === undefined ? undefined : JSON.stringify(value);
    try {
      if (text) globalThis[this.area].setItem(this.#key, text);
      else globalThis[this.area].removeItem(this.#key);
      this.#putInName(undefined);
      return true;
    } catch {
      this.#putInName(text);
      return false;
    }
  }

  #putInName(text: string | undefined): void {
    const all = inName();
    if (this.isPage && all[this.#key] !== text) window.name = JSON.stringify({ ...all, [this.#key]: text });
  }

  /** Calls `changed` when another tab writes it. */
  follow(changed: () => void, signal: AbortSignal): void {
    addEventListener("storage", ({ key }) => key === this.#key && changed(), { signal });
  }
}
