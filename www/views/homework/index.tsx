// Homework: where a lecturer builds a sheet, previews it, hands it out and marks it.
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import sheets from "../../../build/sheets.js";
import { withChanges } from "../../state/edits.js";
import type { Lab, ViewModel } from "../../state/lab.js";
import { useLab } from "../../ui/context.js";
import { Button, FileButton } from "../../ui/fields.js";
import { bytesOf } from "../../ui/files.js";
import { counted, when } from "../../ui/format.js";
import { Paste } from "../../ui/paste.js";
import { HelpLink } from "../help/link.js";
import type { View } from "../view.js";
import { Builder } from "./builder.js";
import { Building, type Draft, STEPS, textOf } from "./building.js";
import { HandOut } from "./hand-out.js";
import { Marking } from "./marking.js";
import { Marks } from "./marks.js";
import { sheetIn } from "./package.js";
import { Preview } from "./preview.js";
import { dropped, receive } from "./receiving.js";
import { Vetting } from "./vetting.js";

const PREFIX = "That sheet could not be opened. ";

function open(lab: Lab, sheet: string): void {
  const building = lab.use(Building);
  const marking = lab.use(Marking);
  // Hand-ins may have come before their sheet.
  const isWaited = !building.draft && !marking.isEmpty && building.place.value.step === "Mark";
  lab.message.value = undefined;
  const show = (): void => {
    building.open(sheet);
    if (isWaited) void marking.start();
    else building.go({ step: "Build" });
  };
  lab.attempt(() => lab.history.together(show), PREFIX);
}

class Opening implements ViewModel {
  constructor(private lab: Lab) {}

  /** A link with `view=homework` opens its sheet for editing. Left in the scenario, it would follow into Share. */
  follow(): void {
    const { lab } = this;
    const { assignment } = lab.keys;
    const building = lab.use(Building);
    if (building.place.value.editing !== undefined) building.go({ editing: undefined });
    if (assignment && lab.amend((state) => withChanges(lab.engine, state, { assignment: undefined })))
      open(lab, assignment);
  }

  leave(): void {
    this.lab.use(Vetting).want([]);
  }
}

function Homework(): JSX.Element {
  const lab = useLab();
  const building = lab.use(Building);
  const { draft } = building;
  const { step } = building.place.value;
  // Marking needs every core.
  useLayoutEffect(() => lab.use(Vetting).want((step !== "Mark" && draft?.items) || []), [draft, step]);
  const take = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files") || event.defaultPrevented) return;
    event.preventDefault();
    if (event.type === "drop") void receive(lab, dropped(event.dataTransfer));
  };
  return (
    <div class="homework" onDragOver={take} onDrop={take}>
      {draft ? <Toolbar draft={draft} /> : <Sheets />}
      {building.atRisk.value && (
        <p class="caveat">This browser will not keep your sheet. Before you leave, save it under Hand out.</p>
      )}
      {draft && step === "Build" && <Builder draft={draft} />}
      {draft && step === "Preview" && <Preview sheet={textOf(draft)} />}
      {draft && step === "Hand out" && <HandOut draft={draft} />}
      {draft && step === "Mark" && <Marks draft={draft} />}
    </div>
  );
}

function Toolbar({ draft }: { draft: Draft }): JSX.Element {
  const building = useLab().use(Building);
  const { step } = building.place.value;
  return (
    <div class="row toolbar">
      <Button class="link way-back" onClick={() => building.go({ draft: undefined })}>
        All sheets
      </Button>
      <h2>{draft.title.trim() || "No title"}</h2>
      <div class="segmented end" role="group" aria-label="Steps">
        {STEPS.map((each) => (
          <Button aria-pressed={each === step} onClick={() => building.go({ step: each })}>
            {each}
          </Button>
        ))}
      </div>
    </div>
  );
}

function Card({
  title,
  kinds,
  note,
  choose,
}: {
  title: string;
  kinds: (string | undefined)[];
  note?: string;
  choose(): void;
}): JSX.Element {
  const titles = useLab()
    .use(Building)
    .kinds.filter(({ id }) => kinds.includes(id));
  return (
    <Button class="card" onClick={choose}>
      <small>
        {counted(kinds.length, "question")}
        {note && ` · ${note}`}
      </small>
      <strong>{title.trim() || "No title"}</strong>
      <span>{titles.map((kind) => kind.title).join(" · ")}</span>
    </Button>
  );
}

function Sheets(): JSX.Element {
  const lab = useLab();
  const building = lab.use(Building);
  const drafts = building.drafts.value;
  const { removal } = building;
  const openFile = async (file: File): Promise<void> => {
    const bytes = await bytesOf(file);
    open(lab, sheetIn(lab.engine, bytes) ?? lab.engine.fileText(bytes));
  };
  return (
    <>
      <div class="title">
        <h2>Homework for credit</h2>
        <p>
          Build one sheet, and each student gets their own instance of every question. They hand in a file or
          a line of text, and you mark the whole class here. There is no server.{" "}
          <HelpLink page="homework">How it works</HelpLink>
        </p>
      </div>
      <div class="row fields">
        <Button class="primary" onClick={() => building.create()}>
          New sheet
        </Button>
        <FileButton
          title="Open a sheet"
          open={(file) => openFile(file).catch((error: unknown) => lab.fail(error, PREFIX))}
        />
        <Paste title="Or paste a sheet's link" name="link" take={(link) => open(lab, link)} />
      </div>
      {removal && removal.at === undefined && (
        <p class="alert" role="status">
          {removal.draft.title} has been deleted.{" "}
          <Button onClick={() => building.putBack()}>Put it back</Button>
        </p>
      )}
      {drafts.length > 0 && <h3>Your sheets in this browser</h3>}
      <div class="cards yours">
        {drafts.map(({ id, title, items, edited }) => (
          <Card
            note={edited ? `edited ${when(edited)}` : "not edited"}
            title={title}
            kinds={items.map(({ keys }) => keys.exercise)}
            choose={() => building.go({ draft: id })}
          />
        ))}
      </div>
      <h3>Ready sheets</h3>
      <div class="cards ready">
        {sheets.map((sheet) => (
          <Card
            title={sheet.title}
            kinds={sheet.questions.map(({ exercise }) => exercise)}
            choose={() => open(lab, JSON.stringify(sheet))}
          />
        ))}
      </div>
    </>
  );
}

export const HOMEWORK: View = {
  id: "homework",
  title: "Homework",
  Component: Homework,
  Model: Opening,
  hasSettings: false,
  hasConventions: false,
};
