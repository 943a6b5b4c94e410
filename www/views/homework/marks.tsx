// Mark: takes the hand-ins and the class list, and gives the marks and the filled-in list.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { Button, Field, FileButton } from "../../ui/fields.js";
import { Building, type Draft } from "./building.js";
import { Downloads } from "./gradebook.js";
import { named } from "./hand-in.js";
import { Marking } from "./marking.js";
import { read, receive } from "./receiving.js";
import { MarksTable } from "./student-marks.js";
import { Texts } from "./texts.js";

export function Marks({ draft }: { draft: Draft }): JSX.Element {
  const lab = useLab();
  const marking = lab.use(Marking);
  const { marks, refusal } = marking.outcome.value;
  const offered = marking.offered.value;
  const unkept = marking.unkept.value;
  const lacking = draft.items.flatMap(({ keys }, at) => (keys.withheld && !keys.hidden ? [at] : []));
  useEffect(() => marking.resume(), [draft]);
  const takeOffer = (): void =>
    lab.attempt(() => {
      lab.use(Building).open(offered?.sheet ?? "");
      lab.use(Building).go({ step: "Mark" });
      marking.add(offered?.others ?? []);
    });
  return (
    <>
      <Collect isMarked={marks !== undefined} />
      {marking.isEmpty && marking.choices.value.decisions.length > 0 && (
        <p class="callout">
          The points and comments that you gave are kept. Add the same hand-ins again, and they come back.
        </p>
      )}
      {lacking.length > 0 && (
        <p class="callout" data-tone="warn">
          This is the students' copy of the sheet, without the hidden tests of {named(lacking)}. Open your
          sheet file to mark it.
        </p>
      )}
      {offered && (
        <p class="alert">
          {offered.file.name} is another sheet. These marks are for {draft.title}.
          <Button onClick={takeOffer}>Mark with that sheet</Button>
        </p>
      )}
      <Outcome summary={marks?.summary} refusal={refusal?.message} />
      {marks && (unkept.gathered || unkept.choices) && (
        <p class="caveat">
          This browser cannot keep these marks through a reload. Save them before you leave.
        </p>
      )}
      {marks && <Texts draft={draft} rows={marks.rows} />}
      {marks && <Downloads marks={marks} title={draft.title} />}
      {marks && <MarksTable rows={marks.rows} questions={draft.items.length} />}
    </>
  );
}

function Collect({ isMarked }: { isMarked: boolean }): JSX.Element {
  const lab = useLab();
  const marking = lab.use(Marking);
  const { list } = marking.gathered.value;
  const choose = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const files = [...(input.files ?? [])];
    void receive(
      lab,
      files.map((file) => ({ file, name: file.webkitRelativePath || file.name })),
    );
    input.value = "";
  };
  const addList = (file: File): void =>
    void read({ file, name: file.name })
      .then((given) => marking.setList(given))
      .catch((error: unknown) => lab.fail(error, `${file.name}: `));
  return (
    <div class="collect">
      <div class="drop">
        <p>
          <strong>Drop the hand-ins here,</strong> with the class list or Moodle's worksheet. They stay in
          this tab, and go when it closes.
        </p>
        <div class="row">
          <label class="file-button">
            Choose files
            <input type="file" multiple onChange={choose} />
          </label>
          <label class="file-button">
            Choose a folder
            <input type="file" {...{ webkitdirectory: true }} onChange={choose} />
          </label>
        </div>
      </div>
      <Field title="Or paste a column of hand-ins">
        {(id) => (
          <textarea
            id={id}
            rows={3}
            class="prose code"
            spellcheck={false}
            value={marking.choices.value.pasted}
            onInput={(event) => {
              marking.choose({ pasted: event.currentTarget.value });
              if ((event as InputEvent).inputType === "insertFromPaste") void marking.start();
            }}
          />
        )}
      </Field>
      <div class="row fields">
        {list ? (
          <Button onClick={() => lab.attempt(() => marking.setList())}>Remove the class list, {list}</Button>
        ) : (
          <FileButton title="Add a class list" open={addList} />
        )}
        <div class="row end">
          {marking.cleared.value ? (
            <Button onClick={() => marking.undoClear()}>Bring the marks back</Button>
          ) : (
            <Button
              off={marking.isEmpty && !list && marking.choices.value.decisions.length === 0}
              onClick={() => marking.clear()}
            >
              Clear
            </Button>
          )}
          {marking.task.isRunning ? (
            <Button onClick={() => marking.task.stop()}>Stop</Button>
          ) : (
            <Button
              class={isMarked || marking.isEmpty ? undefined : "primary"}
              off={marking.isEmpty}
              onClick={() => marking.start()}
            >
              Mark them
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}

function Outcome({ summary, refusal }: { summary?: string; refusal?: string }): JSX.Element {
  const { task } = useLab().use(Marking);
  const progress = task.progress.value;
  const stopped =
    task.state.value === "stopped" && "Stopped. No marks are shown, since some would be missing.";
  const failure = task.failure.value || refusal || stopped;
  return (
    <div class="row outcome-line">
      {task.isRunning && (
        <>
          <progress
            aria-label="Progress of the marking"
            max={progress?.total || 1}
            value={progress?.done ?? 0}
          />
          <span class="status">{progress ? `${progress.done} of ${progress.total}` : "Reading…"}</span>
        </>
      )}
      <p role="status" class={failure ? "bad" : undefined}>
        {failure || summary}
      </p>
    </div>
  );
}
