// Share: links, snippets and files, with the author's choice of what they show.
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { useLab } from "../ui/context.js";
import { Button, Checkbox, Field, Menu, toggled } from "../ui/fields.js";
import { download, png } from "../ui/files.js";
import { Sharing } from "./sharing.js";

const EXERCISES = [
  ["", "None"],
  ["winner", "Predict the winner"],
  ["count", "Predict the count"],
  ["worst", "Arrange the worst case"],
  ["best", "Arrange the best case"],
] as const;
const THEMES = [["", "Reader's own"], "light", "dark"] as const;
/** The parts whose name in the page is not their name in a link. */
const TITLES: Record<string, string> = {
  story: "events",
  diagram: "space-time",
  adversary: "cut, crash and drop",
};
const ONLY_HERE =
  "These addresses work only on this computer. For other people, host the dist folder or send the offline page.";

export function Share(): JSX.Element {
  const lab = useLab();
  const sharing = lab.use(Sharing);
  const { choices } = sharing;
  const inputs = [lab.keys, lab.place, JSON.stringify(choices)];
  const { snippets, caveat, refusal, opens } = useMemo(() => sharing.check(), inputs);
  // What was said about one link is not true of the next.
  const [said, setSaid] = useState({ text: "", about: snippets });
  const say = (text: string): void => setSaid({ text, about: snippets });
  const status = (said.about === snippets && said.text) || refusal || (sharing.onlyHere ? ONLY_HERE : "");

  const save = async (ending: string, type: string, make: () => string | Promise<Blob>): Promise<void> => {
    try {
      download(`hustings-${lab.form.algorithm.id}.${ending}`, new Blob([await make()], { type }));
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) lab.fail(error);
      else say((error as Error).message);
    }
  };
  const { panels, controls } = useMemo(() => lab.engine.parts(), []);
  return (
    <section class="panel share">
      <div>
        <h2>Share</h2>
        <Copyable title="Link to this step" text={snippets?.link} say={say} />
        <Copyable title="Iframe snippet" text={snippets?.iframe} say={say} />
        <Copyable title="Element snippet" text={snippets?.element} say={say} />
        <div class="row">
          <Button off={!snippets} onClick={() => save("html", "text/html", () => sharing.offlinePage())}>
            Offline page
          </Button>
          <Button off={!opens} onClick={() => save("json", "application/json", () => sharing.file())}>
            Scenario file
          </Button>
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
      <div>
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
            options={EXERCISES}
            value={choices.exercise}
            choose={(exercise) => sharing.choose("exercise", exercise)}
          />
        </div>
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

function Copyable({
  title,
  text,
  say,
}: {
  title: string;
  text?: string;
  say(text: string): void;
}): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text ?? "");
      say("Copied.");
    } catch {
      box.current?.focus({ preventScroll: true });
      say("The clipboard is not allowed here. The text is selected: copy it yourself.");
    }
  };
  return (
    <Field title={title}>
      {(id) => (
        <>
          <textarea
            ref={box}
            id={id}
            rows={3}
            readOnly
            class="prose code"
            value={text ?? ""}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
          <Button aria-label={`Copy the ${title.toLowerCase()}`} off={!text} onClick={copy}>
            Copy
          </Button>
        </>
      )}
    </Field>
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
