// Hand out: the sheet as a file, a link, an offline page or a SCORM package.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { offlinePage, ONLY_HERE, Sharing } from "../../panels/sharing.js";
import { useLab } from "../../ui/context.js";
import { Copyable } from "../../ui/copyable.js";
import { Button } from "../../ui/fields.js";
import { download, fileName } from "../../ui/files.js";
import { Building, type Draft, textOf } from "./building.js";
import { named } from "./hand-in.js";
import { scormPackage } from "./package.js";
import { Vetting } from "./vetting.js";

export function HandOut({ draft }: { draft: Draft }): JSX.Element {
  const lab = useLab();
  const { engine } = lab;
  const sharing = lab.use(Sharing);
  const vetting = lab.use(Vetting);
  const findings = draft.items.map((item) => vetting.of(item));
  const refused = findings.flatMap((finding, at) => (finding?.refusal ? [at] : []));
  const { file, snippets, refusal, scormRefusal } = useMemo(() => {
    let written;
    try {
      written = engine.writeAssignment(textOf(draft));
      return {
        file: written,
        snippets: sharing.snippets({ assignment: written }),
        scormRefusal: engine.readAssignment(written).scormRefusal,
      };
    } catch (error) {
      return { file: written, refusal: (error as Error).message };
    }
  }, [draft]);
  const obstacle =
    (draft.items.length === 0 && "Add a question first.") ||
    (refused.length > 0 && `The sheet cannot be handed out yet: correct ${named(refused)} under Build.`) ||
    refusal ||
    (findings.includes(undefined) && "Checking the questions…");
  const ready = obstacle ? undefined : snippets;
  const hasHiddenTests = draft.items.some(({ keys }) => keys.hidden?.trim());
  const keep = hasHiddenTests
    ? "Keep the sheet file: only it has the hidden tests, and you need them to mark."
    : "Keep one of these: you need the sheet to mark it. Each opens here again.";
  const [said, setSaid] = useState("");
  const say = (text: string): void => {
    lab.use(Building).noteHandedOut();
    setSaid(text);
  };

  const save = (ending: string, type: string, make: (text: string) => BlobPart): void =>
    lab.attempt(() => {
      const name = fileName(draft.title, ending);
      download(name, new Blob([make(file ?? "")], { type }));
      lab.use(Building).atRisk.value = false;
      say(`Saved as ${name}.`);
    });
  const page = (assignment: string): string => offlinePage(engine, { assignment });
  const pack = (text: string): BlobPart => scormPackage(engine, engine.readAssignment(text), page(text));
  const way = (name: string, off: boolean, act: () => void, help: string): JSX.Element => (
    <div class="way">
      <Button off={off} onClick={act}>
        {name}
      </Button>
      <span>{help}</span>
    </div>
  );
  return (
    <div class="hand-out">
      <p role="status" class="callout" data-tone={obstacle ? "warn" : undefined}>
        {obstacle || said || keep}
      </p>
      <div class="ways">
        <div class="section">
          <h3>As a file</h3>
          {way(
            "Sheet file",
            !file,
            () => save("json", "application/json", (text) => text),
            `For you: to edit it later, and to mark from the command line.${hasHiddenTests ? " It has the hidden tests, so do not hand it out." : ""}`,
          )}
          {way(
            "Offline page",
            !ready,
            () => save("html", "text/html", page),
            "For students: one HTML file that needs no server. Hand it out like a PDF.",
          )}
          {way(
            "SCORM package",
            !ready || scormRefusal !== undefined,
            () => save("zip", "application/zip", pack),
            scormRefusal ??
              "For a course system's gradebook. A student can forge the score, so use it for low stakes.",
          )}
        </div>
        <div class="section">
          <h3>On the web</h3>
          <Copyable title="Link for students" text={ready?.link} say={say} />
          <Copyable title="Iframe snippet" text={ready?.iframe} say={say} />
          <Copyable title="Element snippet" text={ready?.element} say={say} />
          {sharing.onlyHere && <p class="hint">{ONLY_HERE}</p>}
        </div>
      </div>
    </div>
  );
}
