// Text with its formulas typeset, and the tip that explains a symbol or a term.
// The engine escapes all text in the HTML that it returns.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useLab } from "./context.js";

/**
 * Text in which `$n lg n$` is a formula and `_candidate_` is a term.
 * `plain` is for text inside a control, where a tip could not take the focus.
 */
export function Prose({ text, plain = false }: { text: string; plain?: boolean }): JSX.Element {
  const { engine } = useLab();
  const html = useMemo(() => engine.prose(text, plain), [text, plain]);
  return <span dangerouslySetInnerHTML={{ __html: html }} />;
}

/** What was found in a run. It may quote a program's own words, which must stay as they are. */
export function Finding({ text }: { text: string }): JSX.Element {
  return useLab().keys.program ? <>{text}</> : <Prose text={text} />;
}

export function Formula({ text, display = false }: { text: string; display?: boolean }): JSX.Element {
  const html = useLab().engine.formula(text, display);
  return html ? <span dangerouslySetInnerHTML={{ __html: html }} /> : <span>{text}</span>;
}

/** Explains the glossary's `word`. */
export function Term({ word, children }: { word: string; children?: ComponentChildren }): JSX.Element {
  return (
    <span class="term" tabIndex={0} data-terms={word}>
      {children ?? word}
    </span>
  );
}

/** One tip for every marked element in its parent, on hover, tap or focus. */
export function GlossaryTip(): JSX.Element {
  const { engine } = useLab();
  const ref = useRef<HTMLDivElement>(null);
  const [anchor, setAnchor] = useState<HTMLElement>();

  useLayoutEffect(() => {
    const tip = ref.current;
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    const follow = ({ target }: Event): void => {
      if (!tip?.contains(target as Node))
        setAnchor((target as Element).closest<HTMLElement>("[data-terms]") ?? undefined);
    };
    const hide = (): void => setAnchor(undefined);
    const frame = tip?.parentElement;
    // Not `pointerover`: content that scrolls under a resting pointer must not take the keyboard's tip.
    for (const type of ["pointermove", "click", "focusin"]) frame?.addEventListener(type, follow, options);
    frame?.addEventListener("focusout", hide, options);
    frame?.addEventListener("mouseleave", hide, { signal: stop.signal });
    frame?.addEventListener("keydown", ({ key }) => key === "Escape" && hide(), options);
    return () => stop.abort();
  }, []);

  useLayoutEffect(() => {
    const tip = ref.current;
    const frame = tip?.parentElement;
    if (!tip || !frame || !anchor) return undefined;
    // The anchor may scroll, move or be removed while the tip is open.
    let request = 0;
    const track = (): void => {
      if (!anchor.isConnected) return setAnchor(undefined);
      place(tip, anchor, frame);
      request = requestAnimationFrame(track);
    };
    track();
    anchor.setAttribute("aria-describedby", tip.id);
    return () => {
      cancelAnimationFrame(request);
      anchor.removeAttribute("aria-describedby");
    };
  }, [anchor]);

  const html = anchor ? engine.explanation(anchor.dataset.terms ?? "") : "";
  return (
    <div
      ref={ref}
      id="glossary-tip"
      role="tooltip"
      hidden={!html}
      dangerouslySetInnerHTML={{ __html: html }}
    />
  );
}

/** Under the anchor if there is room, and otherwise above it. */
function place(tip: HTMLElement, anchor: HTMLElement, frame: HTMLElement): void {
  const outer = frame.getBoundingClientRect();
  const box = anchor.getBoundingClientRect();
  // A slide deck scales its content.
  const scale = outer.width / frame.offsetWidth;
  const top = (box.top - outer.top) / scale;
  const bottom = (box.bottom - outer.top) / scale;
  const left = Math.min((box.left - outer.left) / scale, frame.clientWidth - tip.offsetWidth - 4);
  const below = bottom + tip.offsetHeight <= frame.clientHeight || top < tip.offsetHeight;
  tip.style.left = `${Math.max(4, left) + frame.scrollLeft}px`;
  tip.style.top = `${(below ? bottom : top - tip.offsetHeight) + frame.scrollTop}px`;
}
