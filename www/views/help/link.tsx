// The ways into Help.
import type { ComponentChildren, JSX } from "preact";
import PAGES from "../../../build/manual-pages.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";

interface LinkProps {
  /** A file's name in docs/, without its ending. */
  page: string;
  /** A heading, as in a link to it. */
  section?: string;
  class?: string;
  children?: ComponentChildren;
}

/** It shows the page's title unless it has `children`. Where Help cannot be reached, it shows nothing. */
export function HelpLink({ page, section, class: look, children }: LinkProps): JSX.Element | null {
  const lab = useLab();
  const { root } = lab;
  if (!root.shows("views") && root.view !== "help") return null;
  const topic = section ? `${page}:${section}` : page;
  const words = children ?? PAGES.find(({ id }) => id === page)?.title;
  const current = look && root.keys.topic?.split(":")[0] === page ? "page" : undefined;
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    root.change({ view: "help", topic });
    root.visits.value++;
  };
  // Only the whole page has an address that a link could lead to.
  return root.host.isPage ? (
    <a class={look} href={`#v=1&view=help&topic=${topic}`} aria-current={current} onClick={onClick}>
      {words}
    </a>
  ) : (
    <Button class={look ?? "link"} aria-current={current} onClick={onClick}>
      {words}
    </Button>
  );
}

const PAGE_OF_VIEW: Record<string, string> = {
  learn: "lessons",
  watch: "watch",
  write: "write",
  measure: "measure",
  break: "break",
  papers: "measure",
  homework: "homework",
};

/** Opens the page about the view on show. */
export function HelpButton(): JSX.Element {
  const lab = useLab();
  const isOpen = lab.view === "help";
  const topic = PAGE_OF_VIEW[lab.view];
  return (
    <Button
      class="quiet"
      aria-current={isOpen ? "page" : undefined}
      onClick={() => isOpen || lab.change({ view: "help", topic })}
    >
      Help
    </Button>
  );
}
