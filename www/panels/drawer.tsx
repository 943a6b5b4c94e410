// A drawer opens in the place of a view's right-hand column, so the figure stays where it is. One is open at a time.
import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useLab } from "../ui/context.js";
import { Button } from "../ui/fields.js";
import { IconButton } from "../ui/icon.js";

export type DrawerTitle = "Gallery" | "Your work" | "Share" | "More settings" | "Compare" | "Conventions";

export class Drawers {
  readonly open = signal<DrawerTitle | undefined>(undefined);
  /** The button that gets the focus back. */
  #opener: HTMLElement | undefined;

  toggle(title: DrawerTitle, opener: HTMLElement): void {
    // A button inside a drawer is about to go.
    if (!opener.closest(".drawer")) this.#opener = opener;
    this.open.value = this.open.value === title ? undefined : title;
  }

  /** Closes the drawer as the user's own action, which gives the focus back. */
  dismiss(): void {
    this.#opener?.focus({ preventScroll: true });
    this.close();
  }

  close(): void {
    this.open.value = undefined;
  }

  dispose(): void {
    this.close();
  }
}

interface ButtonProps {
  title: DrawerTitle;
  class?: string;
  /** What it shows, if that is more than the title. */
  children?: ComponentChildren;
}

export function DrawerButton({ title, class: look = "quiet", children }: ButtonProps): JSX.Element {
  const drawers = useLab().use(Drawers);
  return (
    <Button
      class={look}
      aria-label={children ? title : undefined}
      aria-expanded={drawers.open.value === title}
      onClick={({ currentTarget }) => drawers.toggle(title, currentTarget)}
    >
      {children ?? title}
    </Button>
  );
}

export function Drawer({
  title,
  children,
}: {
  title: DrawerTitle;
  children: ComponentChildren;
}): JSX.Element {
  const lab = useLab();
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    ref.current?.focus({ preventScroll: true });
    if (lab.host.isPage && ref.current) reveal(ref.current);
  }, []);
  return (
    <div ref={ref} class="drawer" role="group" aria-label={`The drawer ${title}`} tabIndex={-1}>
      <div class="row top">
        <h2>{title}</h2>
        <IconButton icon="close" name="Close the drawer" onClick={() => lab.use(Drawers).dismiss()} />
      </div>
      <div class="inside" tabIndex={0}>
        {children}
      </div>
    </div>
  );
}

/** On a narrow screen the drawer is under the figure. The page scrolls, but keeps the network in view. */
function reveal(drawer: HTMLElement): void {
  const workspace = drawer.parentElement;
  const figure = workspace?.querySelector(".split .scene");
  const isBelow = drawer.offsetWidth === workspace?.offsetWidth;
  if (isBelow) (figure ?? drawer).scrollIntoView({ block: figure ? "start" : "nearest" });
}
