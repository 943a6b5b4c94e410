// The answer to a `break` question: a scenario that the student changes and plays.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Field as FieldInfo, Keys } from "../../../build/bindings.js";
import { only } from "../../state/lab.js";
import { LabContext } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { Paste } from "../../ui/paste.js";
import { Setting } from "../settings.js";
import { Explanation, Network, Said, useInnerLab } from "./inner.js";
import type { AnswerProps } from "./props.js";

/** An answer may always change the limit, the end and the seed, but that seldom helps. */
function useful(fields: FieldInfo[]): FieldInfo[] {
  const isRandom = fields.some(({ key }) => ["delay", "loss", "duplication", "coins"].includes(key));
  return fields.filter(
    (field) => ({ limit: false, until: field.default, seed: isRandom })[field.key] ?? true,
  );
}

/** `judged` shows the verdict of the student's run. */
export function BreakAnswer(props: AnswerProps & { judged?: boolean }): JSX.Element {
  const { scenario, question, answer, judged } = props;
  const latest = useRef(props);
  latest.current = props;
  /** The answer that the run on show stands for. */
  const shown = useRef<string | undefined>(undefined);
  const opening = useRef(false);
  const lab = useInnerLab((type) => {
    if (type === "change" && !opening.current) latest.current.change((shown.current = answerFor(lab.keys)));
  });
  const { engine } = lab;
  const runOf = (keys: Keys): Keys => only(keys, (key) => key === "positions" || engine.shapesRun(key));
  /** Throws if the question does not allow these changes. */
  const answerFor = (keys: Keys): string => {
    const asked = latest.current.scenario;
    const isSame = lab.identity([], keys) === lab.identity([], asked);
    return isSame ? "" : engine.readAnswer(asked, engine.toLink(runOf(keys)));
  };
  lab.guard = answerFor;

  const canIntervene = question.changes.some((key) => key === "faults" || key === "schedule");
  const parts = {
    panels: `network,story,rules${judged ? ",verdict" : ""}`,
    controls: `play,timeline${canIntervene ? ",adversary" : ""}`,
  };
  const open = (text: string, undoable = true): boolean =>
    lab.open(
      () => engine.read({ ...runOf(text.trim() ? engine.tried(scenario, text) : scenario), ...parts }),
      {
        undoable,
      },
    );
  useLayoutEffect(() => {
    if (answer === shown.current) return;
    [opening.current, shown.current] = [true, answer];
    if (!open(answer, false)) {
      const refusal = lab.message.value;
      open("", false);
      lab.message.value = refusal;
    }
    opening.current = false;
  }, [answer]);
  useLayoutEffect(() => {
    opening.current = true;
    if (judged) lab.change({ ...parts, step: "end" });
    opening.current = false;
  }, [judged]);

  const isRefused = lab.refusesField;
  useLayoutEffect(() => props.refuse?.(isRefused), [isRefused]);
  const changes = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // What is still being typed must outlast a reload too.
    const commit = (): void =>
      changes.current
        ?.querySelectorAll(".field textarea[name]")
        .forEach((box) => box.dispatchEvent(new Event("change")));
    addEventListener("pagehide", commit);
    return () => removeEventListener("pagehide", commit);
  }, []);

  const fields = lab.isOpen
    ? useful(lab.form.fields.filter(({ key }) => question.changes.includes(key)))
    : [];
  return (
    <LabContext.Provider value={lab}>
      <div class="bench">
        <div class="work">
          <div ref={changes} class="changes">
            {fields.map((field) => (
              <Setting key={field.key} field={field} withHelp />
            ))}
            <Paste
              title="Or paste a link"
              help="If you have built your answer in the playground."
              take={open}
            />
          </div>
          <Said />
          <div class="row">
            {props.children}
            <Button off={!lab.canUndo} onClick={() => lab.undo()}>
              Undo
            </Button>
            <Button off={!answer} onClick={() => open("")}>
              Start again
            </Button>
            <span class="hint">
              {answer ? "The run on show is your answer." : "You have changed nothing yet."}
            </span>
          </div>
        </div>
        <Network />
        <Explanation />
      </div>
    </LabContext.Provider>
  );
}
