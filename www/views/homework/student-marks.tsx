// The table of a class's marks. A student's row opens to show each answer, and takes marks and comments by hand.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Row, RowMark } from "../../../build/bindings.js";
import { TestList } from "../../panels/test-results.js";
import { useLab } from "../../ui/context.js";
import { WithCode } from "../../ui/editor/index.js";
import { Button, Checkbox, toggled } from "../../ui/fields.js";
import { ByHand } from "./by-hand.js";
import { Marking, shownPoints } from "./marking.js";

/** A row's `key` changes when another of its hand-ins is chosen, and this does not. */
const identity = (row: Row): string => (row.student ? `${row.student} ${row.name}` : row.key);

const notes = ({ reason, flags }: Row): string => [reason, ...flags].join(" ").trim();

export function MarksTable({ rows, questions }: { rows: Row[]; questions: number }): JSX.Element {
  const [isFiltered, setFiltered] = useState(false);
  const { openRows } = useLab().use(Marking);
  const open = openRows.value;
  const numbers = Array.from({ length: questions }, (_, at) => at + 1);
  const noted = rows.filter(notes).length;
  // A row stays while it is open, even once its note is settled.
  const visible = rows.filter((row) => !isFiltered || notes(row) || open.includes(identity(row)));
  return (
    <div class="marks">
      <div class="row">
        {(noted > 0 || isFiltered) && (
          <Checkbox title={`Show only the ${noted} with a note`} checked={isFiltered} toggle={setFiltered} />
        )}
        <span class="hint end">Click a student to see the answers, or to change a mark.</span>
      </div>
      <div class="table" tabIndex={0} role="group" aria-label="Marks">
        <table>
          <thead>
            <tr>
              <th scope="col">Student</th>
              {numbers.map((number) => (
                <th scope="col">Q{number}</th>
              ))}
              <th scope="col">Total</th>
              <th scope="col">Notes</th>
            </tr>
          </thead>
          <tbody>
            {visible.map((row) => (
              <Student
                key={identity(row)}
                row={row}
                numbers={numbers}
                isOpen={open.includes(identity(row))}
                toggle={(on) => (openRows.value = toggled(open, identity(row), on))}
              />
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

interface StudentProps {
  row: Row;
  numbers: number[];
  isOpen: boolean;
  toggle(isOpen: boolean): void;
}

function Student({ row, numbers, isOpen, toggle }: StudentProps): JSX.Element {
  const { student, name, source, questions, score, outOf, status } = row;
  const total = score === null ? "–" : `${shownPoints(score)} / ${outOf}`;
  return (
    <>
      <tr data-status={status}>
        <th scope="row">
          <Button class="link" aria-expanded={isOpen} onClick={() => toggle(!isOpen)}>
            {student || name || source}
          </Button>{" "}
          {student && <small>{name}</small>}
        </th>
        {numbers.map((number) => (
          <Points mark={questions[number - 1]} />
        ))}
        <td>{status === "marked" || score === null ? <strong>{total}</strong> : <em>{total} so far</em>}</td>
        <td class="notes">{notes(row)}</td>
      </tr>
      {isOpen && (
        <tr>
          <td class="opened" colSpan={numbers.length + 3}>
            <Work row={row} />
          </td>
        </tr>
      )}
    </>
  );
}

function Points({ mark }: { mark?: RowMark }): JSX.Element {
  if (!mark) return <td>–</td>;
  const { points, outOf, isByHand, correct } = mark;
  if (points === null)
    return (
      <td class="caveat" title="Waits for you">
        ?
      </td>
    );
  const isFull = isByHand ? points === outOf : correct;
  const colour = isFull ? "good" : points === 0 ? "bad" : undefined;
  return (
    <td class={colour} title={isByHand ? "Marked by hand" : undefined}>
      {shownPoints(points)}
      {isByHand && "*"}
    </td>
  );
}

function Work({ row }: { row: Row }): JSX.Element {
  const marking = useLab().use(Marking);
  const { key, source, others, versions, questions } = row;
  const isAccepted = (own: string): boolean => marking.decision(own, "")?.accepted ?? false;
  const accept = (chosen: string): void => {
    for (const version of versions) marking.decide(version.key, "", { accepted: version.key === chosen });
  };
  return (
    <div class="reasons">
      <section class="senders">
        {source && <p class="hint">From {source}</p>}
        {others.map((other) => (
          <p class="hint">
            Also {other.source}: {other.what}
          </p>
        ))}
        {versions.length > 0 && (
          <fieldset>
            <legend>The hand-in that counts</legend>
            {versions.map((version) => (
              <label class="check">
                <input
                  type="radio"
                  name={identity(row)}
                  checked={version.key === key && (isAccepted(key) || row.status === "marked")}
                  onChange={() => accept(version.key)}
                />
                {version.source} ({shownPoints(version.score)} / {row.outOf})
              </label>
            ))}
          </fieldset>
        )}
        {row.needsAccepting && versions.length === 0 && (
          <Checkbox
            title="Count this hand-in for this student"
            checked={isAccepted(key)}
            toggle={(accepted) => marking.decide(key, "", { accepted })}
          />
        )}
      </section>
      {questions.map((mark, at) => (
        <Answer key={key + mark.question} row={row} mark={mark} number={at + 1} />
      ))}
      <section class="answer" key={key}>
        <ByHand
          rowKey={key}
          question=""
          name="the whole"
          outOf={questions.length === 0 ? row.outOf : undefined}
        />
      </section>
    </div>
  );
}

function Answer({ row, mark, number }: { row: Row; mark: RowMark; number: number }): JSX.Element {
  const lab = useLab();
  const { answer, feedback, replay, status, score, outOf, question } = mark;
  const waits = mark.points === null;
  return (
    <div class="answer">
      <div>
        <p>
          <strong>Question {number}.</strong>{" "}
          <WithCode text={status === "waiting" && !waits ? "Marked by you." : feedback} />{" "}
          {replay && (
            <Button class="link" onClick={() => lab.openFound(replay)}>
              Replay
            </Button>
          )}
        </p>
        {mark.tests && <TestList tests={mark.tests} play={(link) => lab.openFound(link)} />}
        {answer && (
          <pre
            class={status === "waiting" ? "words" : undefined}
            tabIndex={0}
            role="group"
            aria-label={`Answer to question ${number}`}
          >
            <small>{status === "changed" ? "Answer to the earlier question: " : "Answer: "}</small>
            {answer.includes("\n") && "\n"}
            {answer}
          </pre>
        )}
      </div>
      <ByHand
        rowKey={row.key}
        question={question}
        name={`question ${number}`}
        outOf={outOf}
        usual={waits ? undefined : score}
      />
    </div>
  );
}
