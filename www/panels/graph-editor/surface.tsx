// The board: links in an SVG, and a button on top of it for each node.
import type { ComponentProps, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Board } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { classes } from "../../ui/format.js";
import { useResize } from "../../ui/resize.js";
import { Drawing, type Spot } from "./model.js";

/** A pointer that moves further than this, in pixels, drags and does not click. */
const DRAG_DISTANCE = 6;
/** How near to a node a dragged link must end. */
const REACH = 30;
const STEPS: Record<string, Spot> = {
  ArrowLeft: [-16, 0],
  ArrowRight: [16, 0],
  ArrowUp: [0, -16],
  ArrowDown: [0, 16],
};

/** A node on its way to a new spot, or a link on its way from a node. */
interface Drag {
  node: number;
  to: Spot;
  isLink: boolean;
}

const distance = (a: Spot, b: Spot): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function Surface({ board, notice }: { board?: Board; notice?: string }): JSX.Element {
  const drawing = useLab().use(Drawing);
  const box = useResize<HTMLDivElement>(({ clientWidth, clientHeight }) => {
    drawing.size.value = [clientWidth, clientHeight];
  });
  const [drag, setDrag] = useState<Drag>();
  const press = useRef<{ at: Spot; dragged: boolean } | undefined>(undefined);
  const wasDrag = useRef(false);
  const { nodes = [], links = [], weighted = false } = board ?? {};
  const { selection } = drawing;
  const linking = drawing.tool.value === "links";

  const spotOf = (node: number): Spot =>
    drag?.node === node && !drag.isLink ? drag.to : (nodes[node]?.[0] ?? [0, 0]);
  const onBoard = (spot: Spot): Spot =>
    spot.map((value, axis) =>
      Math.round(Math.max(0, Math.min(value, drawing.size.value?.[axis] ?? 0))),
    ) as Spot;
  /** A slide deck may have scaled the whole element. */
  const pointed = ({ clientX, clientY }: MouseEvent): Spot => {
    const { left = 0, top = 0, width = 1 } = box.current?.getBoundingClientRect() ?? {};
    const scale = (box.current?.offsetWidth ?? 1) / width;
    return onBoard([(clientX - left) * scale, (clientY - top) * scale]);
  };

  const drop = (dropped: Drag | undefined): void => {
    setDrag(undefined);
    if (!dropped || !board) return;
    const { node, to, isLink } = dropped;
    if (!isLink) return void drawing.draw({ moveNode: [node, to] }, [node], "Moved the node.");
    const distances = nodes.map(([spot]) => distance(spot, to));
    const nearest = distances.indexOf(Math.min(...distances, REACH));
    if (nearest >= 0 && nearest !== node) drawing.link(board, node, nearest);
  };
  const choose = (node: number): void => {
    const [from] = selection.length === 1 ? selection : [];
    if (!linking || from === undefined) drawing.select([node]);
    else if (from === node) drawing.select([]);
    else if (board) drawing.link(board, from, node);
  };

  const handlers = (node: number): Omit<ComponentProps<"button">, "role"> => {
    const dragged = (event: PointerEvent): Drag => ({ node, to: pointed(event), isLink: linking });
    return {
      onPointerDown(event) {
        if (event.button !== 0 || !event.isPrimary) return;
        press.current = { at: pointed(event), dragged: false };
        event.currentTarget.setPointerCapture(event.pointerId);
      },
      onPointerMove(event) {
        if (!press.current || !event.isPrimary) return;
        press.current.dragged ||= distance(press.current.at, pointed(event)) > DRAG_DISTANCE;
        if (press.current.dragged) setDrag(dragged(event));
      },
      onPointerUp(event) {
        if (!press.current || !event.isPrimary) return;
        wasDrag.current = press.current.dragged;
        if (wasDrag.current) drop(dragged(event));
      },
      onLostPointerCapture() {
        press.current = undefined;
        setDrag(undefined);
      },
      // A drag ends in a click too. A keyboard's click has no detail.
      onClick: ({ detail }) => (detail === 0 || !wasDrag.current) && choose(node),
      onKeyDown(event) {
        const step = STEPS[event.key];
        const [x, y] = spotOf(node);
        if (!step || event.altKey || event.metaKey) return;
        event.preventDefault();
        setDrag({ node, to: onBoard([x + step[0], y + step[1]]), isLink: false });
      },
      // A key that is held down makes one move, and so one step for Undo.
      onKeyUp: ({ key }) => key in STEPS && drop(drag),
      onBlur: () => !press.current && drop(drag),
    };
  };

  const onEmptySpot = (event: MouseEvent): void => {
    // The second click of a double click would put a node on top of the first.
    if (!board || event.detail > 1) return;
    if (linking) drawing.select([]);
    else drawing.addNode(pointed(event));
  };
  const line = ([x1, y1]: Spot, [x2, y2]: Spot, kind?: string): JSX.Element => (
    <line class={kind} {...{ x1, y1, x2, y2 }} />
  );
  const described = (node: number): string => {
    const own = links.filter(([a, b]) => a === node || b === node);
    const far = own.map(
      ([a, b, weight]) => `${nodes[a + b - node]?.[1]}${weighted ? ` (weight ${weight})` : ""}`,
    );
    return `Node ${nodes[node]?.[1]}, ${far.length > 0 ? `linked to ${far.join(", ")}` : "with no links"}`;
  };
  const crowded = nodes.length * 9000 > (drawing.size.value ?? [0]).reduce((area, side) => area * side);
  return (
    <div
      ref={box}
      class={classes("board", linking && "linking", crowded && "crowded")}
      role="group"
      aria-label="Drawing board"
      tabIndex={-1}
    >
      <svg aria-hidden="true" onClick={(event) => event.target === event.currentTarget && onEmptySpot(event)}>
        {links.map(([a, b, weight]) => {
          const from = spotOf(a);
          const to = spotOf(b);
          const selected = selection[0] === a && selection[1] === b;
          return (
            <g
              key={`${a}-${b}`}
              class={selected ? "selected" : undefined}
              onClick={() => drawing.select([a, b])}
            >
              {line(from, to, "reach")}
              {line(from, to)}
              {weighted && (
                <text x={(from[0] + to[0]) / 2} y={(from[1] + to[1]) / 2}>
                  {weight}
                </text>
              )}
            </g>
          );
        })}
        {drag?.isLink && line(spotOf(drag.node), drag.to, "new")}
      </svg>
      {nodes.map(([, label], node) => (
        <button
          key={node}
          type="button"
          class={classes("node", String(label).length > 3 && "long")}
          style={{ left: `${spotOf(node)[0]}px`, top: `${spotOf(node)[1]}px` }}
          data-node={node}
          aria-label={described(node)}
          aria-pressed={selection.length === 1 && selection[0] === node}
          {...handlers(node)}
        >
          {label}
        </button>
      ))}
      {notice && <p>{notice}</p>}
    </div>
  );
}
