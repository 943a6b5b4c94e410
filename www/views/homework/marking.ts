// The class's hand-ins, and their marks.
import { effect, signal, untracked } from "@preact/signals";
import type { ClassMarks } from "../../../build/bindings.js";
import { type ClassFile, markFiles } from "../../engine/marking.js";
import { cores } from "../../engine/threads.js";
import { Sharing } from "../../panels/sharing.js";
import type { Lab, Model } from "../../state/lab.js";
import { Building, textOf } from "./building.js";

export class Marking implements Model {
  readonly files = signal<ClassFile[]>([]);
  readonly pasted = signal("");
  readonly roster = signal<ClassFile | undefined>(undefined);
  /** Where a decimal has a comma, Excel expects semicolons. */
  readonly separator = signal<"," | ";">((0.5).toLocaleString().includes(",") ? ";" : ",");
  /** Another sheet that came with the hand-ins. A student may have handed it in, so it is only offered. */
  readonly offered = signal<{ file: ClassFile; sheet: string } | undefined>(undefined);
  readonly progress = signal<{ done: number; total: number } | undefined>(undefined);
  readonly failure = signal("");
  #result = signal<{ sheet: string; marks: ClassMarks } | undefined>(undefined);
  #running: AbortController | undefined;
  #stopFollowing: () => void;

  /** Hand-ins belong to one sheet. Any that come before it wait for it. */
  constructor(private lab: Lab) {
    const building = lab.use(Building);
    let own: number | undefined;
    this.#stopFollowing = effect(() => {
      const { draft } = building.place.value;
      if (own !== undefined && draft !== undefined && draft !== own) untracked(() => this.clear());
      own = draft ?? own;
    });
  }

  get #sheet(): string {
    const { draft } = this.lab.use(Building);
    return draft ? textOf(draft) : "";
  }

  /** Only those of the sheet as it is now. */
  get marks(): ClassMarks | undefined {
    const result = this.#result.value;
    return result?.sheet === this.#sheet ? result.marks : undefined;
  }

  get isEmpty(): boolean {
    return this.files.value.length === 0 && this.pasted.value.trim() === "";
  }

  /** Late hand-ins join the earlier ones. Many students may use one name, so only an equal file is a repeat. */
  add(files: ClassFile[]): void {
    const known = this.files.value;
    const isSame = ({ name, content }: ClassFile, other: ClassFile): boolean =>
      name === other.name &&
      content.length === other.content.length &&
      (content as Uint8Array).every((byte, at) => byte === other.content[at]);
    this.files.value = [...known, ...files.filter((file) => !known.some((other) => isSame(file, other)))];
    void this.start();
  }

  clear(): void {
    this.reset();
    [this.files.value, this.pasted.value, this.offered.value] = [[], "", undefined];
  }

  /** The hand-ins have changed, so the marks no longer hold. */
  reset(): void {
    this.#running?.abort();
    [this.progress.value, this.#result.value, this.failure.value] = [undefined, undefined, ""];
  }

  stop(): void {
    this.reset();
    this.failure.value = "Stopped. No marks are shown, since some would be missing.";
  }

  async start(): Promise<void> {
    const [{ lab }, sheet, pasted] = [this, this.#sheet, this.pasted.value];
    this.reset();
    if (this.isEmpty || !sheet) return;
    const { signal: aborted } = (this.#running = new AbortController());
    const files = [...this.files.value, ...(pasted.trim() ? [{ name: "", content: pasted }] : [])];
    this.progress.value = { done: 0, total: 0 };
    try {
      const marks = await markFiles(lab.engine, lab.host.pool, sheet, files, {
        roster: this.roster.value,
        page: lab.use(Sharing).page,
        separator: this.separator.value,
        workers: cores(),
        signal: aborted,
        onProgress: (progress) => void (aborted.aborted || (this.progress.value = progress)),
      });
      if (!aborted.aborted) this.#result.value = { sheet, marks };
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) lab.fail(error);
      if (!aborted.aborted) this.failure.value = (error as Error).message;
    }
    if (!aborted.aborted) this.progress.value = undefined;
  }

  dispose(): void {
    this.#stopFollowing();
    this.#running?.abort();
  }
}
