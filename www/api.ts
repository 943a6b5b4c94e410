// The public API, for browsers and Node. Each function copies its arguments before it returns, and
// rejects instead of throwing.
import type {
  AlgorithmInfo,
  Check,
  ClassMarks,
  Cost,
  Experiment,
  Exploration,
  Keys,
  Marks,
  Report,
  Summary,
  TestReport,
  Vetting,
  WrittenHandIn,
} from "../build/bindings.js";
import {
  copyAssignment,
  copyFile,
  copyHandIn,
  copyOptions,
  copyScenario,
  copyStudent,
  refusal,
} from "./engine/arguments.js";
import { runExperiment } from "./engine/experiment.js";
import { type Engine, isCrash, isTrap, release, Trap } from "./engine/instance.js";
import { bytesIn, markHandIns, readFiles } from "./engine/marking.js";
import { local, performHere, Pool } from "./engine/pool.js";
import { cores } from "./engine/threads.js";
import type { Assignment, ClassFile, HandIn, Scenario, ScenarioOrLink } from "./types.js";

export type {
  AlgorithmInfo,
  Check,
  ClassMarks,
  Cost,
  CostCase,
  CostPoint,
  Exploration,
  Filling,
  Leader,
  Mark,
  Marks,
  Moments,
  Phase,
  Problem,
  QuestionMark,
  Report,
  Row,
  RowMark,
  RowStatus,
  Summary,
  TestReport,
  TestResult,
  Vetting,
  WrittenHandIn,
} from "../build/bindings.js";
export type * from "./types.js";

/** An exploration without its runs. */
export type Explored = Omit<Exploration, "counterexample" | "fewest" | "most">;

/** The keys that a file stands for. */
export interface FileKeys extends Scenario {
  /** What was read, and what was skipped. It is not enumerable, so the keys can be used as they are. */
  readonly understood: string;
}

export interface RunOptions {
  signal?: AbortSignal;
}

export interface CountOptions extends RunOptions {
  onProgress?(progress: { messages: number }): void;
}

export interface CheckOptions extends RunOptions {
  /** `fraction` is roughly the share of the work that is done. */
  onProgress?(progress: { fraction: number }): void;
}

export interface CostOptions extends RunOptions {
  /** Node counts, in place of the scenario's `sizes`. By default, they suit its network. */
  sizes?: readonly number[];
  /** `cost` is all that is known so far. A search that is stopped has given it here. */
  onProgress?(progress: { fraction: number; cost: Cost }): void;
}

export interface ExperimentOptions extends RunOptions {
  /** Runs what the Measure view would: its default sizes and trials, and random labels for listed ones. */
  asMeasure?: boolean;
  /** 1,000 by default. "all" runs every ring and coin toss once. */
  trials?: number | "all";
  /** Node counts. By default, the scenario's own. */
  sizes?: readonly number[];
  /** 0 runs on the calling thread. By default, one for each core, or 0 if there is little work. */
  workers?: number;
  /** `done` and `total` count trials. `fraction` is of the work, since trials differ in size. */
  onProgress?(progress: { done: number; total: number; fraction: number }): void;
}

export interface ExploreOptions extends RunOptions {
  /** Partial-order reduction. It is on by default. */
  reduce?: boolean;
  maxStates?: number;
  maxBytes?: number;
  /** Also try every set of starters, or every arrangement of the labels. */
  vary?: readonly ("starters" | "labels")[];
  /** Links that may fail, and nodes that may crash, at any moment. */
  failures?: number;
  crashes?: number;
  /** How many times a node may crash and come back. */
  restarts?: number;
  /** The highest term that is tried. It is 2 by default. */
  terms?: number;
  /** The fewest random runs that the hunt tries if the search cannot finish. 0 turns the hunt off. */
  runs?: number;
  /** For the hunt. By default, one for each core; 0 keeps all the work on the calling thread. */
  workers?: number;
  onProgress?(progress: { states: number; runs: number; bytes: number }): void;
}

