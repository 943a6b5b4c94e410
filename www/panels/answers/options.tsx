// The options of one kind of question, as the engine lists them.
import type { JSX } from "preact";
import type { Keys } from "../../../build/bindings.js";
import type { Engine } from "../../engine/instance.js";
import { Checkbox, Field, Menu, Select, TextInput, toggled } from "../../ui/fields.js";
import type { OptionProps } from "./props.js";
import { Starters, Wakes } from "./wakes.js";

export type Kind = ReturnType<Engine["exerciseKinds"]>[number];
type Option = Kind["options"][number];

interface OptionsProps {
  kind: Kind | undefined;
  values: Keys;
  /** An empty value leaves the key out. */
  set(key: string, value: string): void;
  /** Without them, the keys about nodes are left to the playground's own settings. */
  nodes?: string[];
}

export function KindOptions({ kind, values, set, nodes }: OptionsProps): JSX.Element | null {
  if (!kind?.options.length) return null;
  // Python has an editor of its own.
  const controls: Partial<Record<Option["control"], (props: OptionProps) => JSX.Element>> = {
    line: Line,
    one: One,
    several: Several,
    ...(nodes && { starters: Starters, wakes: Wakes }),
  };
  return (
    <div class="options">
      {kind.options.map((option) => {
        const Control = controls[option.control];
        const { key } = option;
        const props = { option, value: values[key] ?? "", nodes: nodes ?? [] };
        return Control && <Control key={key} {...props} set={(value) => set(key, value)} />;
      })}
    </div>
  );
}

const pairsOf = ({ choices }: Option): [string, string][] =>
  choices.map(({ value, title }) => [value, title]);

function Line({ option, value, set }: OptionProps): JSX.Element {
  const { key, title, help, default: usual, choices } = option;
  const shown = value || usual;
  const isSuggested = choices.some((choice) => choice.value === shown);
  return (
    <Field title={title} help={help} name={key} wide={choices.length > 0}>
      {(id) => (
        <>
          {choices.length > 0 && (
            <Select
              aria-label={`Suggestions (${key})`}
              options={[
                ...(isSuggested ? [] : [["", value ? "Your own" : "Choose…"] as const]),
                ...pairsOf(option),
              ]}
              value={isSuggested ? shown : ""}
              choose={set}
            />
          )}
          <TextInput id={id} placeholder={usual} value={value} change={set} />
        </>
      )}
    </Field>
  );
}

function One({ option, value, set }: OptionProps): JSX.Element {
  const { title, help, default: usual } = option;
  return (
    <Menu
      title={title}
      options={pairsOf(option)}
      value={value || usual}
      choose={(next) => set(next === usual ? "" : next)}
      aria-description={help}
    />
  );
}

function Several({ option, value, set }: OptionProps): JSX.Element {
  const { title, default: usual, choices } = option;
  const chosen = (value || usual).split(",");
  const toggle = (item: string, on: boolean): void => {
    const wanted = toggled(chosen, item, on);
    const listed = choices.map((choice) => choice.value).filter((each) => wanted.includes(each));
    const next = listed.join() || "none";
    set(next === usual ? "" : next);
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
}
