// The settings that an answer depends on, in full. The line of conventions only counts some of them, and
// leaves out the algorithm's own, which matter even at their defaults.
import type { JSX } from "preact";
import type { Field } from "../../../build/bindings.js";
import type { Lab } from "../../state/lab.js";
import { useLab } from "../../ui/context.js";

/** The picture or the line of conventions states these in full, and the seed tells a reader nothing. */
const STATED = [
  "topology",
  "labels",
  "elect",
  "delay",
  "fifo",
  "loss",
  "duplication",
  "announce",
  "until",
  "seed",
  "without",
  "ports",
];

function isDeciding(lab: Lab, { key, value }: Field): boolean {
  const { inForce, algorithm, nodes } = lab.form;
  if (inForce.some((setting) => setting.key === key)) return !STATED.includes(key);
  // No node draws a time-out if each has its own.
  if (key === "timeout" && lab.list("timeouts").length === nodes) return false;
  return algorithm.parameters.includes(key) && /^\d/.test(value) && key !== "k";
}

function inWords(lab: Lab, { key, value }: Field): string {
  const { items = [], words = value } = lab.form.inForce.find((setting) => setting.key === key) ?? {};
  if (items.length > 0) return items.map(({ text }) => `${text}.`).join(" ");
  if (value.startsWith("random")) return words;
  const list = value.replaceAll(",", ", ");
  if (key === "starters") return list.replaceAll("@", " at tick ");
  return key === "timeouts" ? list.replaceAll(/:(\d+)/g, "\u00A0waits\u00A0$1") : list;
}

/** `except` has the keys that are on show elsewhere. */
export function Given({ except = [] }: { except?: string[] }): JSX.Element | null {
  const lab = useLab();
  const fields = lab.form.fields.filter((field) => isDeciding(lab, field) && !except.includes(field.key));
  if (fields.length === 0) return null;
  return (
    <dl class="given">
      {fields.map((field) => (
        <div key={field.key}>
          <dt>{field.title}</dt>
          <dd>{inWords(lab, field)}</dd>
        </div>
      ))}
    </dl>
  );
}
