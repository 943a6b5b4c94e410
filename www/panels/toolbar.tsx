// The settings that are changed most, in one row above the view.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { KindOffer } from "../../build/bindings.js";
import { reseeded, withOpening, withPreset, withValue } from "../state/edits.js";
import { withoutFound } from "../state/moves.js";
import { withEarlierProgram } from "../state/programs.js";
import { useLab } from "../ui/context.js";
import { Button, Field, Menu, TextBox } from "../ui/fields.js";
import { classes } from "../ui/format.js";
import { IconButton } from "../ui/icon.js";
import { useResize } from "../ui/resize.js";
import { DrawerButton } from "./drawer.js";
import { DrawButton } from "./graph-editor/index.js";
import { settingsInForce } from "./in-force.js";
import { Setting } from "./setting.js";

/** The whole row needs this many pixels. */
const FULL_WIDTH = 1000;

export class ToolbarRoom {
  /** The row has only the algorithm, and More settings has the rest. */
  readonly isShort = signal(false);

  dispose(): void {}
}

export function Toolbar(): JSX.Element {
  const lab = useLab();
  const { isShort } = lab.use(ToolbarRoom);
  const ref = useResize<HTMLDivElement>((box) => (isShort.value = box.offsetWidth < FULL_WIDTH));
  const inForce = settingsInForce(lab).length;
  return (
    <div ref={ref} class={classes("settings", isShort.value && "short")}>
      <Algorithms />
      {!isShort.value && <Basics />}
      <DrawerButton title="More settings">
        More settings
        {isShort.value && inForce > 0 && <span class="badge">{inForce}</span>}
      </DrawerButton>
    </div>
  );
}

export function Basics(): JSX.Element {
  const lab = useLab();
  const labels = lab.form.fields.find(({ key }) => key === "labels");
  const look = lab.use(ToolbarRoom).isShort.value ? "" : "quiet";
  return (
    <>
      <Kind />
      <Size />
      {labels && <Setting field={labels} withHelp={false} />}
      {lab.form.presets.length > 0 && <Examples />}
      <div class="row actions wide">
        <DrawButton class={look} />
        <Button
          class={look}
          title="Draw the random labels, delays and coins again"
          onClick={() => lab.act((state) => reseeded(lab.engine, state, lab.engine.freshSeed()))}
        >
          New seed
        </Button>
        {lab.view !== "break" && <DrawerButton title="Compare" class={look} />}
      </div>
    </>
  );
}

function Algorithms(): JSX.Element {
  const lab = useLab();
  const algorithms = useMemo(() => lab.engine.algorithms(), []);
  const families = [...new Set(algorithms.map(({ family }) => family))];
  const earlier = lab.work?.latest("program");
  const choose = (id: string): boolean => {
    if (id !== "program") return lab.pick(id);
    // A found run may be a rival's, with the user's program behind it.
    if (lab.ownKeys.program) return lab.act((state) => withoutFound(lab.engine, state));
    return earlier !== undefined && lab.act((state) => withEarlierProgram(lab.engine, state, earlier.keys));
  };
  return (
    <Menu title="Algorithm" name="algorithm" value={lab.form.algorithm.id} choose={choose}>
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

function Kind(): JSX.Element {
  const lab = useLab();
  const { engine } = lab;
  const { kind, kinds } = lab.form.networkChoice;
  const choose = (title: string): boolean => {
    const offer = kinds.find((each) => each.title === title);
    if (!offer) return false;
    const { algorithm, network } = offer;
    if (!algorithm) return lab.edit("topology", network);
    const why = `${lab.form.algorithm.name} cannot run on this network, so the algorithm has changed.`;
    return lab.act((state) => {
      const { remarks = [], ...picked } = withOpening(engine, state, engine.opening(algorithm));
      const next = withValue(engine, picked, "topology", network);
      return { ...next, remarks: [why, ...remarks, ...(next.remarks ?? [])] };
    });
  };
  const option = ({ title }: KindOffer): JSX.Element => <option value={title}>{title}</option>;
  const others = kinds.filter(({ algorithm }) => algorithm);
  return (
    <Menu title="Kind of network" name="kind" value={kind} choose={choose}>
      {kinds.every(({ title }) => title !== kind) && <option value={kind}>{kind}</option>}
      {kinds.filter(({ algorithm }) => !algorithm).map(option)}
      {others.length > 0 && <optgroup label="With another algorithm">{others.map(option)}</optgroup>}
    </Menu>
  );
}

function Size(): JSX.Element {
  const lab = useLab();
  const { size } = lab.form.networkChoice;
  const set = (network = ""): boolean => lab.edit("topology", network);
  const commit = (typed: string): boolean => set(lab.attempt(() => lab.engine.sizedNetwork(lab.keys, typed)));
  const text = size?.text ?? String(lab.form.nodes);
  return (
    <Field title="Size" name="size">
      {(id) => (
        <>
          <TextBox
            id={id}
            name="topology"
            value={text}
            commit={commit}
            isWhole={lab.engine.replacesField}
            aria-description={`In ${size?.unit ?? "nodes"}`}
            style={{ "--characters": text.length }}
          />
          <span class="unit">{text === "1" ? "" : (size?.unit ?? "nodes")}</span>
          <IconButton
            icon="minus"
            name="Smaller network"
            off={!size?.smaller}
            onClick={() => set(size?.smaller)}
          />
          <IconButton icon="plus" name="Larger network" off={!size} onClick={() => set(size?.larger)} />
        </>
      )}
    </Field>
  );
}

function Examples(): JSX.Element {
  const lab = useLab();
  const choose = (name: string): false => {
    if (name) lab.act((state) => withPreset(lab.engine, state, name));
    return false;
  };
  const options = lab.form.presets.map(({ name }) => name);
  return (
    <Menu title="Examples" name="examples" options={[["", "Choose…"], ...options]} value="" choose={choose} />
  );
}
