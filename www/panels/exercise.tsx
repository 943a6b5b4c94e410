// A self-checking exercise: the prompt, a way to answer, and the engine's mark.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Question } from "../../build/bindings.js";
import { useLab } from "../ui/context.js";
import { Button, Field } from "../ui/fields.js";
import { Tiles } from "../ui/tiles.js";

export function Exercise(): JSX.Element | null {
  const lab = useLab();
  const { question, form } = lab;
  const prompt = question?.prompt ?? lab.keys.prompt;
  if (!prompt) return null;
  // Rearranging the labels answers the question. Any other change asks a new one.
  const asked = question?.labels.length
    ? JSON.stringify([question.labels.toSorted(), question.kind, prompt, form.algorithm.id, form.conventions])
    : lab.identity(["exercise", "prompt"]);
  return (
    <div class="panel exercise">
      <p class="prompt">{prompt}</p>
      {question && <Answer key={asked} question={question} />}
    </div>
  );
}

function Answer({ question: { labels } }: { question: Question }): JSX.Element {
  const lab = useLab();
  const arranging = labels.length > 0;
  const [answer, setAnswer] = useState("");
  const [feedback, setFeedback] = useState<{ text: string; correct?: boolean }>();
  const attempts = useRef(0);
  const marking = useRef<AbortController | undefined>(undefined);
  useLayoutEffect(() => setAnswer(labels.join(", ")), [labels.join()]);
  useLayoutEffect(() => () => marking.current?.abort(), []);

  const check = async (): Promise<void> => {
    marking.current?.abort();
    const { signal } = (marking.current = new AbortController());
    if (!answer.trim()) return setFeedback({ text: "Type an answer first." });
    try {
      const mark = await lab.host.pool.perform({ kind: "mark", scenario: lab.keys, answer }, signal);
      lab.revealed.value = true;
      if (arranging) lab.edit("labels", mark.answer);
      setFeedback({ text: mark.feedback, correct: mark.correct });
      lab.host.emit("exercise", { ...mark, attempt: ++attempts.current, link: lab.engine.toLink(lab.here) });
    } catch (error) {
      if (!signal.aborted) setFeedback({ text: (error as Error).message });
    }
  };
  const arrange = (order: string[]): void => {
    marking.current?.abort();
    setFeedback(undefined);
    lab.edit("labels", order.join());
  };
  return (
    <>
      {arranging && <Tiles labels={labels} arrange={arrange} />}
      <Field title={arranging ? "Your order" : "Your answer"}>
        {(id) => (
          <>
            <input
              id={id}
              type="text"
              autocomplete="off"
              value={answer}
              onInput={({ currentTarget }) => setAnswer(currentTarget.value)}
              onKeyDown={({ key }) => key === "Enter" && void check()}
            />
            <Button class="primary" onClick={check}>
              Check
            </Button>
          </>
        )}
      </Field>
      <p
        role="status"
        class={feedback?.correct === undefined ? undefined : feedback.correct ? "good" : "bad"}
      >
        {feedback?.text}
      </p>
    </>
  );
}
