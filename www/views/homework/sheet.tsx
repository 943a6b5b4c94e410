// A homework sheet, as a student has it.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Lab, ViewModel } from "../../state/lab.js";
import { useLab } from "../../ui/context.js";
import { Button, Field, FileButton, TextInput } from "../../ui/fields.js";
import { bytesOf } from "../../ui/files.js";
import { counted } from "../../ui/format.js";
import { Paste } from "../../ui/paste.js";
import type { View } from "../view.js";
import { Answering } from "./answering.js";
import { Conflicts } from "./conflicts.js";
import { HandIn, named } from "./hand-in.js";
import { pointsOf, SheetQuestion } from "./question.js";
import { Reporting } from "./reporting.js";
import { Course } from "./scorm.js";

class OpenSheet implements ViewModel {
  readonly work = signal<{ answering: Answering; reporting?: Reporting; isPackage: boolean } | undefined>(
    undefined,
  );
  #text: string | undefined;

  constructor(private lab: Lab) {}

  follow(): void {
    const { lab } = this;
    const text = lab.keys.assignment ?? "";
    if (text === this.#text) return;
    this.leave();
    this.#text = text;
    lab.attempt(() => {
      const answering = new Answering(lab, text, true);
      // Only a package's own sheet may report a score, and not one that its address has been changed to.
      const link = lab.host.isPage && document.querySelector("[data-scorm]")?.getAttribute("link");
      const isPackage = Boolean(link && lab.engine.read(link).assignment === text);
      const course = isPackage ? Course.join() : undefined;
      const reporting = course && new Reporting(lab, answering, course);
      if (!reporting) answering.resume();
      this.work.value = { answering, reporting, isPackage };
    }, "This sheet could not be opened. ");
  }

  leave(): void {
    const work = this.work.peek();
    work?.reporting?.dispose();
    work?.answering.dispose();
    this.work.value = undefined;
    this.#text = undefined;
  }

  dispose(): void {
    this.leave();
  }
}

function Sheet(): JSX.Element | null {
  const lab = useLab();
  const work = lab.use(OpenSheet).work.value;
  useLayoutEffect(() => {
    if (!work) return undefined;
    const { answering, reporting } = work;
    const isAtRisk = (): boolean =>
      answering.unkept.value && answering.changed && (!reporting || reporting.tooLong.value.length > 0);
    const ask = (event: Event): void => void (isAtRisk() && event.preventDefault());
    const { title } = document;
    addEventListener("beforeunload", ask);
    if (lab.host.isPage) document.title = answering.sheet.title;
    return () => {
      removeEventListener("beforeunload", ask);
      if (lab.host.isPage) document.title = title;
    };
  }, [work]);
  if (!work) return null;
  const { answering, reporting, isPackage } = work;
  const { title, questions } = answering.sheet;
  const student = answering.student.value;
  const points = questions.reduce((sum, question) => sum + pointsOf(question), 0);
  // A file that misses its box must not take the student away from their sheet.
  const stay = (event: DragEvent): void =>
    void (event.dataTransfer?.types.includes("Files") && event.preventDefault());
  return (
    <div class="sheet" onDragOver={stay} onDrop={stay}>
      <div class="title">
        <h2>{title}</h2>
        <p>
          {counted(questions.length, "question")}, {counted(points, "point")}.{" "}
          {student !== undefined && (
            <>
              This is the sheet of <strong>{student}</strong>.{" "}
              {!reporting && (
                <Button class="link" onClick={() => answering.end()}>
                  Change the id
                </Button>
              )}
            </>
          )}
        </p>
      </div>
      {isPackage && !reporting && (
        <p class="caveat">
          No course system answers, so no score is sent. Save the hand-in and give it to your lecturer.
        </p>
      )}
      {student === undefined ? (
        <Start answering={answering} />
      ) : (
        <>
          <Keeping answering={answering} reporting={reporting} />
          <Conflicts answering={answering} />
          {answering.questions.value.map((scenario, at) => (
            <SheetQuestion
              key={`${student} ${JSON.stringify(scenario)} ${at}`}
              number={at + 1}
              scenario={scenario}
              answer={answering.answers.value[at] ?? ""}
              change={(text) => answering.answer(at, text)}
              refuse={(isRefused) => answering.refuse(at, isRefused)}
            />
          ))}
          <HandIn answering={answering} reporting={reporting} />
        </>
      )}
      <Elsewhere answering={answering} canForget={student !== undefined && !reporting} />
    </div>
  );
}

function Start({ answering }: { answering: Answering }): JSX.Element {
  const [typed, setTyped] = useState("");
  const [refusal, setRefusal] = useState("");
  const begin = (): void => {
    try {
      answering.begin(typed);
    } catch (error) {
      setRefusal((error as Error).message);
    }
  };
  return (
    <div class="start">
      <p>
        Your id decides your questions, so type it exactly as your lecturer has it. Spaces and capitals do not
        matter.
      </p>
      <Field title="Your student id">
        {(id) => (
          <>
            <TextInput id={id} value={typed} change={setTyped} submit={begin} />
            <Button class="primary" onClick={begin}>
              Start
            </Button>
          </>
        )}
      </Field>
      <p role="alert" class="bad">
        {refusal}
      </p>
    </div>
  );
}

/** Says where the answers are kept. A warning stays in sight wherever the student is on the sheet. */
function Keeping({ answering, reporting }: { answering: Answering; reporting?: Reporting }): JSX.Element {
  const unkept = answering.unkept.value;
  const tooLong = reporting?.tooLong.value;
  const elsewhere = reporting?.elsewhere.value;
  const here = unkept ? "not kept anywhere" : "kept only in this browser";
  const warnings = [
    reporting &&
      !reporting.course.records &&
      "The course system has opened this sheet for reading. Nothing is sent.",
    reporting?.failed.value &&
      `The course system did not take your latest answers, so they are ${here}. Save the hand-in.`,
    tooLong?.length &&
      `Your answer to ${named(tooLong)} is too long for the course system, so it is ${here}. ` +
        "It counts when you hand in. Save the hand-in to keep a copy.",
    elsewhere?.length &&
      `Your answer to ${named(elsewhere)} was too long for the course system, and this browser does not have it. ` +
        "Before you hand in again, open your saved hand-in at the end of this page, or go back to the other browser.",
    unkept &&
      !reporting &&
      "This page may not store anything here, so a reload can lose your answers. " +
        "Before you leave, save or copy the hand-in at the end of this page. You can carry on from it later.",
  ].filter(Boolean);
  const hasTests = answering.sheet.questions.some(({ tests }) => tests);
  const verdicts = `${hasTests ? "Apart from the tests, nothing" : "Nothing"} here says whether they are right.`;
  const place = reporting ? "the course system" : "this browser";
  return (
    <div
      role="status"
      class={warnings.length > 0 ? "keeping warns callout" : "keeping hint"}
      data-tone="warn"
    >
      {warnings.map((text) => (
        <p>{text}</p>
      ))}
      {warnings.length === 0 && `Your answers are kept in ${place} as you go. ${verdicts}`}
    </div>
  );
}

/** For work that moves between computers. */
function Elsewhere({ answering, canForget }: { answering: Answering; canForget: boolean }): JSX.Element {
  const [said, setSaid] = useState<{ text: string; refused?: boolean; undo?(): void }>();
  /** The answers that Undo may replace. Once the student has typed more, it would lose work. */
  const [after, setAfter] = useState<string[]>();
  const act = async (done: string, action: () => Promise<void> | void): Promise<void> => {
    const student = answering.student.value;
    const answers = answering.answers.value;
    const undo = (): void => {
      answering.begin(student ?? "");
      answering.replace(answers);
      setSaid(undefined);
    };
    try {
      await action();
      setAfter(answering.answers.value);
      setSaid({ text: done, undo: student === undefined ? undefined : undo });
    } catch (error) {
      setSaid({ text: `That hand-in could not be opened. ${(error as Error).message}`, refused: true });
    }
  };
  const { engine } = useLab();
  const restore = (read: () => Promise<string> | string): Promise<void> =>
    act("That hand-in has filled in the questions that had no answer.", async () =>
      answering.restore(await read()),
    );
  return (
    <details class="elsewhere">
      <summary>Working on more than one computer?</summary>
      <div class="row fields">
        <FileButton
          title="Carry on from a saved hand-in"
          open={(file) => restore(async () => engine.fileText(await bytesOf(file)))}
        />
        <Paste title="Or paste its line" take={(line) => restore(() => line)} />
        {canForget && (
          <Button onClick={() => act("Your answers have been removed.", () => answering.forget())}>
            Remove my answers from this browser
          </Button>
        )}
      </div>
      <p role="status" class={said?.refused ? "bad" : undefined}>
        {said?.text}{" "}
        {said?.undo && after === answering.answers.value && (
          <Button class="link" onClick={said.undo}>
            Undo
          </Button>
        )}
      </p>
    </details>
  );
}

/** It has no tab. The `assignment` key shows it, in place of the whole playground. */
export const SHEET: View = {
  id: "sheet",
  title: "Sheet",
  Component: Sheet,
  Model: OpenSheet,
  hasSettings: false,
  hasConventions: false,
};
