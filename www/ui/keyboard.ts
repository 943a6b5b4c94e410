// Where key presses go, and where the focus goes.
import { useLayoutEffect } from "preact/hooks";

type Ref = { current: HTMLElement | null };

/** Whether the keys that are pressed on this element edit its value. */
export function isField(target: EventTarget | null): boolean {
  const fields = "textarea, select, input:not([type=checkbox]), [contenteditable]";
  return target instanceof Element && target.closest(fields) !== null;
}

/**
 * A host page cannot see into the shadow root, so a slide deck would take typing for its own
 * shortcuts. It still gets Tab, and the Page keys that a presenter's remote control sends.
 */
export function keepKeysInside(event: KeyboardEvent): void {
  const forHost = event.key === "Tab" || (event.key.startsWith("Page") && !isField(event.target));
  if (!forHost) event.stopPropagation();
}

/** If the control that has the focus is removed from `frame`, the keyboard carries on from `fallback`. */
export function useFocusFallback(frame: Ref, fallback: Ref): void {
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    let focused: Element | undefined;
    element.addEventListener("focusin", ({ target }) => (focused = target as Element));
    // Some browsers also send this event for an element that is being removed.
    element.addEventListener("focusout", ({ target }) =>
      queueMicrotask(() => {
        if (focused === target && focused.isConnected) focused = undefined;
      }),
    );
    const observer = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = undefined;
      if (document.activeElement === document.body) fallback.current?.focus({ preventScroll: true });
    });
    observer.observe(element, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);
}
