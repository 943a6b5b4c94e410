// Markdown as elements. A lesson may be a stranger's, so none of its text ever becomes HTML.
import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChildren, type ComponentType, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { Formula, Prose, Term } from "../../ui/prose.js";
import { isComment } from "./lesson.js";
import { LessonLink } from "./navigation.js";

/** `&nbsp;` and its like. The browser knows their names. */
const decoded = (text: string): string =>
  text.replaceAll(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(`<pre>${entity}`, "text/html").body.textContent,
  );

export interface LinkProps {
  href: string;
  children: ComponentChildren;
}

/** What differs between a lesson and a page of Help: where links lead, and whether emphasis marks a term. */
export const Dialect = createContext<{ isManual: boolean; Link: ComponentType<LinkProps> }>({
  isManual: false,
  Link: LinkInLesson,
});

/** What a heading and a link to it have in common. */
export const anchorOf = (text: string): string => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, "");

/** `plain` is for text inside a button, which can hold no link and no tip. */
export function Text({ tokens, plain = false }: { tokens: Token[]; plain?: boolean }): JSX.Element {
  const { engine } = useLab();
  const { isManual, Link } = useContext(Dialect);
  const all = (some: Token[] = []): ComponentChildren => some.map(one);
  const one = (given: Token): ComponentChildren => {
    if (given.type === "formula")
      return plain ? (
        // MathML alone gives a button no name.
        <span role="math" aria-label={given.text}>
          <Prose text={`$${given.text}$`} plain />
        </span>
      ) : (
        <Formula text={given.text} display={given.display} />
      );
    const token = given as MarkedToken;
    switch (token.type) {
      case "heading": {
        const Heading = token.depth <= 2 ? "h3" : "h4";
        return (
          <Heading data-anchor={anchorOf(token.text)} tabIndex={-1}>
            {all(token.tokens)}
          </Heading>
        );
      }
      case "paragraph":
        return <p>{all(token.tokens)}</p>;
      case "blockquote":
        return <blockquote>{all(token.tokens)}</blockquote>;
      case "list": {
        const items = token.items.map((item) => <li>{all(item.tokens)}</li>);
        return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
      }
      case "table":
        return <Table token={token} />;
      case "code":
        return <pre tabIndex={0}>{token.text}</pre>;
      case "codespan":
        return <code>{token.text}</code>;
      case "strong":
        return <strong>{all(token.tokens)}</strong>;
      case "em": {
        const word = token.text.replaceAll(/\s+/g, " ");
        const isTerm = !plain && !isManual && !word.includes(",") && engine.explanation(word) !== "";
        return isTerm ? <Term word={word} /> : <em>{all(token.tokens)}</em>;
      }
      case "del":
        return <del>{all(token.tokens)}</del>;
      case "link":
        return plain ? all(token.tokens) : <Link href={token.href}>{all(token.tokens)}</Link>;
      // Loading a picture would tell its server who is reading.
      case "image":
        return plain ? token.text : <Link href={token.href}>{token.text || "Picture"}</Link>;
      case "text":
        return token.tokens ? all(token.tokens) : decoded(token.text);
      case "escape":
        return token.text;
      case "br":
        return <br />;
      case "hr":
        return <hr />;
      case "space":
      case "def":
        return null;
      default: {
        const text = isComment(token) ? token.raw.replaceAll(/<!--[^]*?(-->|$)/g, "") : token.raw;
        return "block" in token && token.block && text.trim() ? <p>{text}</p> : text;
      }
    }
  };
  return <>{all(tokens)}</>;
}

/** Leads to another lesson or to the web. Any other address is left as text. */
function LinkInLesson({ href, children }: LinkProps): JSX.Element {
  const lesson = /^(?:\.\/)?([\w-]+)\.md$/.exec(href)?.[1];
  return lesson ? (
    <LessonLink name={lesson}>{children}</LessonLink>
  ) : (
    <WebLink href={href}>{children}</WebLink>
  );
}

export function WebLink({ href, children }: LinkProps): JSX.Element {
  return /^(https?:\/\/|mailto:)/i.test(href) ? (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    <>{children}</>
  );
}

function Table({ token: { header, rows } }: { token: Tokens.Table }): JSX.Element {
  const row = (cells: Tokens.TableCell[]): JSX.Element => (
    <tr>
      {cells.map(({ tokens, header: isHeading, align }) => {
        const Cell = isHeading && tokens.length > 0 ? "th" : "td";
        return (
          <Cell style={{ textAlign: align ?? "left" }}>
            <Text tokens={tokens} />
          </Cell>
        );
      })}
    </tr>
  );
  return (
    <div class="table" tabIndex={0}>
      <table>
        <thead>{row(header)}</thead>
        <tbody>{rows.map(row)}</tbody>
      </table>
    </div>
  );
}
