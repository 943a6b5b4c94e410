// What is being drawn. Each stroke changes the scenario at once, so the link and Undo follow it.
import { batch, signal } from "@preact/signals";
import type { Board, Keys, Stroke } from "../../../build/bindings.js";
import type { Lab, Model } from "../../state/lab.js";

export type Spot = [number, number];
export type Tool = "nodes" | "links";
/** A node, or the two ends of a link. */
export type Selection = [number] | [number, number] | [];

export class Drawing implements Model {
  readonly isOpen = signal(false);
  readonly tool = signal<Tool>("nodes");
  readonly size = signal<Spot | undefined>(undefined);
  /** What was last done, for a screen reader. */
  readonly said = signal("");
  // Each of these two holds for one scenario, so that Undo or any other edit ends it.
  #selection = signal<{ keys?: Keys; items: Selection }>({ items: [] });
  #cleared = signal<Keys | undefined>(undefined);

  constructor(private lab: Lab) {}

  open(isOpen: boolean): void {
    batch(() => {
      [this.isOpen.value, this.tool.value, this.said.value] = [isOpen, "nodes", ""];
      this.#cleared.value = undefined;
      this.select([]);
    });
  }

  dispose(): void {
    this.open(false);
  }

  get selection(): Selection {
    const { keys, items } = this.#selection.value;
    return keys === this.lab.keys ? items : [];
  }

  select(items: Selection): void {
    this.#selection.value = { keys: this.lab.keys, items };
  }

  /** A scenario cannot have no nodes, so it keeps the old network until the first new one is drawn. */
  get isCleared(): boolean {
    return this.#cleared.value === this.lab.keys;
  }

  clear(): void {
    this.lab.checkpoint();
    batch(() => {
      [this.#cleared.value, this.tool.value] = [this.lab.keys, "nodes"];
      [this.said.value, this.lab.message.value] = ["The board is empty.", undefined];
      this.select([]);
    });
  }

  /** The network to show, or the reason that it cannot be shown. */
  board(): Board | string {
    const [width, height] = this.size.value ?? [0, 0];
    if (this.isCleared || width === 0)
      return { nodes: [], links: [], weighted: false, vacant: [width >> 1, height >> 1], parts: 0 };
    try {
      return this.lab.engine.board(this.lab.keys, width, height);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      return (error as Error).message;
    }
  }

  /** Makes a change and, unless it is refused, selects something and says what was done. */
  draw(stroke: Stroke, selection: Selection, said: string): boolean {
    const [{ lab }, [width, height] = [0, 0]] = [this, this.size.value];
    return batch(() => {
      const edit = () => lab.engine.draw(lab.here, width, height, stroke);
      // Clear has made the step for Undo already.
      if (!lab.apply(edit, { undoable: !this.isCleared })) return false;
      this.select(selection);
      this.said.value = said;
      return true;
    });
  }

  addNode(spot: Spot): void {
    if (this.isCleared) this.draw({ begin: spot }, [0], "Added a node.");
    else this.draw({ addNode: spot }, [this.lab.form.nodes], "Added a node.");
  }

  /** Selects the link between two nodes, and first adds it if it is not there. */
  link({ links, nodes }: Board, from: number, to: number): void {
    const [a, b] = [Math.min(from, to), Math.max(from, to)];
    const name = `the link between ${nodes[a]?.[1]} and ${nodes[b]?.[1]}`;
    if (!links.some((link) => link[0] === a && link[1] === b)) {
      this.draw({ addLink: [a, b] }, [a, b], `Added ${name}.`);
    } else {
      this.select([a, b]);
      this.said.value = `Selected ${name}.`;
    }
  }

  delete([a, b]: Selection): void {
    if (a === undefined) return;
    if (b !== undefined) this.draw({ deleteLink: [a, b] }, [], "Deleted the link.");
    else if (this.lab.form.nodes === 1) this.clear();
    else this.draw({ deleteNode: a }, [], "Deleted the node.");
  }
}
