// The boxes in which the lecturer gives points and a comment.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { Field } from "../../ui/fields.js";
import { Marking, pointsIn, shownPoints } from "./marking.js";

interface ByHandProps {
  rowKey: string;
  question: string;
  /** What is marked, for the names of the boxes. */
  name: string;
  /** Without it, there is only a comment. */
  outOf?: number;
  /** The points that count while the box is empty. */
  usual?: number;
}

export function ByHand({ rowKey, question, name, outOf, usual }: ByHandProps): JSX.Element {
  const marking = useLab().use(Marking);
  const decision = marking.decision(rowKey, question);
  const [typed, setTyped] = useState(String(decision?.points ?? ""));
  const pointsOf = (text: string): number | undefined => {
    const points = pointsIn(text);
    return points !== undefined && points <= (outOf ?? 0) ? points : undefined;
  };
  // The same mark has boxes in the table and among the texts, and in other tabs.
  useLayoutEffect(() => {
    if (pointsOf(typed) !== decision?.points) setTyped(String(decision?.points ?? ""));
  }, [decision?.points]);
  const isRefused = typed.trim() !== "" && pointsOf(typed) === undefined;
  return (
    <div class="by-hand">
      {outOf !== undefined && (
        <Field title={`Points, of ${outOf}`}>
          {(id) => (
            <input
              id={id}
              type="text"
              class="points"
              inputMode="decimal"
              aria-description={name}
              aria-invalid={isRefused || undefined}
              placeholder={usual === undefined ? "?" : shownPoints(usual)}
              value={typed}
              onInput={({ currentTarget: { value } }) => {
                setTyped(value);
                marking.decide(rowKey, question, { points: pointsOf(value) });
              }}
            />
          )}
        </Field>
      )}
      <Field title={question ? "Comment" : "Comment on the whole"}>
        {(id) => (
          <input
            id={id}
            type="text"
            aria-description={name}
            value={decision?.comment ?? ""}
            onInput={(event) => marking.decide(rowKey, question, { comment: event.currentTarget.value })}
          />
        )}
      </Field>
      {isRefused && (
        <p class="bad" role="alert">
          This is not counted. Give a number from 0 to {outOf}.
        </p>
      )}
    </div>
  );
}
