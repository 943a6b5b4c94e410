// A self-checking exercise: the prompt, a way to answer, and the engine's mark.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Mark, Question } from "../../build/bindings.js";
import { changed, only } from "../state/keys.js";
import type { Lab } from "../state/lab.js";
import { lookOf } from "../state/state.js";
import { nameFor, Stored } from "../state/storage.js";
import { Task } from "../state/task.js";
import { useLab } from "../ui/context.js";
import { WithCode } from "../ui/editor/index.js";
import { Button } from "../ui/fields.js";
import { classes } from "../ui/format.js";
import { Prose } from "../ui/prose.js";
import { BreakAnswer } from "./answers/break.js";
import { Given } from "./answers/given.js";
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
      : lab.identity(["exercise", "prompt", "ask"]) + question?.rules.join();
  return (
    <div class={classes("panel exercise", question && !lab.hasOwnRun && "short")}>
      <div class="part">
        <p class="prompt">
          <WithCode text={prompt} />
        </p>
        {question && <Requirements question={question} />}
        {question && !lab.hasOwnRun && <Given />}
      </div>
      {question && (
        <div class="part">
          <Answer key={asked} asked={asked} question={question} />
        </div>
      )}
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
  const isProgram = keys.exercise === "program";
  const answered = reading(lab, keys, place.draft ?? "").clean;
  lab.act(({ supplied }) => {
    const run = answered ? engine.tried(keys, answered) : only(keys, engine.shapesRun);
    const left = engine.read({
      ...run,
      ...lookOf(keys),
      ...(isProgram && { view: "write", draft: place.draft }),
    });
    // Of the run, only the program is the student's work.
    return { keys: left, supplied: changed(run, { program: supplied.program }), aside: {}, note: "" };
  });
}

/** `asked` is the same for as long as the question is. */
function Answer({ asked, question }: { asked: string; question: Question }): JSX.Element {
  const lab = useLab();
  const { kind, labels } = question;
  const stored = useMemo(() => new Stored<string>(`practice:${nameFor(asked)}`, lab.root.host.isPage), []);
  const marking = useMemo(() => new Task<Mark, number>(lab, "owner"), []);
  const [typed, setTyped] = useState("");
  const [isBlank, setBlank] = useState(false);
  // A run or a program goes into the address too. So does an order, as the labels.
  const draft = useComputed(() => lab.place.draft ?? "").value;
  const answer = lab.hasOwnRun ? draft : typed;
  const attempts = useRef(0);
  const status = useRef<HTMLParagraphElement>(null);

  const change = (text: string): void => {
    marking.reset();
    setBlank(false);
    stored.write(text || undefined);
    if (kind === "program") return lab.type(text);
    if (kind === "break") return lab.mark({ draft: text });
    setTyped(text);
    const order = isOrder(kind) && reading(lab, lab.keys, text).clean;
    if (order && order !== labels.join()) lab.change({ labels: order, step: undefined });
  };
  useLayoutEffect(() => {
    if (isOrder(kind) && reading(lab, lab.keys, typed).clean !== labels.join()) setTyped(labels.join(", "));
  }, [labels.join()]);
  useLayoutEffect(() => {
    // A text cannot be checked, and its run is there to be explained.
    if (kind === "text") lab.revealed.value = true;
    const earlier = stored.read();
    const isInAddress = lab.hasOwnRun ? draft !== "" : isOrder(kind) && lab.host.isPage;
    if (earlier && !isInAddress) lab.history.unrecorded(() => change(earlier));
    return () => marking.stop();
  }, []);

  const check = async (): Promise<void> => {
    // A field may have been taken a moment ago, and since this was drawn.
    const latest = lab.hasOwnRun ? (lab.place.draft ?? "") : typed;
    marking.reset();
    setBlank(latest.trim() === "");
    if (latest.trim() === "") return;
    const request = { kind: "mark", scenario: lab.keys, answer: latest } as const;
    const mark = await marking.run((aborted, report) =>
      lab.host.pool.perform(request, aborted, ({ fraction }) => report(fraction)),
    );
    if (!mark) return;
    lab.revealed.value = true;
    const link = lab.attempt(() => lab.engine.toLink(lab.here)) ?? "";
    lab.host.emit("exercise", { ...mark, attempt: ++attempts.current, link });
  };

  const mark = marking.result.value;
  const blank = lab.hasOwnRun ? "Change something first." : "Type an answer first.";
  const feedback = mark?.feedback ?? (isBlank ? blank : marking.failure.value);
  useLayoutEffect(() => {
    if (feedback) status.current?.scrollIntoView({ block: "nearest" });
  }, [feedback]);
  const outcome = (
    <>
      {marking.isRunning && marking.progress.value !== undefined && (
        <div class="row">
          Checking…
          <progress aria-label="Progress of the check" value={marking.progress.value} />
          <Button onClick={() => marking.stop()}>Stop</Button>
        </div>
      )}
      <p
        ref={status}
        role="status"
        class={classes("outcome-of-check", mark && (mark.correct ? "good" : "bad"))}
      >
        {feedback && <WithCode text={feedback} />}
        {kind === "program" && mark?.replay && " That run is now on show."}
      </p>
    </>
  );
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
      {kind === "break" ? <BreakAnswer {...props} judged={judged} outcome={outcome} /> : outcome}
      {kind === "program" && <ProgramAnswer {...props} judged={judged} replay={mark?.replay} />}
    </>
  );
}
