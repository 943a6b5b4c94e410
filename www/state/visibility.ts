// Tells a playground whether it can be seen, and which theme its reader prefers.
import type { Lab } from "./lab.js";

export function followVisibility(lab: Lab, element: Element, signal: AbortSignal): void {
  let onScreen = false;
  const update = (): void => void (lab.visible.value = onScreen && !document.hidden);
  const observer = new IntersectionObserver((entries) => {
    onScreen = entries.at(-1)?.isIntersecting ?? true;
    update();
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  document.addEventListener("visibilitychange", update, { signal });

  const dark = matchMedia("(prefers-color-scheme: dark)");
  lab.prefersDark.value = dark.matches;
  dark.addEventListener("change", () => (lab.prefersDark.value = dark.matches), { signal });
}
