// A Python editor with its buttons, for Write, lessons and homework. It changes no scenario.
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Engine } from "../../engine/instance.js";
import { saveStubs } from "../../views/write/stubs.js";
import { useLab } from "../context.js";
import { Button, FileButton } from "../fields.js";
import { bytesOf, download, openFile } from "../files.js";
import { className, grouped } from "../format.js";
import { IconButton, type IconName } from "../icon.js";
import type { CodeView, Memory, Ran } from "./codemirror.js";
import { isTests } from "./reference.js";

export type { Memory, Ran };

export interface Mistake {
  /** From 1. */
  line?: number;
  text: string;
  /** A button after the text. */
  action?: { title: string; act(): void };
}

export interface EditorProps {
  /** The text. A value that was not typed here replaces it. */
  value: string;
  onChange(text: string): void;
  /** A file has been opened. By default, its text goes to `onChange`. */
  onOpen?(text: string): void;
  /** The text has been saved as a file. */
  onSave?(): void;
  /** Ctrl+Enter or Command+Enter. */
  onSubmit?(): void;
  /** Its name for screen readers. */
  label?: string;
  /** The lines to highlight. */
  ran?: Ran;
  mistake?: Mistake;
  /** A line to mark as wrong, if no mistake has one. */
  failedAt?: number;
  /** Keeps the undo history and the cursor while the editor is not on show. Start with `{}`. */
  memory?: Memory;
  /** Controls before and after the editor's own buttons. */
  first?: ComponentChildren;
  last?: ComponentChildren;
  /** Shown between the buttons and the text. */
  children?: ComponentChildren;
}

/** `class ChangRoberts(Node)` is saved as chang_roberts.py. */
function fileName(source: string): string {
  const name = isTests(source) ? "tests" : (className(source) ?? "election");
  return `${name.replaceAll(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase()}.py`;
}

async function sourceIn(engine: Engine, file: File, maxBytes: number): Promise<string> {
  if (file.size > maxBytes) throw new Error(`A program has at most ${grouped(maxBytes)} bytes.`);
  const text = engine.fileText(await bytesOf(file));
  return text.replaceAll(/\r\n?/g, "\n");
}

export function Editor(props: EditorProps): JSX.Element {
  const { value, ran, mistake, label = "Python program" } = props;
  const wrongLine = mistake?.line ?? props.failedAt;
  const lab = useLab();
  const { maxBytes } = useMemo(() => lab.engine.programs(), []);
  const parent = useRef<HTMLDivElement>(null);
  const hint = useId();
  const [code, setCode] = useState<CodeView>();
  const latest = useRef(props);
  latest.current = props;

  const save = (): void => {
    const { value: text, onSave } = latest.current;
    download(fileName(text), new Blob([text], { type: "text/x-python" }));
    onSave?.();
  };
  const open = (file: File): void =>
    void sourceIn(lab.engine, file, maxBytes).then(
      (text) => (latest.current.onOpen ?? latest.current.onChange)(text),
      (error: unknown) => lab.fail(error, `${file.name} could not be opened. `),
    );

  useLayoutEffect(() => {
    let view: CodeView | undefined;
    let gone = false;
    // CodeMirror is in the same file, but none of it runs until now.
    const start = async (): Promise<void> => {
      const module = await import("./codemirror.js");
      if (gone || !parent.current) return;
      view = new module.CodeView(parent.current, latest.current.value, props.memory ?? {}, {
        attributes: { "aria-label": label, "aria-describedby": hint },
        maxBytes,
        history: lab.showsHistory ? lab.history : undefined,
        change: (text) => latest.current.onChange(text),
        submit: () => latest.current.onSubmit?.(),
        save,
        tooLong: () => lab.say(`A program has at most ${grouped(maxBytes)} bytes.`, "error"),
      });
      setCode(view);
    };
    start().catch((error: unknown) => lab.fail(error));
    return () => {
      gone = true;
      view?.destroy();
    };
  }, []);
  useLayoutEffect(() => code?.setText(value), [code, value]);
  useLayoutEffect(
    () => code?.mark(ran, wrongLine),
    [code, value, ran?.lines.join(), ran?.earlier.join(), wrongLine],
  );

  // Any other file goes on to the page, which knows scenarios, labels and networks.
  const onDrop = (event: DragEvent): void => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    if (/\.py$/i.test(file.name) || !lab.shows("settings")) open(file);
    else void openFile(lab, file);
  };
  const onDragOver = (event: DragEvent): void => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  /** These leave the focus in the text, so that a phone's keyboard stays open. */
  const tool = (name: string, icon: IconName, act: () => void, kind = ""): JSX.Element => (
    <IconButton
      class={`tool ${kind}`}
      icon={icon}
      name={name}
      onMouseDown={(event) => event.preventDefault()}
      onClick={act}
    />
  );
  return (
    <div class="editor" onDragOver={onDragOver} onDrop={onDrop}>
      <div class="row tools">
        {props.first}
        <FileButton title="Open" aria-label="Open a Python file" accept=".py,.txt,text/*" open={open} />
        <Button title="Save as a Python file" onClick={save}>
          Save
        </Button>
        {/* An owner that hears of a save offers the stubs then. */}
        {!isTests(value) && !props.onSave && (
          <Button
            class="quiet"
            title="Saves hustings.pyi. Put it beside your program, and your own editor knows the import."
            onClick={() => saveStubs(lab.engine)}
          >
            Type stubs
          </Button>
        )}
        {!lab.showsHistory && tool("Undo in the editor", "undo", () => code?.run("undo"))}
        {!lab.showsHistory && tool("Redo in the editor", "redo", () => code?.run("redo"))}
        {tool("Indent less", "outdent", () => code?.run("indentLess"), "touch")}
        {tool("Indent more", "indent", () => code?.run("indentMore"), "touch")}
        {props.last}
      </div>
      {props.children}
      <div class="source">
        <div ref={parent} class="code-view" />
        <p id={hint} class="keys">
          Tab indents. To leave, press Esc and then Tab.
        </p>
      </div>
      <div class="mistake" role="status">
        {mistake && <MistakeText mistake={mistake} goTo={(line) => code?.goTo(line)} />}
      </div>
    </div>
  );
}

function MistakeText({ mistake, goTo }: { mistake: Mistake; goTo(line: number): void }): JSX.Element {
  const { line, text, action } = mistake;
  return (
    <p>
      <WithCode text={text} />{" "}
      {line !== undefined && (
        <Button class="link" onClick={() => goTo(line)}>
          Go to line {line}
        </Button>
      )}{" "}
      {action && (
        <Button class="link" onClick={action.act}>
          {action.title}
        </Button>
      )}
    </p>
  );
}

/** Text in which backticks mark code. */
export function WithCode({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>;
}
