// Keeps work through a reload. A sandboxed frame has no storage, but its window's name outlasts its own reload.
const PREFIX = "hustings:";

/** An element's window belongs to its host, so an element has only this. */
const memory = { name: "" };

/** One value, as JSON: in `localStorage` for every tab, or in `sessionStorage` for this one. */
export class Stored<Value> {
  #key: string;
  #named: { name: string };

  constructor(
    name: string,
    isPage: boolean,
    private area: "localStorage" | "sessionStorage" = "localStorage",
  ) {
    this.#key = PREFIX + name;
    this.#named = isPage ? window : memory;
  }

  #inName(): Record<string, string | undefined> {
    const { name } = this.#named;
    return name.startsWith(`{"${PREFIX}`) ? JSON.parse(name) : {};
  }

  read(): Value | undefined {
    try {
      // The name has a value only if storage has refused it, so it is the later one.
      const text = this.#inName()[this.#key] ?? globalThis[this.area].getItem(this.#key);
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
    const all = this.#inName();
    if (all[this.#key] !== text) this.#named.name = JSON.stringify({ ...all, [this.#key]: text });
  }

  /** Calls `changed` when another tab writes it. */
  follow(changed: () => void, signal: AbortSignal): void {
    addEventListener("storage", ({ key }) => key === this.#key && changed(), { signal });
  }
}
