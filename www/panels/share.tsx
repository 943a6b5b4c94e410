// Share: links, snippets and files, with the author's choice of what they show.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { isCrash } from "../engine/instance.js";
import { useLab } from "../ui/context.js";
import { Copyable } from "../ui/copyable.js";
import { Button, Checkbox, Field, Menu, toggled } from "../ui/fields.js";
import { download, png } from "../ui/files.js";
import { KindOptions } from "./answers/options.js";
import { ONLY_HERE, Sharing } from "./sharing.js";

const THEMES = [["", "Reader's own"], "light", "dark"] as const;
/** The parts whose name in the page is not their name in a link. */
const TITLES: Record<string, string> = {
  story: "events",
  diagram: "space-time",
  adversary: "cut, crash and drop",
};

export function Share(): JSX.Element {
  const lab = useLab();
  const sharing = lab.use(Sharing);
  const { choices } = sharing;
  const inputs = [lab.keys, lab.place, JSON.stringify([choices, sharing.options])];
  const { snippets, caveat, refusal, opens } = useMemo(() => sharing.check(), inputs);
  // What was said about one link is not true of the next.
  const [said, setSaid] = useState({ text: "", about: snippets });
  const say = (text: string): void => setSaid({ text, about: snippets });
  const status = (said.about === snippets && said.text) || refusal || (sharing.onlyHere ? ONLY_HERE : "");

  const save = async (ending: string, type: string, make: () => string | Promise<Blob>): Promise<void> => {
    try {
      download(
        `hustings-${isLesson ? "lesson" : lab.form.algorithm.id}.${ending}`,
        new Blob([await make()], { type }),
      );
    } catch (error) {
      if (isCrash(error)) lab.fail(error);
      else say((error as Error).message);
    }
  };
  const { panels, controls } = useMemo(() => lab.engine.parts(), []);
  // A lesson has no one run to draw, or to ask about.
  const isLesson = lab.view === "learn";
  return (
    <section class="panel share">
      <div>
        <h2>Share</h2>
        <Copyable title={`Link to this ${isLesson ? "lesson" : "step"}`} text={snippets?.link} say={say} />
        <Copyable title="Iframe snippet" text={snippets?.iframe} say={say} />
        <Copyable title="Element snippet" text={snippets?.element} say={say} />
        <div class="row">
          <Button off={!snippets} onClick={() => save("html", "text/html", () => sharing.offlinePage())}>
            Offline page
          </Button>
          <Button off={!opens} onClick={() => save("json", "application/json", () => sharing.file())}>
            Scenario file
          </Button>
        </div>
        <div class="row" hidden={isLesson}>
          <Button onClick={() => save("svg", "image/svg+xml", () => sharing.picture())}>SVG picture</Button>
          <Button onClick={() => save("png", "image/png", () => png(sharing.picture()))}>PNG picture</Button>
          <Button onClick={() => save("tex", "application/x-tex", () => sharing.tikz())}>TikZ picture</Button>
          <Button onClick={() => save("gv", "text/vnd.graphviz", () => lab.engine.toDot(lab.keys))}>
            DOT network
          </Button>
        </div>
        <p role="status" class={status === refusal ? "bad" : undefined}>
          {status}
        </p>
      </div>
      <div hidden={isLesson}>
        <h2>What it shows</h2>
        <Parts title="Panels in a snippet or picture" name="panels" parts={panels} />
        <Parts title="Controls in a snippet" name="controls" parts={controls} />
        <div class="row">
          <Menu
            title="Theme"
            options={THEMES}
            value={choices.theme === "auto" ? "" : choices.theme}
            choose={(theme) => sharing.choose("theme", theme)}
          />
          <Menu
            title="Exercise"
            options={[["", "None"], ...sharing.kinds.map(({ id, title }) => [id, title] as const)]}
            value={choices.exercise}
            choose={(exercise) => sharing.choose("exercise", exercise)}
          />
        </div>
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
      </div>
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
