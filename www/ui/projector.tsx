// Projector mode: the playground covers the screen, and everything in it is drawn larger.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useLab } from "./context.js";
import { IconButton } from "./icon.js";

/** The page is laid out this high, or in portrait this wide, and then enlarged to fill the screen. */
const LAYOUT = { width: 400, height: 520 };
const REFUSED = "Full screen is not allowed here, so the page is enlarged in place.";

export class Projector {
  /** How many times larger the page is drawn. `undefined` while the mode is off. */
  readonly zoom = signal<number | undefined>(undefined);
  /** The height that the element had, which it keeps so that the page around it does not move. */
  height = 0;

  get isOn(): boolean {
    return this.zoom.value !== undefined;
  }

  fit(): void {
    this.zoom.value = Math.max(1, Math.min(innerWidth / LAYOUT.width, innerHeight / LAYOUT.height));
  }

  dispose(): void {
    this.zoom.value = undefined;
  }
}

const hostOf = (inside: Element): HTMLElement => (inside.getRootNode() as ShadowRoot).host as HTMLElement;

/** Keeps the mode in step with the browser's full screen, and with the size of the window. */
export function useProjector(frame: { current: HTMLElement | null }): Projector {
  const lab = useLab();
  const projector = lab.use(Projector);
  useLayoutEffect(() => {
    if (!projector.isOn || !frame.current) return undefined;
    const host = hostOf(frame.current);
    const life = new AbortController();
    const follow = (): void => void (host.matches(":fullscreen") || projector.dispose());
    addEventListener("resize", () => projector.fit(), { signal: life.signal });
    host.addEventListener("fullscreenchange", follow, { signal: life.signal });
    // An iPhone has no such method, and a frame may refuse.
    Promise.resolve()
      .then(() => host.requestFullscreen())
      .catch(() => life.signal.aborted || lab.message.value || lab.say(REFUSED));
    // The arrow keys and a presenter's remote control then step the run.
    frame.current.querySelector<HTMLElement>(".scene")?.focus({ preventScroll: true });
    return () => {
      life.abort();
      if (lab.message.peek()?.text === REFUSED) lab.message.value = undefined;
      if (host.matches(":fullscreen")) void document.exitFullscreen();
    };
  }, [projector.isOn]);
  return projector;
}

export function ProjectorButton(): JSX.Element {
  const projector = useLab().use(Projector);
  const toggle = ({ currentTarget }: { currentTarget: Element }): void => {
    if (projector.isOn) return projector.dispose();
    projector.height = hostOf(currentTarget).clientHeight;
    projector.fit();
  };
  return (
    <IconButton
      icon={projector.isOn ? "shrink" : "enlarge"}
      class="project"
      name="Projector mode"
      aria-pressed={projector.isOn}
      title={projector.isOn ? "Leave projector mode (Esc)" : "Projector mode: full screen, with large type"}
      onClick={toggle}
    />
  );
}
