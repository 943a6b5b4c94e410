import { useLayoutEffect, useRef } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { useResize } from "../../ui/resize.js";
import { Watching } from "./model.js";
import type { Player } from "./player.js";

export const useWatching = (): Watching => useLab().use(Watching);

/** A ref for a canvas that `paint` draws on in every frame, and when the canvas changes size. */
export function useCanvas(paint: (canvas: HTMLCanvasElement, player: Player, clock: number) => void): {
  current: HTMLCanvasElement | null;
} {
  const watching = useWatching();
  const canvas = useResize<HTMLCanvasElement>((box) => {
    if (box.clientWidth > 0)
      watching.zoom = Math.round((20 * box.getBoundingClientRect().width) / box.clientWidth) / 20;
    watching.player.value?.redraw();
  });
  const latest = useRef(paint);
  latest.current = paint;
  useLayoutEffect(() => {
    const painter = (player: Player, clock: number): void =>
      void (canvas.current && latest.current(canvas.current, player, clock));
    watching.painters.add(painter);
    watching.player.peek()?.redraw();
    return () => void watching.painters.delete(painter);
  }, []);
  return canvas;
}