export interface ClassOptions extends RunOptions {
  /** The class list: the text or the bytes of a spreadsheet with ids, names or addresses. */
  roster?: string | Uint8Array;
  /** The header of the class list's column for the grades, or a part of it. */
  column?: string;
  /** What the grades are scaled to, where the class list does not say. */
  outOf?: number;
  /** The text of an earlier CSV of marks, with points and comments for the answers that wait. */
  byHand?: string;
  /** The playground's address, which the links in the CSV start with. */
  page?: string;
  /** Between the CSV's cells. It is "," by default. */
  separator?: "," | ";";
  /** 0 marks on the calling thread. By default, one for each core. */
  workers?: number;
  /** They count hand-ins. */
  onProgress?(progress: { done: number; total: number }): void;
}

type ProgressOf<Options extends { onProgress?(progress: never): void }> = Parameters<
  NonNullable<Options["onProgress"]>
>[0];

/** Less work than this, in messages, is over before a worker could start. */
const LITTLE_WORK = 4e6;
const MAX_WORKERS = 64;

function checkWorkers(workers: string | undefined): void {
  if (workers !== undefined && !(/^\d+$/.test(workers) && Number(workers) <= MAX_WORKERS))
    throw refusal("workers", workers, `use a whole number from 0 to ${MAX_WORKERS}.`);
}

async function withEngine<T>(use: (engine: Engine) => T | Promise<T>): Promise<T> {
  try {
    return await use((await local.get()).engine);
  } catch (error) {
    if (isTrap(error)) local.discard();
    throw isCrash(error) ? new Trap(error) : error;
  }
}

export async function algorithms(): Promise<AlgorithmInfo[]> {
  return withEngine((engine) => engine.algorithms());
}

/** Runs a scenario to its end. */
export async function run(scenario?: ScenarioOrLink, options?: CountOptions): Promise<Report> {
  const request = { kind: "run", scenario: copyScenario(scenario) } as const;
  const { signal, onProgress } = copyOptions<ProgressOf<CountOptions>>(["signal", "onProgress"], options);
  return performHere(request, signal, ({ messages }) => onProgress?.({ messages }));
}

/** Tries a program or an algorithm on many sizes, labels and delays, and then on every schedule. */
export async function check(scenario?: ScenarioOrLink, options?: CheckOptions): Promise<Check> {
  const request = { kind: "check", scenario: copyScenario(scenario) } as const;
  const { signal, onProgress } = copyOptions<ProgressOf<CheckOptions>>(["signal", "onProgress"], options);
  return performHere(request, signal, ({ fraction }) => onProgress?.({ fraction }));
}

/** Runs the scenario's `tests` and `hidden` on its program. */
export async function test(scenario?: ScenarioOrLink, options?: CheckOptions): Promise<TestReport> {
  const request = { kind: "test", scenario: copyScenario(scenario) } as const;
  const { signal, onProgress } = copyOptions<ProgressOf<CheckOptions>>(["signal", "onProgress"], options);
  return performHere(request, signal, ({ fraction }) => onProgress?.({ fraction }));
}

/** Searches for the best and the worst labels on many sizes, and names the growth of the messages. */
export async function cost(scenario?: ScenarioOrLink, options?: CostOptions): Promise<Cost> {
  const copy = copyScenario(scenario);
  const known = ["sizes", "signal", "onProgress"];
  const { signal, onProgress, keys } = copyOptions<ProgressOf<CostOptions>>(known, options);
  const sized = await withEngine((engine) => ({ ...engine.read(copy), ...keys }));
  return performHere({ kind: "cost", scenario: sized }, signal, ({ fraction, cost: soFar }) => {
    if (soFar) onProgress?.({ fraction, cost: soFar });
  });
}

/** Gives "#v=1&…". */
export async function toLink(scenario?: ScenarioOrLink): Promise<string> {
  const copy = copyScenario(scenario);
  return withEngine((engine) => engine.toLink(copy));
}

