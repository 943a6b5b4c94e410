// Labels that the user puts in order, by dragging or with the arrow keys.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "./fields.js";

export function Tiles({
  labels,
  arrange,
}: {
  labels: string[];
  arrange(order: string[]): void;
}): JSX.Element {
  const row = useRef<HTMLDivElement>(null);
  const grabbed = useRef<PointerEvent | undefined>(undefined);
  /** The place that the tile in hand would take. */
  const [target, setTarget] = useState<number>();
  const tiles = (): HTMLElement[] => [...(row.current?.children ?? [])] as HTMLElement[];

  const move = (from: number, to: number): void => {
    if (to < 0 || to >= labels.length || to === from) return;
    const order = [...labels];
    order.splice(to, 0, ...order.splice(from, 1));
    // The buttons stay where they are, and their labels move.
    tiles()[to]?.focus({ preventScroll: true });
    arrange(order);
  };
  const nearest = ({ clientX, clientY }: PointerEvent): number => {
    const distances = tiles().map((tile) => {
      const { x, y, width, height } = tile.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    return distances.indexOf(Math.min(...distances));
  };
  const drop = (tile: HTMLElement): void => {
    grabbed.current = undefined;
    setTarget(undefined);
    tile.style.translate = "";
  };
  return (
    <div
      ref={row}
      class="row tiles"
      role="group"
      aria-label="Labels: drag one, or move it with the arrow keys"
    >
      {labels.map((label, at) => (
        <Button
          class={at === target ? "target" : undefined}
          aria-label={`Label ${label}, in place ${at}`}
          onKeyDown={(event) => {
            const shift = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
            if (!shift) return;
            event.preventDefault();
            move(at, at + shift);
          }}
          onPointerDown={(event) => {
            if (event.button !== 0) return;
            grabbed.current = event;
            event.currentTarget.setPointerCapture(event.pointerId);
          }}
          onPointerMove={(event) => {
            const { currentTarget: tile, clientX, clientY } = event;
            const from = grabbed.current;
            if (!from) return;
            // Places are measured with the tile in its own.
            tile.style.translate = "";
            const place = nearest(event);
            setTarget(place === at ? undefined : place);
            tile.style.translate = `${clientX - from.clientX}px ${clientY - from.clientY}px`;
          }}
          onPointerUp={(event) => {
            if (!grabbed.current) return;
            drop(event.currentTarget);
            move(at, nearest(event));
          }}
          onLostPointerCapture={({ currentTarget }) => drop(currentTarget)}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}
