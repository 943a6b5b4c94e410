// What a playground asks of its element and of its views' models, and what it says to its user.
import type { Trap } from "../engine/instance.js";
import type { Pool } from "../engine/pool.js";
import type { HustingsEvents } from "../types.js";

/** What a playground needs from the element that it is in. */
export interface Host {
  pool: Pool;
  /** True for the whole page, and false for an element in somebody else's. */
  isPage: boolean;
  /** The engine has crashed, and must be started again. */
  trapped(trap: Trap): void;
  /** Removes all that is stored, and starts again as for a new user. */
  forget(): void;
  emit<Type extends keyof HustingsEvents>(type: Type, detail: HustingsEvents[Type]): void;
}

/** State that outlives the components that show it. See `Lab.use`. */
export interface Model {
  dispose?(): void;
}

/** The state of a view. */
export interface ViewModel extends Model {
  /** Called when the view is shown, and then whenever the scenario or its visibility changes. */
  follow(): void;
  /** Another view is shown. */
  leave(): void;
  /** What the view shows, as SVG. */
  picture?(dark: boolean, panels: string[]): string | undefined;
}

export interface Message {
  text: string;
  kind: "error" | "note";
  /** The key that was refused. */
  key?: string;
  /** Buttons to show after the text. */
  choices?: { title: string; choose(): void }[];
}