/** Reads a whole address, or just its part from "#". */
export async function fromLink(link: string | URL): Promise<Scenario> {
  if (link === undefined) throw refusal("link", link, "give a link.");
  const copy = copyScenario(link);
  return withEngine((engine) => engine.toJson(copy));
}

/**
 * The keys that a file stands for: a whole scenario, or just `program`, `tests`, `labels` or `topology`.
 * Those are checked when they are used. The ending of `name` says which it is, where it can.
 */
export async function fromFile(content: string | Uint8Array, name = ""): Promise<FileKeys> {
  const file = copyFile("file", { name, content });
  return withEngine((engine) => {
    const { key, text, understood } = engine.readFile(bytesIn(file), file.name);
    const keys = key ? { [key]: text } : engine.toJson(engine.openFile({}, bytesIn(file), file.name).keys);
    return Object.defineProperty(keys, "understood", { value: understood }) as FileKeys;
  });
}

/** A file's text, in whatever encoding it was saved. */
export async function fileText(content: Uint8Array): Promise<string> {
  const file = copyFile("file", { name: "", content });
  return withEngine((engine) => engine.fileText(bytesIn(file)));
}

/** A fingerprint of every event of a run: equal digests mean the same run. */
export async function digest(scenario?: ScenarioOrLink, options?: RunOptions): Promise<string> {
  return performHere(
    { kind: "digest", scenario: copyScenario(scenario) },
    copyOptions(["signal"], options).signal,
  );
}

function planned(engine: Engine, scenario: Keys): Experiment {
  const plan = new engine.Plan(scenario, false);
  try {
    for (;;) {
      const ready = plan.advance();
      if (ready) return ready;
    }
  } finally {
    release(plan);
  }
}

/** Runs many trials at each size. The numbers do not depend on `workers`. */
export async function experiment(scenario?: ScenarioOrLink, options?: ExperimentOptions): Promise<Summary[]> {
  const copy = copyScenario(scenario);
  const known = ["trials", "sizes", "workers", "asMeasure", "signal", "onProgress"];
  const { signal, onProgress, keys } = copyOptions<ProgressOf<ExperimentOptions>>(known, options);
  const { workers, asMeasure = "false", ...forEngine } = keys;
  if (!["true", "false"].includes(asMeasure)) throw refusal("asMeasure", asMeasure, "use true or false.");
  checkWorkers(workers);
  return withEngine(async (engine) => {
    const pool = new Pool();
    const trials =
      asMeasure === "true"
        ? planned(engine, { ...engine.read(copy), ...forEngine })
        : engine.Experiment.withOptions(copy, forEngine);
    const report = (): void => {
      const { done, total, fraction } = trials.progress();
      onProgress?.({ done, total, fraction });
    };
    try {
      const threads = Number(workers ?? (trials.progress().work < LITTLE_WORK ? 0 : cores()));
      await runExperiment(trials, pool, threads, signal, report);
      return trials.summaries();
    } finally {
      pool.close();
      trials.free();
    }
  });
}

/** Tries every schedule of a scenario. */
export async function explore(scenario?: ScenarioOrLink, options?: ExploreOptions): Promise<Exploration> {
  const known = [
    "reduce",
    "maxStates",
    "maxBytes",
    "vary",
    "failures",
    "crashes",
    "restarts",
    "terms",
    "runs",
    "workers",
    "signal",
    "onProgress",
  ];
  const { signal, onProgress, keys } = copyOptions<ProgressOf<ExploreOptions>>(known, options);
  const { workers, ...forEngine } = keys;
  checkWorkers(workers);
  const request = { kind: "explore", scenario: copyScenario(scenario), options: forEngine } as const;
  const pool = new Pool();
  const helpers = pool.helpers(request, Number(workers ?? cores()), signal ?? new AbortController().signal);
  try {
    return await performHere(
      request,
      signal,
      ({ states, runs, bytes }) => onProgress?.({ states, runs, bytes }),
      helpers,
    );
  } finally {
    pool.close();
  }
}

