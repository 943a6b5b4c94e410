// Preview: the sheet as any student gets it, and the marks that the lecturer's own answers would get.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Marks } from "../../../build/bindings.js";
import { Task } from "../../state/task.js";
import { useLab } from "../../ui/context.js";
import { WithCode } from "../../ui/editor/index.js";
import { Button, Field, TextBox } from "../../ui/fields.js";
import { Answering } from "./answering.js";
import { HandIn } from "./hand-in.js";
import { shownPoints } from "./marking.js";
import { SheetQuestion } from "./question.js";

const TONES: Record<string, string> = { right: "good", wrong: "bad", blank: "bad", unreadable: "bad" };

export function Preview({ sheet }: { sheet: string }): JSX.Element {
  const lab = useLab();
  const [student, setStudent] = useState("s1001");
  const answering = useMemo(() => {
    try {
      const made = new Answering(lab, sheet, false);
      made.begin(student);
      return made;
    } catch (error) {
      return (error as Error).message;
    }
  }, [sheet, student]);
  return (
    <>
      <Field title="Preview as student" name="student">
        {(id) => <TextBox id={id} value={student} commit={setStudent} />}
      </Field>
      {typeof answering === "string" ? (
        <p role="alert" class="bad">
          This sheet cannot be shown. {answering}
        </p>
      ) : (
        <Trial key={student + sheet} answering={answering} />
      )}
    </>
  );
}

function Trial({ answering }: { answering: Answering }): JSX.Element {
  const lab = useLab();
  const answers = answering.answers.value;
  const marking = useMemo(() => new Task<Marks>(lab, "owner"), []);
  useLayoutEffect(() => () => marking.reset(), [answers]);
  const mark = (): void =>
    void marking.run((aborted) => {
      const handIn = answering.handIn().file;
      return lab.host.pool.perform({ kind: "handIn", assignment: answering.text, handIn }, aborted);
    });
  const found = marking.result.value;
  return (
    <div class="sheet">
      {answering.questions.value.map((scenario, at) => {
        const own = found?.questions[at];
        return (
          <SheetQuestion
            number={at + 1}
            scenario={scenario}
            answer={answers[at] ?? ""}
            change={(text) => answering.answer(at, text)}
            refuse={(isRefused) => answering.refuse(at, isRefused)}
          >
            {own && (
              <p class="mark callout" data-tone={TONES[own.status] ?? "warn"}>
                <WithCode text={own.feedback} />{" "}
                {own.status === "partial" && `That earns ${shownPoints(own.score)} of ${own.outOf} points.`}
              </p>
            )}
          </SheetQuestion>
        );
      })}
      <HandIn answering={answering} />
      <div class="row trial">
        <Button off={marking.isRunning} onClick={mark}>
          Mark my answers
        </Button>
        <span role="status">
          {marking.isRunning && "Marking…"}
          {marking.failure.value}
          {found &&
            `${shownPoints(found.score)} out of ${found.outOf}${found.waiting > 0 ? `, with ${found.waiting} left to a person` : ""}. Each question now shows its reason.`}
          {marking.state.value === "idle" && <span class="hint">Students do not have this button.</span>}
        </span>
      </div>
    </div>
  );
}
