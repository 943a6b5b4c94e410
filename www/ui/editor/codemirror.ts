// CodeMirror, set up for Python. Import this only with `import()`, so that it costs nothing until then.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
  redo,
  undo,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import {
  Annotation,
  EditorState,
  type Extension,
  type Range,
  StateEffect,
  StateField,
} from "@codemirror/state";
import {
  type Command,
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { shared } from "../../state/work.js";
import { completions } from "./completions.js";

/** The lines that have just run, and those that ran earlier in the same tick. They count from 1. */
export interface Ran {
  lines: readonly number[];
  earlier: readonly number[];
}

export interface Memory {
  saved?: unknown;
}

interface Owner {
  attributes: Record<string, string>;
  maxBytes: number;
  /** The page's own history, if that takes the place of the editor's. */
  history?: { undo(): void; redo(): void };
  change(text: string): void;
  submit(): void;
  save(): void;
  tooLong(): void;
}

const INDENT = "    ";
const COMMANDS = { undo, redo, indentLess, indentMore };
const SAVED_FIELDS = { history: historyField };
/** The stylesheet has the colours, for both themes. */
const HIGHLIGHTER = tagHighlighter([
  { tag: tags.keyword, class: "py-keyword" },
  { tag: tags.string, class: "py-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "py-constant" },
  { tag: tags.comment, class: "py-comment" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    class: "py-name",
  },
]);

/** Marks a change that the owner made, and so need not be told of. */
const fromOwner = Annotation.define<true>();
const setMarks = StateEffect.define<DecorationSet>();
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Takes a suggestion if some are on show, and otherwise indents. */
const tab: Command = (view) => {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view) || indentMore(view);
};

/** A command that always takes its key. */
function always(act: () => void): () => boolean {
  return () => {
    act();
    return true;
  };
}

function pageHistory(page: NonNullable<Owner["history"]>): Extension {
  const back = always(() => page.undo());
  const forth = always(() => page.redo());
  // The browser's Edit menu, and a phone's own gestures, send these.
  const byInput: Record<string, () => boolean> = { historyUndo: back, historyRedo: forth };
  return [
    keymap.of([
      { key: "Mod-z", run: back },
      { key: "Mod-y", run: forth },
      { key: "Mod-Shift-z", run: forth },
    ]),
    EditorView.domEventHandlers({ beforeinput: ({ inputType }) => byInput[inputType]?.() }),
  ];
}

function extensions(owner: Owner): Extension {
  const fits = EditorState.changeFilter.of(({ docChanged, newDoc }) => {
    if (!docChanged || new TextEncoder().encode(newDoc.toString()).length <= owner.maxBytes) return true;
    owner.tooLong();
    return false;
  });
  return [
    lineNumbers(),
    owner.history ? pageHistory(owner.history) : [history(), keymap.of(historyKeymap)],
    pythonLanguage,
    indentUnit.of(INDENT),
    indentOnInput(),
    syntaxHighlighting(HIGHLIGHTER),
    bracketMatching(),
    closeBrackets(),
    search({ top: true }),
    // With no suggestion chosen, Enter always starts a new line.
    autocompletion({ override: [completions], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    marks,
    fits,
    keymap.of([
      { key: "Mod-Enter", run: always(owner.submit) },
      { key: "Mod-s", run: always(owner.save) },
      { key: "Tab", run: tab, shift: indentLess },
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
    ]),
    // A dropped file is opened by the owner, and not put into the text.
    EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
    EditorView.contentAttributes.of({ ...owner.attributes, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(fromOwner)))
        owner.change(state.doc.toString());
    }),
  ];
}

export class CodeView {
  #view: EditorView;

  constructor(
    parent: HTMLElement,
    text: string,
    private memory: Memory,
    owner: Owner,
  ) {
    const config = { extensions: extensions(owner) };
    const state = memory.saved
      ? EditorState.fromJSON(memory.saved, config, SAVED_FIELDS)
      : EditorState.create({ ...config, doc: text });
    this.#view = new EditorView({ parent, state });
  }

  setText(text: string): void {
    const old = this.#view.state.doc.toString();
    if (text === old) return;
    // After a small change, as from Undo, the cursor goes to that change. A new text is shown from its top.
    const { start, end } = shared(old, text);
    const isSmall = start + end > Math.min(old.length, text.length) / 2;
    this.#view.dispatch({
      changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
      selection: { anchor: isSmall ? text.length - end : 0 },
      scrollIntoView: isSmall && this.#view.hasFocus,
      annotations: [fromOwner.of(true), isolateHistory.of("full")],
    });
    if (!isSmall) this.#view.scrollDOM.scrollTo(0, 0);
  }

  mark(ran: Ran | undefined, mistake: number | undefined): void {
    const { doc } = this.#view.state;
    const ranges: Range<Decoration>[] = [];
    const markLine = (line: number, name: string): void => {
      if (line >= 1 && line <= doc.lines)
        ranges.push(Decoration.line({ class: name }).range(doc.line(line).from));
    };
    for (const line of ran?.lines ?? []) markLine(line, "ran");
    for (const line of ran?.earlier ?? []) if (!ran?.lines.includes(line)) markLine(line, "ran-earlier");
    if (mistake !== undefined) markLine(Math.min(mistake, doc.lines), "wrong");
    this.#view.dispatch({ effects: setMarks.of(Decoration.set(ranges, true)) });
    // The text must not move under someone who is typing.
    if (!this.#view.hasFocus) this.#reveal(ran?.lines.length ? ran.lines : mistake ? [mistake] : []);
  }

  /** Scrolls the text, but never the page around it. The last lines matter most. */
  #reveal(lines: readonly number[]): void {
    if (lines.length === 0) return;
    const view = this.#view;
    const { scrollDOM: box, state } = view;
    const block = (line: number): { top: number; bottom: number; height: number } =>
      view.lineBlockAt(state.doc.line(Math.min(Math.max(line, 1), state.doc.lines)).from);
    view.requestMeasure({
      read: () => {
        if (view.state.doc !== state.doc) return box.scrollTop;
        const first = block(Math.min(...lines));
        const last = block(Math.max(...lines));
        const margin = 2 * last.height;
        return Math.max(Math.min(box.scrollTop, first.top - margin), last.bottom + margin - box.clientHeight);
      },
      write: (top) => void (box.scrollTop = top),
    });
  }

  goTo(line: number): void {
    const { doc } = this.#view.state;
    const { to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    this.#view.dispatch({ selection: { anchor: to }, scrollIntoView: true });
    this.#view.focus();
  }

  run(command: keyof typeof COMMANDS): void {
    COMMANDS[command](this.#view);
  }

  destroy(): void {
    this.memory.saved = this.#view.state.toJSON(SAVED_FIELDS);
    this.#view.destroy();
  }
}
