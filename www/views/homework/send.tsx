// The button that reports a sheet's score to the course system, and what has come of it.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/fields.js";
import type { Reporting } from "./reporting.js";

export function Send({ reporting }: { reporting: Reporting }): JSX.Element {
  const [failure, setFailure] = useState("");
  const progress = reporting.progress.value;
  const unmarked = reporting.unmarked.value;
  const { records } = reporting.course;
  const send = async (): Promise<void> => {
    setFailure("");
    try {
      await reporting.handIn();
    } catch (error) {
      setFailure(`${(error as Error).message} Try again, or save the hand-in and give it to your lecturer.`);
    }
  };
  let state = "These answers count only once you have handed them in.";
  if (reporting.isSent) state = "Handed in. If you change an answer before you leave, hand in again.";
  if (!records) state = "You cannot hand in from a preview or a review. Go back, and enter the activity.";
  if (!records && reporting.isSent) state = "Handed in. This attempt can no longer be changed.";
  return (
    <>
      <div class="row send">
        <Button class="primary" off={progress !== undefined || !records} onClick={send}>
          Hand in
        </Button>
        {progress !== undefined && <progress aria-label="Progress of the hand-in" value={progress} />}
        <p role="status" class={failure ? "bad" : undefined}>
          {progress === undefined ? failure || state : "Handing in. Keep this page open…"}
        </p>
      </div>
      {reporting.isSent && unmarked.length > 0 && (
        <p class="caveat">
          The score leaves out question {unmarked.map((at) => at + 1).join(", ")}, which only a person can
          mark. Save the hand-in, and give it to your lecturer.
        </p>
      )}
      <p class="hint">
        Once you hand in and leave, the course system may open this sheet only for reading. A new attempt
        starts blank in another browser, so save the hand-in too: it brings your answers back.
      </p>
    </>
  );
}
