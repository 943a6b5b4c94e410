// A self-checking exercise: the prompt, a way to answer, and the engine's mark.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Question } from "../../build/bindings.js";
import { type Lab, only } from "../state/lab.js";
import { useLab } from "../ui/context.js";
import { WithCode } from "../ui/editor/index.js";
import { Button } from "../ui/fields.js";
import { Prose } from "../ui/prose.js";
import { BreakAnswer } from "./answers/break.js";
import { ProgramAnswer } from "./answers/program.js";
import { reading } from "./answers/props.js";
import { isOrder, ShortAnswer } from "./answers/short.js";

export function Exercise(): JSX.Element | null {
  const lab = useLab();
  const { question, form } = lab;
  const prompt = question?.prompt ?? lab.keys.prompt;
  if (!prompt) return null;
  // Rearranging the labels answers the question. Any other change asks a new one.
  const asked =
    question && isOrder(question.kind)
      ? JSON.stringify([
          question.labels.toSorted(),
          question.kind,
          prompt,
          form.algorithm.id,
          form.conventions,
        ])
      : lab.identity(["exercise", "prompt"]) + question?.rules.join();
  return (
    <div class="panel exercise">
      <p class="prompt">{prompt}</p>
      {question && <Requirements question={question} />}
      {question && <Answer key={asked} question={question} />}
    </div>
  );
}

export function Requirements({ question: { rules } }: { question: Question }): JSX.Element | null {
  return rules.length > 0 ? (
    <ul class="requirements">
      {rules.map((rule) => (
        <li>{rule.includes("`") ? <WithCode text={rule} /> : <Prose text={rule} />}</li>
      ))}
    </ul>
  ) : null;
}

/** Opens the playground on the run that the exercise has come to. */
export function leaveExercise(lab: Lab): void {
  const { engine, keys, place } = lab;
  if (!lab.hasOwnRun) return void lab.change({ exercise: undefined, prompt: undefined });
  const look = only(keys, (key) => ["panels", "controls", "theme"].includes(key));
  const isProgram = keys.exercise === "program";
  const answered = reading(lab, keys, place.draft ?? "").clean;
  lab.open(() => {
    const run = answered ? engine.tried(keys, answered) : only(keys, engine.shapesRun);
    return engine.read({ ...run, ...look, ...(isProgram && { view: "write", draft: place.draft }) });
  });
}

function Answer({ question }: { question: Question }): JSX.Element {
  const lab = useLab();
  const { kind, labels } = question;
  const [typed, setTyped] = useState("");
  // A run or a program is work, so it goes into the address. So does an order, as the labels.
  const draft = useComputed(() => lab.place.draft ?? "").value;
  const answer = lab.hasOwnRun ? draft : typed;
  const [feedback, setFeedback] = useState<{ text: string; correct?: boolean; replay?: string }>();
  const [progress, setProgress] = useState<number>();
  const attempts = useRef(0);
  const marking = useRef<AbortController | undefined>(undefined);
  useLayoutEffect(() => {
    if (isOrder(kind) && reading(lab, lab.keys, typed).clean !== labels.join()) setTyped(labels.join(", "));
  }, [labels.join()]);
  useLayoutEffect(() => () => marking.current?.abort(), []);

  const stop = (): void => {
    marking.current?.abort();
    setProgress(undefined);
  };
  const change = (text: string): void => {
    stop();
    setFeedback(undefined);
    if (lab.hasOwnRun) return lab.mark({ draft: text.trim() && text });
    setTyped(text);
    const order = isOrder(kind) && reading(lab, lab.keys, text).clean;
    if (order && order !== labels.join()) lab.edit("labels", order);
  };
  const check = async (): Promise<void> => {
    stop();
    const { signal } = (marking.current = new AbortController());
    if (!answer.trim())
      return setFeedback({ text: lab.hasOwnRun ? "Change something first." : "Type an answer first." });
    setFeedback(undefined);
    try {
      const mark = await lab.host.pool.perform(
        { kind: "mark", scenario: lab.keys, answer },
        signal,
        ({ fraction }) => {
          if (!signal.aborted) setProgress(fraction);
        },
      );
      if (signal.aborted) return;
      lab.revealed.value = true;
      setFeedback({ text: mark.feedback, correct: mark.correct, replay: mark.replay ?? undefined });
      lab.host.emit("exercise", { ...mark, attempt: ++attempts.current, link: lab.engine.toLink(lab.here) });
    } catch (error) {
      if (!signal.aborted) setFeedback({ text: (error as Error).message });
    }
    if (!signal.aborted) setProgress(undefined);
  };

  const children = (
    <Button class="primary" onClick={check}>
      Check
    </Button>
  );
  const props = { scenario: lab.keys, question, answer, change, submit: check, children };
  const judged = lab.revealed.value;
  return (
    <>
      {!lab.hasOwnRun && <ShortAnswer {...props} />}
      {progress !== undefined && (
        <div class="row">
          Checking…
          <progress aria-label="Progress of the check" value={progress} />
          <Button onClick={stop}>Stop</Button>
        </div>
      )}
      <p
        role="status"
        class={feedback?.correct === undefined ? undefined : feedback.correct ? "good" : "bad"}
      >
        {feedback && <WithCode text={feedback.text} />}
        {kind === "program" && feedback?.replay && " That run is now on show."}
      </p>
      {kind === "break" && <BreakAnswer {...props} judged={judged} />}
      {kind === "program" && <ProgramAnswer {...props} judged={judged} replay={feedback?.replay} />}
    </>
  );
}
