// What is being drawn. Each stroke changes the scenario at once, so the link and Undo follow it.
import { batch, signal } from "@preact/signals";
import type { Board, Edited, Keys, Stroke } from "../../../build/bindings.js";
import { isCrash } from "../../engine/instance.js";
import { withNetwork } from "../../state/edits.js";
import { restoring } from "../../state/history.js";
import type { Lab, Model } from "../../state/lab.js";
import { withoutFound } from "../../state/moves.js";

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
  /** It holds for one scenario, so that Undo or any other edit ends it. */
  #selection = signal<{ keys?: Keys; items: Selection }>({ items: [] });
  /** The scenario whose network has been cleared from the board. */
  #cleared = signal<string | undefined>(undefined);
  /** The weights that links had before Weights was turned off, by the labels at their ends. */
  #weights = new Map<string, number>();

  constructor(private lab: Lab) {}

  open(isOpen: boolean): void {
    const { lab } = this;
    // The user draws on their own network.
    if (isOpen && lab.showsFound) lab.act((state) => withoutFound(lab.engine, state));
    batch(() => {
      this.isOpen.value = isOpen;
      this.tool.value = "nodes";
      this.said.value = "";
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
    return this.#cleared.value === this.lab.identity(["positions"]);
  }

  /** As a step that Undo takes back. */
  #setCleared(cleared: string | undefined): void {
    const write = (value: string | undefined): void => void (this.#cleared.value = value);
    this.lab.history.record(restoring(() => this.#cleared.peek(), write));
    write(cleared);
  }

  clear(): void {
    batch(() => {
      this.#setCleared(this.lab.identity(["positions"]));
      this.tool.value = "nodes";
      this.said.value = "The board is empty.";
      this.lab.message.value = undefined;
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
      if (isCrash(error)) throw error;
      return (error as Error).message;
    }
  }

  /** Makes a change and, unless it is refused, selects something and says what was done. */
  draw(stroke: Stroke, selection: Selection, said: string): boolean {
    const { lab } = this;
    const { engine } = lab;
    const [width, height] = this.size.value ?? [0, 0];
    const edit = (keys: Keys): Edited => engine.draw(keys, width, height, stroke);
    // Your work keeps the network as it was before a stroke that takes much away.
    const replaces = stroke === "unlistWeights" || "begin" in stroke;
    return batch(() => {
      if (!lab.act((state) => withNetwork(engine, state, edit), replaces ? {} : { revises: "network" }))
        return false;
      this.select(selection);
      this.said.value = said;
      return true;
    });
  }

  addNode(spot: Spot): void {
    if (!this.isCleared) return void this.draw({ addNode: spot }, [this.lab.form.nodes], "Added a node.");
    this.lab.history.together(() => {
      if (this.draw({ begin: spot }, [0], "Added a node.")) this.#setCleared(undefined);
    });
  }

  /** Turning the weights on again brings back those that the links had. */
  weigh({ links, nodes }: Board, on: boolean): boolean {
    const ends = (a: number, b: number): string => [nodes[a]?.[1], nodes[b]?.[1]].join();
    if (!on) {
      this.#weights = new Map(links.map(([a, b, weight]) => [ends(a, b), weight]));
      return this.draw("unlistWeights", this.selection, "The seed now decides the weights.");
    }
    const listWeights = links.flatMap(([a, b]): [number, number, number][] => {
      const weight = this.#weights.get(ends(a, b));
      return weight === undefined ? [] : [[a, b, weight]];
    });
    return this.draw({ listWeights }, this.selection, "The links have weights.");
  }

  /** Selects the link between two nodes, and first adds it if it is not there. */
  link({ links, nodes }: Board, from: number, to: number): void {
    const a = Math.min(from, to);
    const b = Math.max(from, to);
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
