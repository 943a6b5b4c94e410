// Share: links, snippets and files, with the author's choice of what they show.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { isCrash } from "../engine/instance.js";
import type { Lab } from "../state/lab.js";
import { useLab } from "../ui/context.js";
import { Copyable } from "../ui/copyable.js";
import { Button, Checkbox, Field, FileButton, Menu, toggled } from "../ui/fields.js";
import { download, openFile, png } from "../ui/files.js";
import { withFont } from "../ui/fonts.js";
import { viewOf } from "../views/index.js";
import { KindOptions } from "./answers/options.js";
import { ONLY_HERE, Sharing } from "./sharing.js";

const THEMES = [["", "Reader's own"], "light", "dark"] as const;
/** The name in the page of each part that a link can choose. */
const TITLES: Record<string, string> = {
  network: "Network",
  chart: "Chart",
  story: "Events",
  rules: "Rules",
  diagram: "Space-time",
  verdict: "Verdict",
  play: "Play",
  timeline: "Timeline",
  settings: "Settings",
  views: "Views",
  share: "Share",
  adversary: "Cut, crash and lose",
};

/** The files that can be made of a figure, and the views that have one. */
const PICTURES = [
  { title: "SVG picture", ending: "svg", type: "image/svg+xml", views: ["watch", "write", "measure"] },
  { title: "PNG picture", ending: "png", type: "image/png", views: ["watch", "write", "measure"] },
  { title: "TikZ picture", ending: "tex", type: "application/x-tex", views: ["watch", "write"] },
  { title: "DOT network", ending: "gv", type: "text/vnd.graphviz", views: ["watch", "write", "break"] },
] as const;

/** What a link leads to, in each view that has no steps. */
const PLACES: Record<string, string> = {
  learn: "lesson",
  measure: "experiment",
  break: "search",
  papers: "page",
  help: "page",
};
/** The views with one run, about which an exercise can be set. */
const WITH_RUN = ["watch", "write", "break"];

/** Saves what `make` gives, or tells `refuse` why there is nothing. */
async function save(
  lab: Lab,
  { ending, type }: { ending: string; type: string },
  make: () => string | Promise<Blob>,
  refuse: (reason: string) => void,
): Promise<void> {
  try {
    const about = viewOf(lab.view).hasSettings ? lab.form.algorithm.id : (PLACES[lab.view] ?? "scenario");
    download(`hustings-${about}.${ending}`, new Blob([await make()], { type }));
  } catch (error) {
    if (isCrash(error)) lab.fail(error);
    else refuse((error as Error).message);
  }
}

function SaveScenario({ off }: { off?: boolean }): JSX.Element {
  const lab = useLab();
  const file = { ending: "json", type: "application/json" };
  const refuse = (reason: string): void => lab.say(reason, "error");
  return (
    <Button off={off} onClick={() => save(lab, file, () => lab.use(Sharing).file(), refuse)}>
      Save the scenario
    </Button>
  );
}

export function OpenAndSave({ close }: { close(): void }): JSX.Element {
  const lab = useLab();
  const open = (file: File): void => {
    close();
    void openFile(lab, file);
  };
  return (
    <>
      <div class="row">
        <FileButton title="Open a file" open={open} />
        <SaveScenario />
      </div>
      <p class="hint">
        A file may hold a scenario, a Python program, tests, labels or a network. You can also drop it on the
        page.
      </p>
    </>
  );
}

