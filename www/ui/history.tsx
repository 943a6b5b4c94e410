// Undo and Redo: the heading's buttons, and their keys.
import type { JSX } from "preact";
import type { Lab } from "../state/lab.js";
import { useLab } from "./context.js";
import { IconButton } from "./icon.js";

export function HistoryButtons(): JSX.Element {
  const { history } = useLab();
  return (
    <>
      <IconButton
        class="history"
        icon="undo"
        name="Undo"
        title="Undo (Ctrl+Z)"
        off={!history.canUndo}
        onClick={() => history.undo()}
      />
      <IconButton
        class="history"
        icon="redo"
        name="Redo"
        title="Redo (Ctrl+Y)"
        off={!history.canRedo}
        onClick={() => history.redo()}
      />
    </>
  );
}

/** A text box keeps these keys for what is typed in it. */
export function undoOrRedo(lab: Lab, event: KeyboardEvent): void {
  const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
  const key = event.key.toLowerCase();
  const isInBox =
    target instanceof Element && target.closest("textarea, input[type=text], [contenteditable]");
  if (!(ctrlKey || metaKey) || altKey || !["z", "y"].includes(key)) return;
  if (isInBox || event.defaultPrevented || !lab.isOpen || !lab.showsHistory) return;
  event.preventDefault();
  if (key === "z" && !shiftKey) lab.history.undo();
  else lab.history.redo();
}
