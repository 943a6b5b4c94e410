// The settings that differ from their defaults and have no control in sight, each with a way to remove it.
import type { JSX } from "preact";
import type { Setting } from "../../build/bindings.js";
import { SEARCH_KEYS } from "../state/keys.js";
import type { Lab } from "../state/lab.js";
import { useLab } from "../ui/context.js";
import { Button } from "../ui/fields.js";

/** The form always shows these, or they are no settings. */
const SHOWN_ANYWAY = ["v", "algorithm", "program", "topology", "labels"];

/** These hold Python, which would not fit the list. */
const SOURCES = ["tests", "hidden"];

/** Those that shape the run. */
function runSettings(lab: Lab): Setting[] {
  return lab.form.inForce.filter(({ key }) => lab.engine.shapesRun(key) && !SHOWN_ANYWAY.includes(key));
}

export function settingsInForce(lab: Lab): Setting[] {
  // Break has its own controls for a search, and Check obeys the same keys.
  const ofView: Record<string, readonly string[]> = {
    watch: ["compare"],
    measure: ["compare"],
    write: [...SEARCH_KEYS, "tests", "hidden"],
  };
  const others = ["prompt", ...(ofView[lab.view] ?? [])];
  return [...runSettings(lab), ...lab.form.inForce.filter(({ key }) => others.includes(key))];
}

/** With `only`, it lists just those keys, even where there is no toolbar. */
export function InForce({ only }: { only?: string[] }): JSX.Element | null {
  const lab = useLab();
  const all = lab.isOpen && (only || lab.shows("settings")) ? settingsInForce(lab) : [];
  const settings = all.filter(({ key }) => only?.includes(key) ?? true);
  if (settings.length === 0) return null;
  const entry = (words: JSX.Element | string, name: string, remove: () => void): JSX.Element => (
    <li key={name}>
      <span>{words}</span>
      <Button class="dismiss" aria-label={name} title="Remove" onClick={remove} />
    </li>
  );
  return (
    <ul class="in-force" aria-label="Settings in force">
      {settings.flatMap(({ key, title, words, items }) =>
        items.length > 0
          ? items.map(({ text, rest }) => entry(text, `Remove: ${text}`, () => lab.edit(key, rest)))
          : entry(
              <>
                {title}
                {!SOURCES.includes(key) && <strong>: {words}</strong>}
              </>,
              `Remove the setting ${title}`,
              () => lab.edit(key, ""),
            ),
      )}
    </ul>
  );
}
