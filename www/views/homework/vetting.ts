// Has the engine try each question of the open sheet, one at a time, in a worker.
import { signal } from "@preact/signals";
import { type Lab, type Model, only } from "../../state/lab.js";
import type { Item } from "./building.js";

export interface Finding {
  refusal?: string;
  caveat?: string;
}

/** Milliseconds without typing, after which the work starts. */
const PAUSE = 300;

/** The wording is left out, so that typing a prompt starts no search. */
function requestFor({ keys, source }: Item): string {
  const scenario = only(keys, (key) => !["prompt", "points"].includes(key) && keys[key]?.trim() !== "");
  return JSON.stringify({ scenario, solution: keys.exercise === "program" ? source?.program : undefined });
}

export class Vetting implements Model {
  #found = signal(new Map<string, Finding>());
  #wanted: string[] = [];
  #running: { request: string; controller: AbortController } | undefined;
  #timer: number | undefined;

  constructor(private lab: Lab) {}

  /** `undefined` until it is known. */
  of(item: Item): Finding | undefined {
    try {
      this.lab.engine.read(only(item.keys, (key) => ["prompt", "points"].includes(key)));
    } catch (error) {
      return { refusal: (error as Error).message };
    }
    return this.#found.value.get(requestFor(item));
  }

  want(items: Item[]): void {
    this.#wanted = items.map(requestFor);
    if (!this.#wanted.includes(this.#running?.request ?? "")) this.#running?.controller.abort();
    clearTimeout(this.#timer);
    if (items.length > 0) this.#timer = setTimeout(() => this.#work(), PAUSE);
  }

  async #work(): Promise<void> {
    const request = this.#wanted.find((each) => !this.#found.value.has(each));
    if (this.#running || !request) return;
    const { controller } = (this.#running = { request, controller: new AbortController() });
    const finding: Finding = await this.lab.host.pool
      .perform(
        { kind: "vet" as const, ...(JSON.parse(request) as { scenario: Item["keys"] }) },
        controller.signal,
      )
      .catch((error: Error) => ({ refusal: error.message }));
    if (!controller.signal.aborted) this.#found.value = new Map(this.#found.value).set(request, finding);
    this.#running = undefined;
    await this.#work();
  }

  dispose(): void {
    this.want([]);
  }
}
