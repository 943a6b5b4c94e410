// The answer to a `break` question: a scenario that the student changes and plays.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Field as FieldInfo, Keys } from "../../../build/bindings.js";
import { only } from "../../state/keys.js";
import { LabContext } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { Paste } from "../../ui/paste.js";
import { InForce } from "../in-force.js";
import { Setting } from "../setting.js";
import { Explanation, Network, Said, useInnerLab } from "./inner.js";
import type { AnswerProps } from "./props.js";

/** These are made by pointing at the network, and listed in words. */
const LISTED = ["faults", "slow", "schedule", "elections"];
/** Few answers need these to be typed. */
const RARE = ["schedule", "coins", "directions", "seed", "until"];

/** An answer may always change the limit, the end and the seed, but that seldom helps. */
function useful(fields: FieldInfo[]): FieldInfo[] {
  const isRandom = fields.some(({ key }) => ["delay", "loss", "duplication", "coins"].includes(key));
  return fields.filter(
    (field) => ({ limit: false, until: field.default, seed: isRandom })[field.key] ?? true,
  );
}

interface BreakProps extends AnswerProps {
  /** Shows the verdict of the student's run. */
  judged?: boolean;
  /** The mark, which goes under the buttons. */
  outcome?: ComponentChildren;
}

export function BreakAnswer(props: BreakProps): JSX.Element {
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
  lab.allowed = question.allowed;

  const canIntervene = question.changes.some((key) => key === "faults" || key === "schedule");
  const parts = {
    panels: `network,story,rules${judged ? ",verdict" : ""}`,
    controls: `play,timeline${canIntervene ? ",adversary" : ""}`,
  };
  const open = (text: string): boolean =>
    lab.open(() =>
      engine.read({ ...runOf(text.trim() ? engine.tried(scenario, text) : scenario), ...parts }),
    );
  /** Changes what is on show, but not the answer. */
  const showing = (action: () => void): void => {
    opening.current = true;
    lab.history.unrecorded(action);
    opening.current = false;
  };
  useLayoutEffect(() => {
    if (answer === shown.current) return;
    shown.current = answer;
    showing(() => {
      if (open(answer)) return;
      const refusal = lab.message.value;
      open("");
      lab.message.value = refusal;
    });
  }, [answer]);
  useLayoutEffect(() => {
    if (judged) showing(() => lab.change({ ...parts, step: "end" }));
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
  // The help of a list names every kind of item, and the question may allow only one.
  const settings = (areRare: boolean): JSX.Element[] =>
    fields
      .filter(({ key }) => RARE.includes(key) === areRare)
      .map((field) => (
        <Setting key={field.key} field={field} withHelp={!["faults", "schedule"].includes(field.key)} />
      ));
  return (
    <LabContext.Provider value={lab}>
      <div class="bench">
        <div class="work">
          <div ref={changes} class="section">
            <div class="form">{settings(false)}</div>
            <InForce only={fields.map(({ key }) => key).filter((key) => LISTED.includes(key))} />
            <details>
              <summary>Other ways to answer</summary>
              <div class="form">
                {settings(true)}
                <Paste
                  title="Or paste a link"
                  help="If you have built your answer in the playground."
                  take={open}
                />
              </div>
            </details>
          </div>
          <div class="row">
            {props.children}
            {!lab.showsHistory && (
              <Button off={!lab.history.canUndo} onClick={() => lab.history.undo()}>
                Undo
              </Button>
            )}
            <Button off={!answer} onClick={() => open("")}>
              Start again
            </Button>
            <span class="hint">
              {answer ? "The run on show is your answer." : "You have changed nothing yet."}
            </span>
          </div>
          {/* Under the buttons, so that a remark on a field that is left does not move them from under a click. */}
          <Said />
          {props.outcome}
        </div>
        <Network changeable={question.changes} />
        <Explanation />
      </div>
    </LabContext.Provider>
  );
}
