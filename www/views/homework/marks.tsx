// Mark: takes the hand-ins, and shows the class's marks with their reasons.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ClassMarks } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { WithCode } from "../../ui/editor/index.js";
import { Button, Checkbox, Field, FileInput, Menu } from "../../ui/fields.js";
import { download, fileName } from "../../ui/files.js";
import { counted } from "../../ui/format.js";
import { Building, type Draft } from "./building.js";
import { Marking } from "./marking.js";
import { read, receive } from "./receiving.js";

type Row = ClassMarks["rows"][number];

const SEPARATORS = [
  [",", "Commas"],
  [";", "Semicolons"],
] as const;

export function Marks({ draft }: { draft: Draft }): JSX.Element {
  const lab = useLab();
  const marking = lab.use(Marking);
  const [{ marks }, progress, offered] = [marking, marking.progress.value, marking.offered.value];
  const choose = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    void receive(
      lab,
      [...(input.files ?? [])].map((file) => ({ file, name: file.webkitRelativePath || file.name })),
    );
    input.value = "";
  };
  const setRoster = async (file?: File): Promise<void> => {
    marking.roster.value = file && (await read({ file, name: file.name }));
    await marking.start();
  };
  const takeOffer = (): void => {
    const [files, pasted] = [
      marking.files.value.filter((file) => file !== offered?.file),
      marking.pasted.value,
    ];
    lab.attempt(() => {
      lab.use(Building).open(offered?.sheet ?? "");
      marking.clear();
      marking.pasted.value = pasted;
      marking.add(files);
    });
  };
  const save = (): void =>
    download(fileName(`${draft.title} marks`, "csv"), new Blob([marks?.csv ?? ""], { type: "text/csv" }));
  return (
    <>
      <div class="panel collect">
        <div class="drop">
          <p>
            <strong>Drop the hand-ins here:</strong> files, a folder, a zip or a spreadsheet. They stay on
            this computer.
          </p>
          <div class="row">
            <label class="chooser">
              Choose files
              <input type="file" multiple onChange={choose} />
            </label>
            <label class="chooser">
              Choose a folder
              <input type="file" {...{ webkitdirectory: true }} onChange={choose} />
            </label>
          </div>
        </div>
        <Field title="Or paste a column of hand-ins">
          {(id) => (
            <textarea
              id={id}
              rows={5}
              class="prose code"
              spellcheck={false}
              value={marking.pasted.value}
              onInput={(event) => {
                marking.pasted.value = event.currentTarget.value;
                if ((event as InputEvent).inputType === "insertFromPaste") void marking.start();
                else marking.reset();
              }}
            />
          )}
        </Field>
        <div class="row fields">
          {marking.roster.value ? (
            <Button onClick={() => setRoster()}>Remove the class list, {marking.roster.value.name}</Button>
          ) : (
            <label class="chooser" title="With a list of the ids, a missing hand-in gets a row too">
              Add a class list
              <FileInput open={(file) => setRoster(file).catch((error: unknown) => lab.fail(error))} />
            </label>
          )}
          <Menu
            title="CSV columns are split by"
            options={SEPARATORS}
            value={marking.separator.value}
            choose={(separator) => {
              marking.separator.value = separator === ";" ? ";" : ",";
              void marking.start();
            }}
          />
          <div class="row end">
            {marking.files.value.length > 0 && (
              <span class="hint">{counted(marking.files.value.length, "file")}</span>
            )}
            <Button off={marking.isEmpty} onClick={() => marking.clear()}>
              Clear
            </Button>
            {progress ? (
              <Button onClick={() => marking.stop()}>Stop</Button>
            ) : (
              <Button
                class={marks || marking.isEmpty ? undefined : "primary"}
                off={marking.isEmpty}
                onClick={() => marking.start()}
              >
                Mark them
              </Button>
            )}
          </div>
        </div>
      </div>
      {offered && (
        <p class="alert">
          {offered.file.name} is another sheet. These marks are for {draft.title}.
          <Button onClick={takeOffer}>Mark with that sheet</Button>
        </p>
      )}
      <div class="row outcome-line">
        {progress && (
          <progress aria-label="Progress of the marking" max={progress.total || 1} value={progress.done} />
        )}
        {progress && (
          <span class="status">{progress.total ? `${progress.done} of ${progress.total}` : "Reading…"}</span>
        )}
        <p role="status" class={marking.failure.value ? "bad" : undefined}>
          {marking.failure.value || marks?.summary}
        </p>
        {marks && (
          <Button class="primary end" onClick={save}>
            Save the CSV
          </Button>
        )}
      </div>
      {marks && <MarksTable rows={marks.rows} questions={draft.items.length} />}
    </>
  );
}

const needsALook = ({ status, flags }: Row): boolean => status !== "marked" || flags.length > 0;

function MarksTable({ rows, questions }: { rows: Row[]; questions: number }): JSX.Element {
  const [filtered, setFiltered] = useState(false);
  const numbers = Array.from({ length: questions }, (_, at) => at + 1);
  const odd = rows.filter(needsALook).length;
  return (
    <div class="panel marks">
      {odd > 0 && (
        <Checkbox title={`Show only the ${odd} with a note`} checked={filtered} toggle={setFiltered} />
      )}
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
            {rows.map(
              (row, at) => (!filtered || needsALook(row)) && <Student key={at} row={row} numbers={numbers} />,
            )}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Student({ row, numbers }: { row: Row; numbers: number[] }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const { student, name, source, questions, score, outOf, reason, flags } = row;
  const who = student || name || source;
  return (
    <>
      <tr data-status={row.status}>
        <th scope="row">
          {questions.length > 0 ? (
            <Button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              {who}
            </Button>
          ) : (
            who
          )}{" "}
          {student && <small>{name}</small>}
        </th>
        {numbers.map((number) => {
          const mark = questions[number - 1];
          return <td class={mark && (mark.correct ? "good" : "bad")}>{mark?.score ?? "–"}</td>;
        })}
        <td>
          <strong>{score === null ? "–" : `${score} / ${outOf}`}</strong>
        </td>
        <td class="notes">{[reason, ...flags].filter(Boolean).join(" ")}</td>
      </tr>
      {isOpen && (
        <tr>
          <td class="reasons" colSpan={numbers.length + 3}>
            <p class="hint">From {source || "the pasted text"}.</p>
            {questions.map((mark, at) => (
              <Reason mark={mark} number={at + 1} />
            ))}
          </td>
        </tr>
      )}
    </>
  );
}

function Reason({ mark, number }: { mark: Row["questions"][number]; number: number }): JSX.Element {
  const lab = useLab();
  const { answer, feedback, replay } = mark;
  return (
    <div>
      <p>
        <strong>Question {number}.</strong> <WithCode text={feedback} />{" "}
        {replay && (
          <Button class="link" onClick={() => lab.openFound(replay)}>
            Replay
          </Button>
        )}
      </p>
      {answer.includes("\n") ? (
        <details>
          <summary>The answer</summary>
          <pre>{answer}</pre>
        </details>
      ) : (
        answer && <code>{answer}</code>
      )}
    </div>
  );
}
