// The answers that have no run of their own: a value, a formula, words, an order, and each phase's survivors.
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { Button, Field, TextInput, toggled } from "../../ui/fields.js";
import { Formula } from "../../ui/prose.js";
import { Tiles } from "../../ui/tiles.js";
import { type AnswerProps, reading } from "./props.js";

export function ShortAnswer(props: AnswerProps): JSX.Element {
  const { kind } = props.question;
  if (kind === "survivors") return <Survivors {...props} />;
  if (kind === "formula") return <FormulaLine {...props} />;
  if (kind === "text") return <Words {...props} />;
  return isOrder(kind) ? <Order {...props} /> : <Line title="Your answer" {...props} />;
}

export const isOrder = (kind: string): boolean => kind === "worst" || kind === "best";

/** The last answer that could be read, so that the buttons stay still while the next one is being typed. */
export function useClean({ scenario, answer }: Pick<AnswerProps, "scenario" | "answer">): string {
  const lab = useLab();
  const last = useRef("");
  const { clean = "", fault } = useMemo(() => reading(lab, scenario, answer), [scenario, answer]);
  if (!fault) last.current = clean;
  return last.current;
}

function Line({
  title,
  question,
  answer,
  change,
  submit,
  children,
}: AnswerProps & { title: string }): JSX.Element {
  return (
    <Field title={title} help={question.hint}>
      {(id) => (
        <>
          <TextInput id={id} value={answer} change={change} submit={submit} />
          {children}
        </>
      )}
    </Field>
  );
}

/** Shows the formula typeset, so that a missing bracket can be seen. */
function FormulaLine(props: AnswerProps): JSX.Element {
  const clean = useClean(props);
  return (
    <>
      <Line title="Your formula" {...props} />
      <div class="read-as">
        {clean && (
          <>
            <span class="hint">Read as</span>
            <Formula text={clean} display />
          </>
        )}
      </div>
    </>
  );
}

function Words({ question, answer, change }: AnswerProps): JSX.Element {
  return (
    <Field title="Your answer" help={question.hint}>
      {(id) => (
        <textarea
          id={id}
          class="prose words"
          rows={7}
          value={answer}
          onInput={({ currentTarget }) => change(currentTarget.value)}
        />
      )}
    </Field>
  );
}

function Order(props: AnswerProps): JSX.Element {
  const clean = useClean(props);
  const labels = clean ? clean.split(",") : props.question.labels;
  return (
    <>
      <Tiles labels={labels} arrange={(order) => props.change(order.join(", "))} />
      <p class="hint">Drag the labels into order, or move one with the arrow keys.</p>
      <Line title="Your order" {...props} />
    </>
  );
}

/** A row for each phase offers those who survived the one before. How many phases there are is not told. */
function Survivors(props: AnswerProps): JSX.Element {
  const { question, answer, change } = props;
  const { labels } = question;
  const clean = useClean(props);
  const phases = clean ? clean.split(";").map((phase) => phase.trim().split(/,\s*/)) : [];
  const rows = phases.at(-1)?.length === 1 ? phases : [...phases, []];
  const toggle = (phase: number, label: string, on: boolean): void => {
    const changed = rows.map((row, at) =>
      at === phase || (at > phase && !on) ? toggled(row, label, on) : row,
    );
    const inOrder = changed.map((row) => labels.filter((each) => row.includes(each)).join(", "));
    change(inOrder.filter(Boolean).join("\n"));
  };
  return (
    <>
      {rows.map((row, phase) => {
        const title = `After ${phase + 1} ${question.phase}${phase > 0 ? "s" : ""}`;
        const offered = labels.filter(
          (label) => (rows[phase - 1] ?? labels).includes(label) || row.includes(label),
        );
        return (
          <fieldset class="row survivors">
            <legend>{title}</legend>
            {offered.map((label) => (
              <Button
                key={label}
                aria-pressed={row.includes(label)}
                onClick={() => toggle(phase, label, !row.includes(label))}
              >
                {label}
              </Button>
            ))}
          </fieldset>
        );
      })}
      <Field title="Your answer" help={question.hint}>
        {(id) => (
          <>
            <textarea
              id={id}
              class="prose"
              rows={Math.max(2, answer.split("\n").length)}
              spellcheck={false}
              value={answer}
              onInput={({ currentTarget }) => change(currentTarget.value)}
              onKeyDown={({ key, ctrlKey, metaKey }) =>
                key === "Enter" && (ctrlKey || metaKey) && props.submit?.()
              }
            />
            {props.children}
          </>
        )}
      </Field>
    </>
  );
}
