// Reads a lesson's Markdown into text, figures and questions. docs/lessons.md has the format.
import { Marked, type Token, type Tokens, type TokenizerExtension } from "marked";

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
const markdown = new Marked({ extensions: [FORMULA] });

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

const fits = (tokens: Token[], levels: number): boolean =>
  tokens.every((token) => levels > 0 && fits((token as Tokens.List).items ?? inside(token), levels - 1));

function tokensOf(source: string): Token[] {
  try {
    const tokens = markdown.lexer(source.replace(FRONT_MATTER, ""));
    if (fits(tokens, MAX_LEVELS)) return tokens;
  } catch {
    // Only nesting can overflow the stack.
  }
  return markdown.lexer("This lesson cannot be shown, as its lists or quotations are nested too deeply.");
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