export function Share(): JSX.Element {
  const lab = useLab();
  const sharing = lab.use(Sharing);
  const inputs = [lab.keys, lab.place, JSON.stringify([sharing.choices, sharing.options])];
  const { snippets, caveat, refusal, opens } = useMemo(() => sharing.check(), inputs);
  // What was said about one link is not true of the next.
  const [said, setSaid] = useState({ text: "", about: snippets });
  const say = (text: string): void => setSaid({ text, about: snippets });
  const status = (said.about === snippets && said.text) || refusal || (sharing.onlyHere ? ONLY_HERE : "");

  const makers = {
    svg: () => sharing.picture(),
    png: () => png(withFont(sharing.picture())),
    tex: () => sharing.tikz(),
    gv: () => lab.engine.toDot(lab.keys),
  };
  const pictures = PICTURES.filter(({ views }) => views.some((view) => view === lab.view));
  const page = { ending: "html", type: "text/html" };
  const hasScenario = viewOf(lab.view).hasSettings;
  return (
    <div class="share">
      <section class="section">
        <Copyable title={`Link to this ${PLACES[lab.view] ?? "step"}`} text={snippets?.link} say={say} />
        <div class="row">
          <Button off={!snippets} onClick={() => save(lab, page, () => sharing.offlinePage(), say)}>
            Offline page
          </Button>
          {(hasScenario || lab.view === "learn") && <SaveScenario off={!opens} />}
        </div>
        {pictures.length > 0 && (
          <div class="row">
            {pictures.map((picture) => (
              <Button onClick={() => save(lab, picture, makers[picture.ending], say)}>{picture.title}</Button>
            ))}
          </div>
        )}
      </section>
      <section class="section">
        <h3>In a course page</h3>
        <Copyable title="Iframe snippet" text={snippets?.iframe} say={say} />
        <Copyable title="Element snippet" text={snippets?.element} say={say} />
        {hasScenario && <Looks />}
      </section>
      {WITH_RUN.includes(lab.view) && <AsExercise caveat={caveat} />}
      <p role="status" class={status === refusal ? "bad" : undefined}>
        {status}
      </p>
    </div>
  );
}

function Looks(): JSX.Element {
  const lab = useLab();
  const sharing = lab.use(Sharing);
  const { theme } = sharing.choices;
  const { panels, controls } = useMemo(() => lab.engine.parts(), []);
  return (
    <>
      {lab.view !== "measure" && (
        <Parts title="Panels in a snippet or picture" name="panels" parts={panels} />
      )}
      <Parts title="Controls in a snippet" name="controls" parts={controls} />
      <div class="form">
        <Menu
          title="Theme"
          options={THEMES}
          value={theme === "auto" ? "" : theme}
          choose={(chosen) => sharing.choose("theme", chosen)}
        />
      </div>
    </>
  );
}

function AsExercise({ caveat }: { caveat: string | undefined }): JSX.Element {
  const sharing = useLab().use(Sharing);
  const { choices } = sharing;
  return (
    <section class="section">
      <h3>As an exercise</h3>
      <Menu
        title="Exercise"
        options={[["", "None"], ...sharing.kinds.map(({ id, title }) => [id, title] as const)]}
        value={choices.exercise}
        choose={(exercise) => sharing.choose("exercise", exercise)}
      />
      <KindOptions
        kind={sharing.kind}
        values={sharing.options}
        set={(key, value) => sharing.set(key, value)}
      />
      <p class="caveat" aria-live="polite">
        {caveat}
      </p>
      <Field title="Prompt">
        {(id) => (
          <textarea
            id={id}
            rows={3}
            class="prose"
            value={choices.prompt}
            onInput={({ currentTarget }) => sharing.choose("prompt", currentTarget.value)}
          />
        )}
      </Field>
    </section>
  );
}

function Parts({
  title,
  name,
  parts,
}: {
  title: string;
  name: "panels" | "controls";
  parts: string[];
}): JSX.Element {
  const sharing = useLab().use(Sharing);
  const chosen = sharing.choices[name].split(",");
  const toggle = (part: string, on: boolean): void => {
    const wanted = toggled(chosen, part, on);
    sharing.choose(name, parts.filter((other) => wanted.includes(other)).join() || "none");
  };
  return (
    <fieldset class="row">
      <legend>{title}</legend>
      {parts.map((part) => (
        <Checkbox
          title={TITLES[part] ?? part}
          checked={chosen.includes(part)}
          toggle={(on) => toggle(part, on)}
        />
      ))}
    </fieldset>
  );
}
