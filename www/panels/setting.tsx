// The field of one key.
import type { JSX } from "preact";
import type { Field as FieldInfo } from "../../build/bindings.js";
import type { Lab } from "../state/lab.js";
import { useLab } from "../ui/context.js";
import { Field, Select, TextBox } from "../ui/fields.js";

/** These may hold long lists. */
const WIDE = ["topology", "starters", "faults", "schedule", "slow"];
/** A paste into one of these may be a whole value. */
const PASTED_WHOLE = ["topology", "labels"];

export function Setting({ field, withHelp }: { field: FieldInfo; withHelp: boolean }): JSX.Element {
  const lab = useLab();
  const { key, title, help, free } = field;
  const options = field.options
    .filter(({ change }) => !change || lab.allows(change))
    .map((option) => [option.value, option.title] as const);
  const edit = (value: string): boolean => {
    const done = lab.edit(key, value);
    if (!done && key === "labels") offerToOpen(lab, value);
    return done;
  };
  const isWhole = (pasted: string): boolean => PASTED_WHOLE.includes(key) && lab.engine.replacesField(pasted);
  const shared = { name: key, title: help, "aria-description": help, value: field.value };
  const suggest = (value: string): false => {
    if (value) edit(value);
    return false;
  };
  return (
    <Field title={title} name={key} wide={WIDE.includes(key)} help={withHelp ? help : undefined}>
      {(id) => (
        <>
          {free ? (
            <TextBox id={id} commit={edit} isWhole={isWhole} {...shared} />
          ) : (
            <Select id={id} options={options} choose={edit} {...shared} />
          )}
          {free && options.length > 0 && (
            <Select class="suggest" aria-label={`Suggestions for ${title}`} value="" choose={suggest}>
              <option value="" hidden />
              {options.map(([value, words]) => (
                <option value={value}>{words}</option>
              ))}
            </Select>
          )}
        </>
      )}
    </Field>
  );
}

/** Labels that are refused may be a network or a link, pasted in the wrong box. */
function offerToOpen(lab: Lab, text: string): void {
  const bytes = new TextEncoder().encode(text);
  const refusal = lab.message.value;
  const content = refusal && lab.attempt(() => lab.engine.recognise(bytes));
  if (!refusal || !content || content === "labels") return;
  const choice = {
    title: `Open it as ${content === "tests" ? "" : "a "}${content}`,
    choose: () => lab.openFile(bytes),
  };
  lab.message.value = { ...refusal, choices: [...(refusal.choices ?? []), choice] };
}
