// The scenario's form, built from the fields that the engine says apply.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { AlgorithmInfo, Field as FieldInfo } from "../../build/bindings.js";
import { reseeded, withPreset } from "../state/edits.js";
import type { Lab } from "../state/lab.js";
import { withoutFound } from "../state/moves.js";
import { withEarlierProgram } from "../state/programs.js";
import { useLab } from "../ui/context.js";
import { Button, Checkbox, Field, FileInput, Menu, Select, TextBox, toggled } from "../ui/fields.js";
import { openFile } from "../ui/files.js";
import { classes } from "../ui/format.js";
import { DrawButton } from "./graph-editor/index.js";
import { InForce, settingsInForce } from "./in-force.js";

const ALWAYS_SHOWN = ["topology", "labels"];

export function Settings(): JSX.Element {
  const lab = useLab();
  const algorithms = useMemo(() => lab.engine.algorithms(), []);
  const [comparing, setComparing] = useState(false);
  const [more, setMore] = useState(false);
  // Where room is short, the stylesheet folds away all but the algorithm.
  const [open, setOpen] = useState(false);
  const canCompare = lab.view !== "break";
  const inForce = settingsInForce(lab).length;
  const fields = (always: boolean): JSX.Element[] =>
    lab.form.fields
      .filter(({ key }) => ALWAYS_SHOWN.includes(key) === always)
      .map((field) => <Setting key={field.key} field={field} withHelp={!always} />);
  return (
    <div class={classes("settings", !open && "folded")}>
      <div class="row fields">
        <Algorithms algorithms={algorithms} />
        <Button class="unfold" aria-expanded={open} onClick={() => setOpen(!open)}>
          Settings
          {inForce > 0 && (
            <span class="badge" aria-hidden="true">
              {inForce}
            </span>
          )}
        </Button>
        {fields(true)}
        {lab.form.presets.length > 0 && <Presets />}
        <div class="row">
          <Button onClick={() => lab.act((state) => reseeded(lab.engine, state, lab.engine.freshSeed()))}>
            New seed
          </Button>
          {canCompare && (
            <Button aria-expanded={comparing} onClick={() => setComparing(!comparing)}>
              Compare
            </Button>
          )}
          <Button aria-expanded={more} onClick={() => setMore(!more)}>
            More settings
          </Button>
        </div>
      </div>
      <InForce />
      {canCompare && comparing && <Rivals algorithms={algorithms} />}
      {more && (
        <div class="more">
          {fields(false)}
          <Field
            title="Open a file"
            help="A scenario, a Python program, a list of labels, or a network. You can also drop the file on the page."
          >
            {(id) => <FileInput id={id} open={(file) => void openFile(lab, file)} />}
          </Field>
        </div>
      )}
    </div>
  );
}

function Algorithms({ algorithms }: { algorithms: AlgorithmInfo[] }): JSX.Element {
  const lab = useLab();
  const families = [...new Set(algorithms.map(({ family }) => family))];
  const earlier = lab.work?.latest("program");
  const choose = (id: string): boolean => {
    if (id !== "program") return lab.pick(id);
    // A found run may be a rival's, with the user's program behind it.
    if (lab.ownKeys.program) return lab.act((state) => withoutFound(lab.engine, state));
    return earlier !== undefined && lab.act((state) => withEarlierProgram(lab.engine, state, earlier.keys));
  };
  return (
    <Menu title="Algorithm" value={lab.form.algorithm.id} choose={choose}>
      {(lab.keys.program || lab.ownKeys.program || earlier) && <option value="program">Your program</option>}
      {families.map((family) => (
        <optgroup label={family === "graph" ? "any graph" : family}>
          {algorithms
            .filter((algorithm) => algorithm.family === family)
            .map(({ id, name }) => (
              <option value={id}>{name}</option>
            ))}
        </optgroup>
      ))}
    </Menu>
  );
}

function Presets(): JSX.Element {
  const lab = useLab();
  const { presets } = lab.form;
  const choose = (name: string): false => {
    if (name) lab.act((state) => withPreset(lab.engine, state, name));
    return false;
  };
  const options = presets.map(({ name }) => name);
  return <Menu title="Presets" options={[["", "Choose…"], ...options]} value="" choose={choose} />;
}

export function Setting({ field, withHelp }: { field: FieldInfo; withHelp: boolean }): JSX.Element {
  const lab = useLab();
  const { key, title, help, options, free } = field;
  const edit = (value: string): boolean => {
    const done = lab.edit(key, value);
    if (!done && key === "labels") offerToOpen(lab, value);
    return done;
  };
  const isWhole = (pasted: string): boolean => ALWAYS_SHOWN.includes(key) && lab.engine.replacesField(pasted);
  const shared = { name: key, title: help, "aria-description": help, value: field.value };
  const suggest = (value: string): false => {
    if (value) edit(value);
    return false;
  };
  return (
    <Field title={title} name={key} help={withHelp ? help : undefined}>
      {(id) => (
        <>
          {free ? (
            <TextBox id={id} commit={edit} isWhole={isWhole} {...shared} />
          ) : (
            <Select id={id} options={options} choose={edit} {...shared} />
          )}
          {free && options.length > 0 && (
            <Select
              class="suggest"
              aria-label={`Suggested values (${key})`}
              options={["", ...options]}
              value=""
              choose={suggest}
            />
          )}
          {key === "topology" && <DrawButton />}
        </>
      )}
    </Field>
  );
}

function Rivals({ algorithms }: { algorithms: AlgorithmInfo[] }): JSX.Element {
  const lab = useLab();
  const chosen = lab.list("compare");
  const anyNumber = lab.view === "measure";
  const offered = algorithms.filter(
    ({ id }) =>
      id !== lab.form.algorithm.id && (anyNumber || lab.form.rivals.includes(id) || chosen.includes(id)),
  );
  const toggle = (id: string, on: boolean): boolean => {
    if (!on || anyNumber || chosen.length + 1 < lab.form.mostLanes)
      return lab.edit("compare", toggled(chosen, id, on).join());
    lab.say(`Watch shows at most ${lab.form.mostLanes} algorithms. Remove one first.`);
    return false;
  };
  return (
    <div class="row" role="group" aria-label="Algorithms to compare">
      {offered.map(({ id, name }) => (
        <Checkbox key={id} title={name} checked={chosen.includes(id)} toggle={(on) => toggle(id, on)} />
      ))}
    </div>
  );
}

/** Labels that are refused may be a network or a link, pasted in the wrong box. */
function offerToOpen(lab: Lab, text: string): void {
  const bytes = new TextEncoder().encode(text);
  const refusal = lab.message.value;
  const content = refusal && lab.attempt(() => lab.engine.recognise(bytes));
  if (!refusal || !content || content === "labels") return;
  const choice = { title: `Open it as a ${content}`, choose: () => lab.openFile(bytes) };
  lab.message.value = { ...refusal, choices: [...(refusal.choices ?? []), choice] };
}
