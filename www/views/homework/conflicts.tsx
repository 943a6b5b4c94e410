// Asks which answer to keep, where an opened hand-in and this browser differ.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../../ui/fields.js";
import type { Answering } from "./answering.js";

export function Conflicts({ answering }: { answering: Answering }): JSX.Element | null {
  const conflicts = answering.conflicts.value;
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => panel.current?.focus(), [conflicts]);
  if (conflicts.length === 0) return null;
  const choice = (at: number, source: string, text: string): JSX.Element => (
    <Button
      class="card"
      aria-pressed={answering.answers.value[at] === text}
      onClick={() => answering.answer(at, text)}
    >
      <small>{source}</small>
      <code>{text}</code>
    </Button>
  );
  return (
    <div
      ref={panel}
      class="panel conflicts"
      role="group"
      aria-label="Which answer do you want?"
      tabIndex={-1}
    >
      <h3>Which answer do you want?</h3>
      <p>The hand-in and this browser have different answers. The marked ones are on the sheet.</p>
      {conflicts.map(({ at, here, inHandIn }) => (
        <fieldset key={at}>
          <legend>Question {at + 1}</legend>
          {choice(at, "In this browser", here)}
          {choice(at, "In the hand-in", inHandIn)}
        </fieldset>
      ))}
      <Button class="primary" onClick={() => (answering.conflicts.value = [])}>
        Keep the marked answers
      </Button>
    </div>
  );
}
