// Marks the answers to one `text` question, one student after another.
import type { JSX } from "preact";
import type { Row } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import type { Draft } from "./building.js";
import { ByHand } from "./by-hand.js";
import { Marking } from "./marking.js";

export function Texts({ draft, rows }: { draft: Draft; rows: Row[] }): JSX.Element {
  return (
    <>
      {draft.items.map(
        ({ id, keys }, at) =>
          keys.exercise === "text" && <Question key={id} at={at} prompt={keys.prompt} rows={rows} />,
      )}
    </>
  );
}

function Question({ at, prompt, rows }: { at: number; prompt?: string; rows: Row[] }): JSX.Element | null {
  const lab = useLab();
  const { reading } = lab.use(Marking);
  const answers = rows.flatMap((row) => {
    const mark = row.questions[at];
    return mark?.status === "waiting" ? [{ row, mark }] : [];
  });
  if (answers.length === 0) return null;
  const waiting = answers.filter(({ mark }) => mark.points === null).length;
  const isOpen = reading.value === at;
  return (
    <div class="texts" role="group" aria-label={`Texts of question ${at + 1}`}>
      <div class="callout row" data-tone={waiting > 0 ? "warn" : "good"}>
        <span role="status">
          <strong>Question {at + 1}:</strong>{" "}
          {waiting > 0
            ? `${waiting} of ${answers.length} texts ${waiting > 1 ? "are" : "is"} waiting for your mark. Those students have no grade yet.`
            : "every text is marked."}
        </span>
        <Button class="end" aria-expanded={isOpen} onClick={() => (reading.value = isOpen ? undefined : at)}>
          {isOpen ? "Close the texts" : "Read and mark"}
        </Button>
      </div>
      {isOpen && prompt && <h3>{prompt}</h3>}
      {isOpen && /\{P/i.test(prompt ?? "") && (
        <p class="hint">Each student has their own name for a node in braces. Replay shows their labels.</p>
      )}
      {isOpen &&
        answers.map(({ row, mark }) => {
          const student = row.student || row.name || row.source;
          const { replay } = mark;
          return (
            <div key={row.key} class="answer" role="group" aria-label={student}>
              <div>
                <p class="hint">
                  <strong>{student}</strong> {row.student && row.name}{" "}
                  {replay && (
                    <Button class="link" onClick={() => lab.openFound(replay)}>
                      Replay
                    </Button>
                  )}{" "}
                  <span class="caveat">{row.flags.filter((flag) => flag.startsWith(`Q${at + 1}:`))}</span>
                </p>
                <p class="words">{mark.answer}</p>
              </div>
              <ByHand rowKey={row.key} question={mark.question} name={student} outOf={mark.outOf} />
            </div>
          );
        })}
    </div>
  );
}
