// Keeps work through a reload. A sandboxed frame has no storage, but its window's name outlasts its own reload.
const PREFIX = "hustings:";

type Area = "localStorage" | "sessionStorage";

/** An element's window belongs to its host, so an element has only this. */
const memory = { name: "" };

const holderOf = (isPage: boolean): { name: string } => (isPage ? window : memory);

function valuesIn({ name }: { name: string }): Record<string, string | undefined> {
  return name.startsWith(`{"${PREFIX}`) ? JSON.parse(name) : {};
}

function keysIn(area: Area): string[] {
  try {
    return Object.keys(globalThis[area]).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

/** What follows `start` in the name of each value that all tabs share. */
export function storedNames(start: string, isPage: boolean): string[] {
  const keys = new Set([...keysIn("localStorage"), ...Object.keys(valuesIn(holderOf(isPage)))]);
  const whole = PREFIX + start;
  return [...keys].filter((key) => key.startsWith(whole)).map((key) => key.slice(whole.length));
}

/** A short name for a text of any length: its 32-bit FNV-1a hash. */
export function nameFor(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Removes all that Hustings has stored, for a computer that others use. */
export function clearStored(isPage: boolean): void {
  for (const area of ["localStorage", "sessionStorage"] as const)
    for (const key of keysIn(area)) globalThis[area].removeItem(key);
  const holder = holderOf(isPage);
  if (Object.keys(valuesIn(holder)).length > 0) holder.name = "";
}

/** One value, as JSON: in `localStorage` for every tab, or in `sessionStorage` for this one. */
export class Stored<Value> {
  #key: string;
  #named: { name: string };

  constructor(
    name: string,
    isPage: boolean,
    private area: Area = "localStorage",
  ) {
    this.#key = PREFIX + name;
    this.#named = holderOf(isPage);
  }

  read(): Value | undefined {
    try {
      // The name has a value only if storage has refused it, so it is the later one.
      const text = valuesIn(this.#named)[this.#key] ?? globalThis[this.area].getItem(this.#key);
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
    const all = valuesIn(this.#named);
    if (all[this.#key] !== text) this.#named.name = JSON.stringify({ ...all, [this.#key]: text });
  }

  /** Calls `changed` when another tab writes it. */
  follow(changed: () => void, signal: AbortSignal): void {
    addEventListener("storage", ({ key }) => key === this.#key && changed(), { signal });
  }
}
