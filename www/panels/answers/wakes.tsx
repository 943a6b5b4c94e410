// A question's starters and further elections, as sentences with gaps.
import type { JSX } from "preact";
import { Button, Select } from "../../ui/fields.js";
import { IconButton } from "../../ui/icon.js";
import type { OptionProps } from "./props.js";

const RANDOM = /^random:(\d*)(?:@(\d*)-(\d*))?$/;
const USUAL_RANDOM = "random:2@1-10";
/** Ticks from one further election to the next that is added. */
const USUAL_GAP = 100;

function Digits({
  name,
  value,
  set,
}: {
  name: string;
  value: string;
  set(value: string): void;
}): JSX.Element {
  return (
    <input
      type="text"
      class="points"
      inputMode="numeric"
      aria-label={name}
      value={value}
      onInput={({ currentTarget: box }) => set((box.value = box.value.replaceAll(/\D/g, "")))}
    />
  );
}

export function Starters({ option, value, set }: OptionProps): JSX.Element {
  const [random, count = "", first = "0", last = "0"] = RANDOM.exec(value) ?? [];
  const isListed = !random && !["", option.default].includes(value);
  const choices = [
    ["", "All nodes, at once"],
    [random ?? USUAL_RANDOM, "Some nodes, at random"],
    ...(isListed ? [[value, `As in the scenario: ${value}`] as const] : []),
  ] as const;
  return (
    <fieldset class="row sentence">
      <legend>{option.title}</legend>
      <Select
        aria-label="Who starts"
        options={choices}
        value={random || isListed ? value : ""}
        choose={set}
      />
      {random && (
        <>
          <Digits
            name="Number of starters"
            value={count}
            set={(typed) => set(`random:${typed}@${first}-${last}`)}
          />
          of them, which wake between tick
          <Digits
            name="First wake time"
            value={first}
            set={(typed) => set(`random:${count}@${typed}-${last}`)}
          />
          and
          <Digits
            name="Last wake time"
            value={last}
            set={(typed) => set(`random:${count}@${first}-${typed}`)}
          />
        </>
      )}
    </fieldset>
  );
}

export function Wakes({ option, value, set, nodes }: OptionProps): JSX.Element {
  const wakes = value.split(",").filter(Boolean);
  const latest = Math.max(0, ...wakes.map((wake) => Number(wake.split("@")[1] ?? 0)));
  return (
    <fieldset class="row sentence">
      <legend>{option.title}</legend>
      {wakes.map((wake, at) => {
        const [node = "", tick = "0"] = wake.split("@");
        const replace = (next: string): void => set(wakes.with(at, next).join());
        return (
          <span class="row">
            <Select
              aria-label={`Node of election ${at + 1}`}
              options={nodes.includes(node) ? nodes : [[node, `The node in place ${node}`], ...nodes]}
              value={node}
              choose={(chosen) => replace(`${chosen}@${tick}`)}
            />
            at tick
            <Digits
              name={`Tick of election ${at + 1}`}
              value={tick}
              set={(typed) => replace(`${node}@${typed}`)}
            />
            <IconButton
              icon="close"
              name={`Remove election ${at + 1}`}
              onClick={() => set(wakes.toSpliced(at, 1).join())}
            />
          </span>
        );
      })}
      <Button onClick={() => set([...wakes, `${nodes[0] ?? 0}@${latest + USUAL_GAP}`].join())}>
        Add an election
      </Button>
      <small>{option.help}</small>
    </fieldset>
  );
}
