// Has the engine try each question of the open sheet, one at a time, in a worker.
import { signal } from "@preact/signals";
import type { Vetting as Finding } from "../../../build/bindings.js";
import { only } from "../../state/keys.js";
import type { Lab, Model } from "../../state/lab.js";
import { Task } from "../../state/task.js";
import type { Item } from "./building.js";
import { solutionOf } from "./harm.js";

/** Milliseconds without typing, after which the work starts. */
const PAUSE = 300;

/** The wording is left out, so that typing a prompt starts no search. */
function requestFor(item: Item): string {
  const { keys } = item;
  const scenario = only(keys, (key) => !["prompt", "points"].includes(key) && keys[key]?.trim() !== "");
  return JSON.stringify({ scenario, solution: solutionOf(item) });
}

export class Vetting implements Model {
  #found = signal(new Map<string, Finding>());
  #wanted: string[] = [];
  #task: Task<Finding>;
  /** What the task is about. */
  #request = "";
  #timer: number | undefined;

  constructor(private lab: Lab) {
    this.#task = new Task(lab, "owner");
  }

  /** `undefined` until it is known. */
  of(item: Item): Finding | undefined {
    try {
      this.lab.engine.read(only(item.keys, (key) => ["prompt", "points"].includes(key)));
    } catch (error) {
      return { refusal: (error as Error).message };
    }
    const found = this.#found.value.get(requestFor(item));
    if (!found || found.refusal || !item.keys.prompt?.includes("{")) return found;
    try {
      this.lab.engine.checkNames(only(item.keys, (key) => item.keys[key]?.trim() !== ""));
      return found;
    } catch (error) {
      return { refusal: (error as Error).message };
    }
  }

  want(items: Item[]): void {
    this.#wanted = items.map(requestFor);
    if (!this.#wanted.includes(this.#request)) this.#task.stop();
    clearTimeout(this.#timer);
    if (items.length > 0) this.#timer = setTimeout(() => this.#work(), PAUSE);
  }

  async #work(): Promise<void> {
    const request = this.#wanted.find((each) => !this.#found.value.has(each));
    if (this.#task.isRunning || !request) return;
    this.#request = request;
    const order = { kind: "vet" as const, ...(JSON.parse(request) as { scenario: Item["keys"] }) };
    const finding = await this.#task.run((aborted) =>
      this.lab.host.pool.perform(order, aborted).catch((error: Error) => ({ refusal: error.message })),
    );
    if (!finding) return;
    this.#found.value = new Map(this.#found.value).set(request, finding);
    await this.#work();
  }

  dispose(): void {
    this.want([]);
  }
}
