// Draws a network by hand, in place of the view.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Board } from "../../../build/bindings.js";
import type { Lab } from "../../state/lab.js";
import { useLab } from "../../ui/context.js";
import { Button, Checkbox, Field, TextBox } from "../../ui/fields.js";
import { isField } from "../../ui/keyboard.js";
import { Drawing, type Tool } from "./model.js";
import { Surface } from "./surface.js";

const TOOLS: Record<Tool, { title: string; hint: string }> = {
  nodes: {
    title: "Nodes",
    hint: "Click an empty spot to add a node. Drag a node, or use the arrow keys, to move it.",
  },
  links: {
    title: "Links",
    hint: "Drag from one node to another, or choose one and then the other, to add or select their link.",
  },
};

export function isDrawing(lab: Lab): boolean {
  return lab.use(Drawing).isOpen.value && lab.shows("settings");
}

export function DrawButton({ class: look }: { class: string }): JSX.Element {
  const drawing = useLab().use(Drawing);
  const isOpen = drawing.isOpen.value;
  return (
    <Button
      class={`draw ${look}`}
      title="Draw the network by hand"
      aria-expanded={isOpen}
      onClick={() => drawing.open(!isOpen)}
    >
      Draw
    </Button>
  );
}

export function GraphEditor(): JSX.Element {
  const lab = useLab();
  const drawing = lab.use(Drawing);
  const section = useRef<HTMLElement>(null);
  const shown = useMemo(() => drawing.board(), [lab.keys, drawing.size.value, drawing.isCleared]);
  const board = typeof shown === "string" ? undefined : shown;
  const { selection, tool } = drawing;

  // A move to another view closes it.
  useLayoutEffect(() => () => drawing.open(false), []);
  useLayoutEffect(() => section.current?.querySelector("button")?.focus({ preventScroll: true }), []);
  const focusBoard = (): void =>
    section.current?.querySelector<HTMLElement>(".board")?.focus({ preventScroll: true });
  const close = (): void => {
    section.current
      ?.closest(".main")
      ?.querySelector<HTMLElement>("button.draw")
      ?.focus({ preventScroll: true });
    drawing.open(false);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (isField(event.target)) return;
    const focused = (event.target as HTMLElement).dataset.node;
    if (event.key === "Escape") {
      if (selection.length > 0) drawing.select([]);
      else close();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      // After a link is made, one of its ends still has the focus.
      const isOnSelection = focused === undefined || selection.some((node) => node === Number(focused));
      drawing.delete(isOnSelection ? selection : [Number(focused)]);
      focusBoard();
    } else {
      // Undo or Redo may remove the node that has the focus.
      if (["z", "y"].includes(event.key.toLowerCase()) && (event.ctrlKey || event.metaKey)) focusBoard();
      return;
    }
    event.preventDefault();
  };
  const notice = drawing.isCleared ? "Click anywhere to add the first node." : undefined;
  return (
    <section ref={section} class="graph-editor" aria-label="Draw the network" onKeyDown={onKeyDown}>
      <div class="row">
        <div class="segmented" role="group" aria-label="Tool">
          {Object.entries(TOOLS).map(([id, { title }]) => (
            <Button
              key={id}
              aria-pressed={id === tool.value}
              onClick={() => {
                tool.value = id as Tool;
                drawing.select([]);
              }}
            >
              {title}
            </Button>
          ))}
        </div>
        <Button off={!board} onClick={() => board && drawing.addNode(board.vacant)}>
          Add a node
        </Button>
        <Button off={drawing.isCleared} onClick={() => drawing.clear()}>
          Clear
        </Button>
        <Button class="primary end" onClick={close}>
          Done
        </Button>
      </div>
      <p class="hint">{TOOLS[tool.value].hint}</p>
      <Surface board={board} notice={typeof shown === "string" ? shown : notice} />
      <div class="row chosen">
        {board && <Value key={selection.join()} board={board} />}
        <Button off={selection.length === 0} onClick={() => drawing.delete(selection)}>
          {["Delete", "Delete the node", "Delete the link"][selection.length]}
        </Button>
        {board && board.links.length > 0 && (
          <Checkbox title="Weights" checked={board.weighted} toggle={(on) => drawing.weigh(board, on)} />
        )}
        <p class="hint end" role="status">
          <span class="unseen">{drawing.said.value} </span>
          {board && board.parts > 1 && `Not connected: ${board.parts} parts.`}
        </p>
      </div>
    </section>
  );
}

/** The label of the selected node, or the weight of the selected link. */
function Value({ board }: { board: Board }): JSX.Element | null {
  const drawing = useLab().use(Drawing);
  const [a, b] = drawing.selection;
  if (a === undefined) return null;
  const weight = board.weighted ? board.links.find((link) => link[0] === a && link[1] === b)?.[2] : "";
  const [title, value] = b === undefined ? ["Label", board.nodes[a]?.[1]] : ["Weight", weight];
  const commit = (text: string): boolean =>
    drawing.draw(
      b === undefined ? { label: [a, text] } : { weight: [a, b, text] },
      drawing.selection,
      `${title} set.`,
    );
  return (
    <Field title={title}>
      {(id) => <TextBox id={id} name={title.toLowerCase()} value={String(value ?? "")} commit={commit} />}
    </Field>
  );
}
