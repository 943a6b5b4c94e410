// The end of a sheet: what is still open, and the ways to hand it in.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { reading } from "../../panels/answers/props.js";
import { useLab } from "../../ui/context.js";
import { Copyable } from "../../ui/copyable.js";
import { Button } from "../../ui/fields.js";
import { download, fileName } from "../../ui/files.js";
import type { Answering } from "./answering.js";
import type { Reporting } from "./reporting.js";
import { Send } from "./send.js";

/** "question 2" or "questions 2, 3", for places that count from 0. */
export const named = (places: number[]): string =>
  `question${places.length > 1 ? "s" : ""} ${places.map((at) => at + 1).join(", ")}`;

export function HandIn({
  answering,
  reporting,
}: {
  answering: Answering;
  reporting?: Reporting;
}): JSX.Element {
  const lab = useLab();
  const answers = answering.answers.value;
  const questions = answering.questions.value;
  const { handIn, refusal, blank, unclear } = useMemo(() => {
    const readings = questions.map((question, at) => reading(lab, question, answers[at] ?? ""));
    const open = {
      blank: answers.flatMap((answer, at) => (answer.trim() ? [] : [at])),
      unclear: readings.flatMap(({ fault }, at) => (fault ? [at] : [])),
    };
    try {
      return { ...open, handIn: answering.handIn(), refusal: undefined };
    } catch (error) {
      return { ...open, handIn: undefined, refusal: (error as Error).message };
    }
  }, [answers, questions]);
  const refused = answering.refused.value;
  const [said, setSaid] = useState("");
  const taken = (text: string): void => {
    answering.noteHandedIn(answers);
    setSaid(text);
  };
  const save = (): void => {
    const name = fileName(`${answering.sheet.title} ${answering.student.value}`, "json");
    download(name, new Blob([handIn?.file ?? ""], { type: "application/json" }));
    taken(`Saved as ${name}. ${reporting ? "" : "Give that file to your lecturer."}`);
  };
  const isStale = answering.handedIn.value && answering.changed;
  return (
    <div class="hand-in" role="group" aria-label="Hand in">
      <h3>Hand in</h3>
      <p>
        {blank.length + unclear.length === 0 && "Every question has an answer. "}
        {blank.length > 0 && <strong class="caveat">You have not answered {named(blank)}. </strong>}
        {unclear.length > 0 && (
          <strong class="caveat">Your answer to {named(unclear)} cannot be read. </strong>
        )}
        {refused.length > 0 && (
          <strong class="caveat">Your last change in {named(refused)} was not taken. </strong>
        )}
        {!reporting && "This page sends nothing. Hand in the file or the line: each holds all your answers."}
      </p>
      {reporting && <Send reporting={reporting} />}
      <div class="row">
        <Button class={reporting ? undefined : "primary"} off={!handIn} onClick={save}>
          Save the hand-in
        </Button>
      </div>
      <Copyable title="Hand-in as a line of text" text={handIn?.line} say={taken} />
      <p role="status" class={refusal ? "bad" : isStale ? "caveat" : "hint"}>
        {refusal ??
          (isStale ? "You have changed your answers since your last hand-in. Save or copy it again." : said)}
      </p>
    </div>
  );
}
