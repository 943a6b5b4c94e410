import { useLayoutEffect, useRef } from "preact/hooks";

/** A ref for an element. `resized` is called before the element is first painted, and when its size changes. */
export function useResize<Box extends HTMLElement>(resized: (box: Box) => void): { current: Box | null } {
  const ref = useRef<Box>(null);
  const latest = useRef(resized);
  latest.current = resized;
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => ref.current && latest.current(ref.current));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return ref;
}
