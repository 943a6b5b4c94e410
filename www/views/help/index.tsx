// Help: the users' pages of docs/. They are unpacked only when it is opened.
import { signal } from "@preact/signals";
import { Lexer } from "marked";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import PAGES from "../../../build/manual-pages.js";
import packed from "../../../build/manual.js";
import { unzipped } from "../../engine/module.js";
import type { Lab, ViewModel } from "../../state/lab.js";
import { useLab } from "../../ui/context.js";
import { Select } from "../../ui/fields.js";
import { anchorOf, Dialect, type LinkProps, Text, WebLink } from "../learn/text.js";
import type { View } from "../view.js";
import { HelpLink } from "./link.js";

type Page = (typeof PAGES)[number];

const LISTED = PAGES.filter(({ parent }) => !parent);

class Manual implements ViewModel {
  /** Each page's Markdown, by its id. */
  readonly sources = signal<Record<string, string> | undefined>(undefined);

  constructor(lab: Lab) {
    unzipped(packed)
      .json()
      .then(
        (sources: Record<string, string>) => (this.sources.value = sources),
        (error: unknown) => lab.fail(error),
      );
  }

  follow(): void {}

  leave(): void {}

  dispose(): void {}
}

function Help(): JSX.Element {
  const lab = useLab();
  const [id = LISTED[0]?.id, section] = lab.keys.topic?.split(":") ?? [];
  const page = PAGES.find((each) => each.id === id);
  const source = page && lab.use(Manual).sources.value?.[page.id];
  const tokens = useMemo(() => new Lexer().lex(source ?? "").filter((token) => !isTitle(token)), [source]);
  const dialect = useMemo(
    () => ({ isManual: true, Link: (props: LinkProps) => <Link from={page} {...props} /> }),
    [page],
  );
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const headings = [...(article.current?.querySelectorAll<HTMLElement>("[data-anchor]") ?? [])];
    const wanted = section && headings.find(({ dataset }) => dataset.anchor === anchorOf(section));
    if (!source || !lab.host.isPage) return undefined;
    // After the frame has put back where the view was scrolled.
    const request = requestAnimationFrame(() => {
      if (wanted) wanted.scrollIntoView();
      else article.current?.closest(".lab")?.scrollTo(0, 0);
      if (!article.current?.parentElement?.querySelector("select:focus"))
        (wanted || headings[0])?.focus({ preventScroll: true });
    });
    return () => cancelAnimationFrame(request);
  }, [source, section, lab.visits.value]);
  return (
    <div class="learn with-contents help">
      <Contents open={page?.parent || page?.id} />
      <article ref={article} class="lesson manual">
        <p class="count">{page?.parent ? <HelpLink page={page.parent} /> : "Help"}</p>
        <h2 tabIndex={-1} data-anchor="">
          {page?.title ?? "Help"}
        </h2>
        {!page && <p role="alert">There is no page “{id}”. Choose one from the list.</p>}
        <Dialect.Provider value={dialect}>
          <Text key={id} tokens={tokens} />
        </Dialect.Provider>
      </article>
    </div>
  );
}

const isTitle = (token: { type: string; depth?: number }): boolean =>
  token.type === "heading" && token.depth === 1;

/** A list where there is room, and otherwise a menu. */
function Contents({ open }: { open: string | undefined }): JSX.Element {
  const lab = useLab();
  const Tag = lab.host.isPage ? "nav" : "div";
  return (
    <Tag class="contents" aria-label={lab.host.isPage ? "Pages of Help" : undefined}>
      <ol>
        {LISTED.map(({ id }) => (
          <li>
            <HelpLink page={id} class="entry" />
          </li>
        ))}
      </ol>
      <Select
        aria-label="Page of Help"
        options={LISTED.map(({ id, title }) => [id, title] as const)}
        value={open ?? ""}
        choose={(topic) => lab.change({ topic })}
      />
    </Tag>
  );
}

/** Leads to another page, or to the web. A link to any other file of the repository is left as text. */
function Link({ from, href, children }: LinkProps & { from: Page | undefined }): JSX.Element {
  const target = new URL(href, `file:///docs/${from?.path}`);
  const page = PAGES.find(({ path }) => target.protocol === "file:" && target.pathname === `/docs/${path}`);
  if (!page) return <WebLink href={href}>{children}</WebLink>;
  return (
    <HelpLink page={page.id} section={target.hash.slice(1) || undefined}>
      {children}
    </HelpLink>
  );
}

export const HELP: View = {
  id: "help",
  title: "Help",
  Component: Help,
  Model: Manual,
  hasSettings: false,
  hasConventions: false,
};