/** One student's own questions, each with its `labels` listed. */
export async function questions(
  assignment: Assignment | string | URL,
  student: string | number,
): Promise<Scenario[]> {
  const sheet = copyAssignment(assignment);
  const id = copyStudent(student);
  return withEngine((engine) => engine.questions(sheet, id).map((question) => engine.toJson(question)));
}

/** Says of each question whether it can be set. `solutions` are the author's own answers, where there are any. */
export async function vet(
  assignment: Assignment | string | URL,
  options?: RunOptions & { solutions?: readonly (string | null | undefined)[] },
): Promise<Vetting[]> {
  const sheet = copyAssignment(assignment);
  const { solutions = [], ...rest } = options ?? {};
  if (!Array.isArray(solutions) || solutions.some((each) => each != null && typeof each !== "string"))
    throw refusal("solutions", solutions, "give a list, with text or null for each question.");
  const own = [...solutions];
  const { signal } = copyOptions(["solutions", "signal"], rest);
  const found: Vetting[] = [];
  for (const scenario of await withEngine((engine) => engine.readAssignment(sheet).questions))
    found.push(
      await performHere({ kind: "vet", scenario, solution: own[found.length] ?? undefined }, signal),
    );
  return found;
}

/** A hand-in as a student's page saves it: the text of its file, and its line. */
export async function writeHandIn(
  assignment: Assignment | string | URL,
  handIn: HandIn | string,
): Promise<WrittenHandIn> {
  const sheet = copyAssignment(assignment);
  const text = copyHandIn(handIn);
  return withEngine((engine) => {
    const { student, answers } = engine.readHandIn(sheet, text);
    return engine.writeHandIn(sheet, student, answers);
  });
}

/** Marks one hand-in, by running its answers. */
export async function mark(
  assignment: Assignment | string | URL,
  handIn: HandIn | string,
  options?: CheckOptions,
): Promise<Marks> {
  const request = {
    kind: "handIn",
    assignment: copyAssignment(assignment),
    handIn: copyHandIn(handIn),
  } as const;
  const { signal, onProgress } = copyOptions<ProgressOf<CheckOptions>>(["signal", "onProgress"], options);
  return performHere(request, signal, ({ fraction }) => onProgress?.({ fraction }));
}

/** Marks all the hand-ins in some files: saved hand-ins, zips, spreadsheets or text. */
export async function markClass(
  assignment: Assignment | string | URL,
  files: readonly ClassFile[],
  options?: ClassOptions,
): Promise<ClassMarks> {
  if (!Array.isArray(files)) throw refusal("files", files, "give a list of { name, content }.");
  const sheet = copyAssignment(assignment);
  const copies = files.map((file) => copyFile("files", file));
  const { roster: content, ...rest } = options ?? {};
  const roster = content === undefined ? undefined : copyFile("roster", { name: "", content });
  const known = [
    "roster",
    "byHand",
    "column",
    "outOf",
    "page",
    "separator",
    "workers",
    "signal",
    "onProgress",
  ];
  const { keys, signal, onProgress } = copyOptions<ProgressOf<ClassOptions>>(known, rest);
  const { workers, ...forReport } = keys;
  checkWorkers(workers);
  return withEngine(async (engine) => {
    const marks = new engine.Class(sheet, "");
    const pool = new Pool();
    try {
      if (roster) marks.setList(roster.name, bytesIn(roster));
      await readFiles(marks, copies, signal);
      // A bad option or class list is refused before the long work.
      marks.report(forReport);
      await markHandIns(marks, pool, sheet, { workers: Number(workers ?? cores()), signal, onProgress });
      return marks.report(forReport);
    } finally {
      pool.close();
      release(marks);
    }
  });
}
