// In projector mode, a presenter's remote control steps the run, whatever was clicked last.
import { useLayoutEffect } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { Watching } from "./model.js";

/** Whether each key steps forward. A remote control sends the Page keys, or the arrows. */
export const STEP_KEYS: Record<string, boolean> = {
  PageDown: true,
  PageUp: false,
  ArrowRight: true,
  ArrowLeft: false,
};
/** These use the arrow keys themselves. */
const WITH_ARROWS = "textarea, input:not([type=checkbox]), [contenteditable], .board, .tiles";

export function useRemote(isOn: boolean, frame: { current: HTMLElement | null }): void {
  const lab = useLab();
  useLayoutEffect(() => {
    if (!isOn) return undefined;
    const onKeyDown = (event: KeyboardEvent): void => {
      const forward = STEP_KEYS[event.key];
      const [target] = event.composedPath();
      // With Alt or Command, the arrows are the browser's Back and Forward.
      if (forward === undefined || event.altKey || event.metaKey || !(target instanceof Element)) return;
      if (target.closest(event.key.startsWith("Page") ? "[contenteditable]" : WITH_ARROWS)) return;
      // A menu would take the key, and choose another item.
      if (target.closest("select")) event.preventDefault();

      const watching = lab.use(Watching);
      if (!watching.player.peek() || !lab.shows("play") || !frame.current?.querySelector(".scene")) return;
      event.preventDefault();
      event.stopPropagation();
      watching.step(forward);
    };
    // The focus may be outside the playground, after the control that had it has gone.
    addEventListener("keydown", onKeyDown, { capture: true });
    return () => removeEventListener("keydown", onKeyDown, { capture: true });
  }, [isOn]);
}
