// What stands in for the rules when the algorithm is a program.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { moved } from "../../state/moves.js";
import { withPythonVersion } from "../../state/programs.js";
import { programOf } from "../../state/state.js";
import { useLab } from "../../ui/context.js";
import { DECLARATIONS, type Entry, HANDLERS, MEMBERS } from "../../ui/editor/reference.js";
import { Button } from "../../ui/fields.js";
import { classes } from "../../ui/format.js";
import { HelpLink } from "../help/link.js";
import { saveStubs } from "../write/stubs.js";
import type { Player } from "./player.js";

/** The source, with the lines that have just run. */
export function Listing({ player }: { player: Player }): JSX.Element {
  const lab = useLab();
  const { lines, alsoLines } = player.slowStatus.value;
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const body = list.current?.parentElement;
    const line = list.current?.querySelectorAll<HTMLElement>(".ran");
    const last = line?.[line.length - 1];
    if (!body || !last) return;
    const top = last.offsetTop - body.scrollTop;
    if (top < 0 || top + last.offsetHeight > body.clientHeight)
      body.scrollTop = last.offsetTop - 0.7 * body.clientHeight;
  }, [lines.join()]);
  const source = (lab.keys.program ?? "").trimEnd().split("\n");
  return (
    <>
      <ol ref={list} class="listing">
        {source.map((text, at) => (
          <li class={classes(lines.includes(at + 1) ? "ran" : alsoLines.includes(at + 1) && "ran-earlier")}>
            {text}
          </li>
        ))}
      </ol>
      <p class="hint">It assumes {lab.form.algorithm.assumptions.join("; ")}.</p>
      <EditButton />
    </>
  );
}

/** Opens the algorithm in Write, if it is a program or has a version in Python. */
export function EditButton(): JSX.Element | null {
  const lab = useLab();
  const { algorithm, program } = lab.keys;
  const example = lab.engine.programs().examples.find((each) => each.algorithm === algorithm);
  if (!(program || example) || !lab.shows("views")) return null;
  const edit = (): boolean =>
    lab.act((state) => {
      const inWrite = moved(lab.engine, state, "write");
      if (!example || programOf(inWrite) !== undefined) return inWrite;
      return withPythonVersion(lab.engine, inWrite, example.source);
    });
  return (
    <Button class="link" onClick={edit}>
      Edit this algorithm
    </Button>
  );
}

/** Beside the editor, the source needs no second copy. */
export function Reference(): JSX.Element {
  const { engine } = useLab();
  const rows = (entries: Entry[], before: string): JSX.Element[] =>
    entries.map(([name, rest, meaning]) => (
      <div>
        <dt>
          <code>{before + name + rest}</code>
        </dt>
        <dd>{meaning}</dd>
      </div>
    ));
  return (
    <>
      <p class="row reference-link">
        <HelpLink page="programs">Read how to write a program, in Help</HelpLink>
        <Button
          class="link"
          title="So that your own editor knows these names"
          onClick={() => saveStubs(engine)}
        >
          Save the type stubs
        </Button>
      </p>
      <dl class="reference">
        {rows(HANDLERS, "def ")}
        {rows(MEMBERS, "self.")}
        {rows([["print", "(…)", "Adds a line to the Events tab."], ...DECLARATIONS], "")}
      </dl>
    </>
  );
}
