// The options of one kind of question, as the engine lists them.
import type { JSX } from "preact";
import type { Keys } from "../../../build/bindings.js";
import type { Engine } from "../../engine/instance.js";
import { Checkbox, Field, Menu, toggled } from "../../ui/fields.js";

export type Kind = ReturnType<Engine["exerciseKinds"]>[number];

interface OptionsProps {
  kind: Kind | undefined;
  values: Keys;
  /** An empty value leaves the key out. */
  set(key: string, value: string): void;
}

export function KindOptions({ kind, values, set }: OptionsProps): JSX.Element | null {
  if (!kind?.options.length) return null;
  const control = ({
    key,
    title,
    help,
    default: usual,
    several,
    choices,
  }: Kind["options"][number]): JSX.Element => {
    const value = values[key] ?? usual;
    const choose = (next: string): void => set(key, next === usual ? "" : next);
    if (choices.length === 0) {
      return (
        <Field title={title} help={help}>
          {(id) => (
            <input
              id={id}
              type="text"
              autocomplete="off"
              spellcheck={false}
              placeholder={usual}
              value={values[key] ?? ""}
              onInput={({ currentTarget }) => set(key, currentTarget.value)}
            />
          )}
        </Field>
      );
    }
    if (!several) {
      const options = choices.map((choice) => [choice.value, choice.title] as const);
      return <Menu title={title} options={options} value={value} choose={choose} aria-description={help} />;
    }
    const chosen = value.split(",");
    const toggle = (item: string, on: boolean): void => {
      const wanted = toggled(chosen, item, on);
      const listed = choices.map((choice) => choice.value).filter((each) => wanted.includes(each));
      choose(listed.join() || (usual && "none"));
    };
    return (
      <fieldset class="row">
        <legend>{title}</legend>
        {choices.map((choice) => (
          <Checkbox
            title={choice.title}
            checked={chosen.includes(choice.value)}
            toggle={(on) => toggle(choice.value, on)}
          />
        ))}
      </fieldset>
    );
  };
  return <div class="options">{kind.options.map(control)}</div>;
}
