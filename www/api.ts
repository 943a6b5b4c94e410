// The public API, for browsers and Node.
import type { AlgorithmInfo, Explored, Report, Summary } from "../build/bindings.js";
import { conduct } from "./engine/experiment.js";
import { type Engine, isTrap, Trap } from "./engine/instance.js";
import { local, performHere, Pool } from "./engine/pool.js";
import { cores } from "./engine/threads.js";

/** A list is an array, or the same text as in a link. */
export type List = string | readonly (number | string)[];

/** Every key is optional. docs/scenarios.md has the grammar. */
export interface Scenario {
  v?: number;
  algorithm?: string;
  topology?: string;
  labels?: List;
  elect?: "max" | "min";
  starters?: List | number;
  deposed?: number | "none" | "best";
  delay?: string;
  fifo?: boolean;
  faults?: List;
  announce?: boolean;
  seed?: number;
  limit?: number;
  step?: number | string;
  /** An algorithm's own keys, such as `k`, and those that say how a scenario is shown. */
  [key: string]: List | number | boolean | undefined;
}

export interface ExperimentOptions {
  /** 1,000 by default. "all" runs every ring and coin toss once. */
  trials?: number | "all";
  /** Node counts; by default, the scenario's own. */
  sizes?: readonly number[];
  /** 0 runs on the calling thread. By default, one for each core unless the work is slight. */
  workers?: number;
  signal?: AbortSignal;
  /** `fraction` is of the work, which is not the same for every trial. */
  onProgress?(progress: { done: number; total: number; fraction: number }): void;
}

export interface ExploreOptions {
  /** Partial-order reduction; on by default. */
  reduce?: boolean;
  maxStates?: number;
  maxBytes?: number;
  /** Also try every set of starters, or every arrangement of the labels. */
  vary?: readonly ("starters" | "labels")[];
  /** Links that may fail, and nodes that may crash, at any moment. */
  failures?: number;
  crashes?: number;
  signal?: AbortSignal;
  onProgress?(progress: { states: number; bytes: number }): void;
}

export interface Exploration extends Explored {
  counterexample?: Scenario;
  /** Runs with `minMessages` and `maxMessages`. */
  fewest?: Scenario;
  most?: Scenario;
}

/** Less work than this, in messages, is over before a worker could start. */
const SLIGHT = 4e6;
const MAX_WORKERS = 64;

async function withEngine<T>(use: (engine: Engine) => T | Promise<T>): Promise<T> {
  try {
    return await use((await local.get()).engine);
  } catch (error) {
    if (!isTrap(error)) throw error;
    local.discard();
    throw new Trap();
  }
}

export function algorithms(): Promise<AlgorithmInfo[]> {
  return withEngine((engine) => engine.algorithms());
}

/** Runs a scenario, given as keys or as a link, to its end. */
export function run(
  scenario: Scenario | string = {},
  options: { signal?: AbortSignal } = {},
): Promise<Report> {
  return performHere({ kind: "run", scenario }, options.signal) as Promise<Report>;
}

/** Gives "#v=1&…". */
export function toLink(scenario: Scenario | string = {}): Promise<string> {
  return withEngine((engine) => engine.toLink(scenario));
}

/** Reads a whole address, or just its part from "#". */
export function fromLink(text: string): Promise<Scenario> {
  return withEngine((engine) => engine.toJson(text) as Scenario);
}

/** A fingerprint of every event of a run: equal digests mean the same run. */
export function digest(
  scenario: Scenario | string = {},
  options: { signal?: AbortSignal } = {},
): Promise<string> {
  return performHere({ kind: "digest", scenario }, options.signal) as Promise<string>;
}

/** Runs many trials at each size. The numbers do not depend on `workers`. */
export function experiment(
  scenario: Scenario | string = {},
  options: ExperimentOptions = {},
): Promise<Summary[]> {
  return withEngine(async (engine) => {
    const { workers, signal, onProgress, ...rest } = options;
    if (workers !== undefined && !(Number.isInteger(workers) && workers >= 0 && workers <= MAX_WORKERS)) {
      const message = `workers=${workers}: use a whole number from 0 to ${MAX_WORKERS}.`;
      throw Object.assign(new Error(message), { key: "workers" });
    }
    const pool = new Pool();
    const trials = engine.Experiment.withOptions(scenario, rest);
    try {
      await conduct(trials, pool, workers ?? (trials.progress()[4] < SLIGHT ? 0 : cores()), signal, () => {
        const [fraction, done, total] = trials.progress();
        onProgress?.({ done, total, fraction });
      });
      return trials.summaries();
    } finally {
      pool.close();
      trials.free();
    }
  });
}

/** Tries every schedule of a scenario. */
export function explore(
  scenario: Scenario | string = {},
  options: ExploreOptions = {},
): Promise<Exploration> {
  const { signal, onProgress, ...detail } = options;
  const report = ([states = 0, bytes = 0]: Float64Array): void => onProgress?.({ states, bytes });
  return performHere({ kind: "explore", scenario, detail }, signal, report) as Promise<Exploration>;
}
