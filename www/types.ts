// The published types of a scenario, of <hustings-lab> and of its events.
import type { Mark, Report } from "../build/bindings.js";
import type { Scenario } from "../build/scenario.js";

export type { List, Scenario } from "../build/scenario.js";

/** A scenario's keys, or a link. */
export type ScenarioOrLink = Scenario | string | URL;

/** A sheet of questions. docs/homework-format.md has the details. */
export interface Assignment {
  v?: number;
  title?: string;
  /** Each student's labels are drawn from it. By default it comes from the title. */
  seed?: number;
  /** Each is a scenario with `exercise`. */
  questions: readonly ScenarioOrLink[];
}

/** Text as a student would type it, or the same as numbers or a scenario. */
export type Answer = string | number | readonly number[] | readonly (readonly number[])[] | Scenario | URL;

export interface HandIn {
  student: string | number;
  /** One for each question, in order. */
  answers: readonly (Answer | null | undefined)[];
}

/** A file that holds hand-ins. */
export interface ClassFile {
  /** With its folders. Text that was pasted has a blank name. */
  name: string;
  content: string | Uint8Array;
}

/** The error with which the API rejects bad input. */
export interface Refusal extends Error {
  /** The key or option at fault. It is empty if the input as a whole is. */
  key: string;
  /** The line at fault, in a program. */
  line?: number;
  /** If the value could mean several things: each of them, with a value that can only mean that. */
  readings?: { description: string; value: string }[];
}

/** Each event's `detail`, by the event's name without "hustings-". */
export interface HustingsEvents {
  /** A scenario is opened or edited. */
  change: { scenario: Scenario };
  /** Playback moves. Fast playback skips steps. */
  step: { step: string; messages: number };
  /** Playback reaches the end. */
  verdict: Report;
  /** An answer is marked. `attempt` counts from 1. */
  exercise: Mark & { attempt: number; link: string };
  /** Something is refused. */
  error: { message: string };
}

export type HustingsEventMap = {
  [Name in keyof HustingsEvents as `hustings-${Name}`]: CustomEvent<HustingsEvents[Name]>;
};

/** What the playground in an iframe posts to its parent. */
export type HustingsMessage =
  | { type: "hustings-verdict"; detail: HustingsEvents["verdict"] }
  | { type: "hustings-exercise"; detail: HustingsEvents["exercise"] };

export interface HustingsLabElement extends HTMLElement {
  /** The scenario on show, with its step. It is `undefined` until the first `hustings-change`. */
  get scenario(): Scenario | undefined;
  /** Opens another scenario. */
  set scenario(scenario: ScenarioOrLink | undefined);
  play(): void;
  pause(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "hustings-lab": HustingsLabElement;
  }
  // The events bubble, so any element, the document and the window can listen for them.
  interface GlobalEventHandlersEventMap extends HustingsEventMap {}
}
