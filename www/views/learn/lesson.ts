// Reads a lesson's Markdown into text, figures and questions. docs/lessons.md has the format.
import { Lexer, Marked, type Token, type Tokens, type TokenizerExtension } from "marked";

export interface Variant {
  /** The text of its button. A figure's only variant has none. */
  title: string;
  /** Its scenario, as in a link. */
  link: string;
}

export interface FigureBlock {
  kind: "figure";
  name: string;
  variants: Variant[];
  program?: string;
  /** The property that the reader must break. */
  goal?: string;
  /** Shown once the reader has used the figure. */
  explanation?: Token[];
}

export interface QuestionBlock {
  kind: "question";
  prompt: Token[];
  choices: { text: Token[]; correct: boolean; feedback: Token[] }[];
}

export type Block = { kind: "text"; token: Token } | FigureBlock | QuestionBlock;

export interface Lesson {
  title: Token[];
  blocks: Block[];
}

/** `$2n − 1$`, or `$$…$$` on a line of its own. "$5 and $6" is not a formula. */
const FORMULA: TokenizerExtension = {
  name: "formula",
  level: "inline",
  start: (source) => source.indexOf("$"),
  tokenizer(source) {
    const [raw, shown, inline] = /^\$\$([^$]+)\$\$|^\$(?!\s)([^$]*[^\s$])\$(?!\d)/.exec(source) ?? [];
    return raw ? { type: "formula", raw, text: (shown ?? inline)?.trim(), display: !!shown } : undefined;
  },
};

const FRONT_MATTER = /^\s*---\n\w+:[^]*?\n---\n/;
const MAX_LEVELS = 40;
/** More pieces than this would hold the page up. A formula or a figure counts as several. */
const MAX_PIECES = 8000;
const FORMULA_PIECES = 8;
const FIGURE_PIECES = 80;
/** For the squares of the numbers of signs in the paragraphs, since marked tries each pair of signs. */
const MAX_PAIRS = 400_000;
const markdown = new Marked({ extensions: [FORMULA] });

/** Leaves a paragraph as plain text if its signs would take too long to pair up. */
class QuickLexer extends Lexer {
  #pairsLeft = MAX_PAIRS;

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    const pairs = (text.match(/[*_~[<`$]/g)?.length ?? 0) ** 2;
    if (pairs <= this.#pairsLeft) {
      this.#pairsLeft -= pairs;
      return super.inlineTokens(text, tokens);
    }
    tokens.push({ type: "text", raw: text, text });
    return tokens;
  }
}

export const inside = (token: Token | undefined): Token[] => (token as Tokens.Generic)?.tokens ?? [];
export const isComment = (token: Token): boolean => token.type === "html" && /^\s*<!--/.test(token.raw);
const languageOf = (token: Token | undefined): string[] =>
  token?.type === "code" ? ((token as Tokens.Code).lang ?? "").toLowerCase().split(/\s+/) : [];

function figure({ text }: Tokens.Code, name: string): FigureBlock {
  const [shared, variants]: [string[], Variant[]] = [[], []];
  let goal;
  for (const line of text.split("\n").map((each) => each.trim())) {
    const [, title, rest = ""] = (/^\w+=/.test(line) ? null : /^(.+?):\s+(.+)$/.exec(line)) ?? [];
    if (title?.toLowerCase() === "goal") goal = rest.toLowerCase();
    else if (title && /^(\w+=|#|\w+:\/\/)/.test(rest)) variants.push({ title, link: rest });
    // A sentence may hold "&", and may end in a full stop that a link would lose.
    else if (line.startsWith("prompt=")) shared.push(`prompt=${encodeURIComponent(line.slice(7))}%20`);
    else if (line) shared.push(line);
  }
  if (variants.length === 0) variants.push({ title: "", link: "" });
  // A whole address must come first, whichever line has it.
  for (const variant of variants)
    variant.link = (variant.link.includes("#") ? [variant.link, ...shared] : [...shared, variant.link])
      .filter(Boolean)
      .join("&");
  return { kind: "figure", name, variants, goal };
}

function choice(item: Tokens.ListItem): QuestionBlock["choices"][number] {
  const [first, ...rest] = item.tokens.filter(({ type }) => type !== "checkbox" && type !== "space");
  return {
    text: inside(first).filter(({ type }) => type !== "checkbox"),
    correct: !!item.checked,
    feedback: rest.flatMap((token) => (token.type === "blockquote" ? inside(token) : [token])),
  };
}

function choicesOf(token: Token | undefined): QuestionBlock["choices"] | undefined {
  const items = token?.type === "list" ? (token as Tokens.List).items : [];
  const isQuestion = items.every(({ task }) => task) && items.some(({ checked }) => checked);
  return isQuestion ? items.map(choice) : undefined;
}

/** How much there is to show. It is infinite if the tokens are nested more than `levels` deep. */
function piecesIn(tokens: Token[], levels: number): number {
  let pieces = 0;
  for (const token of tokens) {
    if (levels === 0) return Infinity;
    const {
      items,
      header = [],
      rows = [],
    } = token as Partial<Omit<Tokens.List, "type"> & Omit<Tokens.Table, "type">>;
    const inCells = [...header, ...rows.flat()].flatMap((cell) => cell.tokens);
    pieces += token.type === "formula" ? FORMULA_PIECES : 1 + header.length * rows.length;
    if (languageOf(token)[0] === "figure") pieces += FIGURE_PIECES;
    // Each entity is read by a parser of its own.
    if (token.type === "text") pieces += FORMULA_PIECES * (token.raw.match(/&#?\w+;/g)?.length ?? 0);
    pieces += piecesIn([...(items ?? inside(token)), ...inCells], levels - 1);
  }
  return pieces;
}

/** marked gives each row of a table as many cells as its header has, however short the row is. */
function mayHaveHugeTable(source: string): boolean {
  const cells = (lines: string[]): number =>
    lines.length *
    Math.max(...lines.map((line) => (/^[\s>|:-]+$/.test(line) ? line.split("|").length - 1 : 0)));
  return source.split(/\n *\n/).some((block) => cells(block.split("\n")) > MAX_PIECES);
}

function tokensOf(source: string): Token[] {
  try {
    if (!mayHaveHugeTable(source)) {
      const tokens = new QuickLexer(markdown.defaults).lex(source.replace(FRONT_MATTER, ""));
      if (piecesIn(tokens, MAX_LEVELS) <= MAX_PIECES) return tokens;
    }
  } catch {
    // Only nesting can overflow the stack.
  }
  return markdown.lexer(
    "This lesson cannot be shown, as it has too many parts, or they are nested too deeply.",
  );
}

export function readLesson(source: string): Lesson {
  const tokens = tokensOf(source).filter(({ type }) => type !== "space");
  const heading = tokens.findIndex((token) => !isComment(token));
  const title = tokens[heading]?.type === "heading" ? inside(tokens.splice(heading, 1)[0]) : [];
  const blocks: Block[] = [];
  for (let token; (token = tokens.shift());) {
    const [language, name = ""] = languageOf(token);
    const choices = token.type === "paragraph" && choicesOf(tokens[0]);
    if (language === "figure") {
      const block = figure(token as Tokens.Code, name);
      if (languageOf(tokens[0]).join() === "python,program")
        block.program = `${(tokens.shift() as Tokens.Code).text}\n`;
      if (tokens[0]?.type === "blockquote") block.explanation = inside(tokens.shift());
      blocks.push(block);
    } else if (choices) {
      tokens.shift();
      blocks.push({ kind: "question", prompt: inside(token), choices });
    } else blocks.push({ kind: "text", token });
  }
  return { title, blocks };
}
