// Chooses the algorithms to set beside the scenario's own.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { RivalGroup } from "../../build/bindings.js";
import { useLab } from "../ui/context.js";
import { Checkbox, toggled } from "../ui/fields.js";

export function Compare(): JSX.Element {
  const lab = useLab();
  const { algorithm, mostLanes } = lab.form;
  const groups = useMemo(
    () => lab.attempt(() => lab.engine.rivalGroups(lab.keys)) ?? [],
    [lab.identity(["view"])],
  );
  const chosen = lab.list("compare");
  const anyNumber = lab.view === "measure";
  const toggle = (id: string, on: boolean): boolean => {
    if (!on || anyNumber || chosen.length + 1 < mostLanes)
      return lab.edit("compare", toggled(chosen, id, on).join());
    lab.say(`Watch shows at most ${mostLanes} algorithms. Remove one first.`);
    return false;
  };
  const boxes = ({ rivals }: RivalGroup): JSX.Element[] =>
    rivals.map(({ id, name, note }) => (
      <div key={id} title={note}>
        <Checkbox title={name} checked={chosen.includes(id)} toggle={(on) => toggle(id, on)} />
      </div>
    ));
  // A group that does not fit opens if it holds a choice, and stays open when that is removed.
  const wasChosen = useMemo(() => chosen, [groups]);
  return (
    <>
      <p class="hint">
        {anyNumber
          ? `Choose the algorithms to measure beside ${algorithm.name}.`
          : `Choose up to ${mostLanes - 1} algorithms to run beside ${algorithm.name}, on the same network.`}
      </p>
      {groups.map((group) =>
        group.fits ? (
          <section key={group.title} class="section">
            <h3>{group.title}</h3>
            <div class="rivals">{boxes(group)}</div>
          </section>
        ) : (
          <details
            key={group.title}
            class="section"
            open={group.rivals.some(({ id }) => wasChosen.includes(id))}
          >
            <summary>{group.title}</summary>
            <div class="rivals">{boxes(group)}</div>
          </details>
        ),
      )}
    </>
  );
}
