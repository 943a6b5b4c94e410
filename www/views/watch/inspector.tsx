// The selected node or message: its state, and what the viewer can do to it.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Inspection } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { useWatching } from "./hooks.js";
import type { Selection } from "./model.js";
import type { Player } from "./player.js";
import { SeeAs } from "./viewpoint.js";

export function Inspector({ player }: { player: Player }): JSX.Element | null {
  const selection = useWatching().selection.value;
  const found = useMemo(
    () => selection && player.watch.inspect(selection.lane, selection.target),
    [selection, selection && player.status.value],
  );
  return selection && found ? <Panel player={player} selection={selection} found={found} /> : null;
}

interface PanelProps {
  player: Player;
  selection: Selection;
  found: Inspection;
}

function Panel({ player, selection, found }: PanelProps): JSX.Element {
  const lab = useLab();
  const watching = useWatching();
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const panel = ref.current;
    if (!panel) return undefined;
    keepClear(panel, player, selection);
    if (selection.opener) panel.querySelector("button")?.focus();
    return () => void (panel.matches(":focus-within") && selection.opener?.focus());
  }, [selection]);
  const { interventions = [], links = [] } = lab.shows("adversary") && selection.lane === 0 ? found : {};
  return (
    <div ref={ref} class="panel inspector" role="group" aria-label="Inspector">
      <div class="row">
        <strong>{found.title}</strong>
        <Button class="end" aria-label="Close the inspector" onClick={() => watching.select(undefined)}>
          ×
        </Button>
      </div>
      <div class="row">
        {interventions.map(([name, intervention]) => (
          <Button onClick={() => watching.intervene(intervention)}>{name}</Button>
        ))}
        {"node" in selection.target && <SeeAs node={selection.target.node} />}
      </div>
      {links.map(({ title, buttons }) => (
        <div class="row links">
          <span>{title}</span>
          {buttons.map(({ far, name, down, intervention }) => (
            <Button
              class={down ? "down" : undefined}
              aria-label={name}
              title={name}
              onClick={() => watching.intervene(intervention)}
            >
              {far}
            </Button>
          ))}
        </div>
      ))}
      <dl>
        {found.rows.map(([name, value]) => (
          <div>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** Moves the panel to the side of the stage that is away from what it describes. */
function keepClear(panel: HTMLElement, player: Player, { lane, target }: Selection): void {
  const [across = 0, down = 1] = player.watch.place(lane, target);
  const stage = panel.parentElement;
  const [own, all] = [stage?.querySelectorAll(".canvases")[lane], stage].map((box) =>
    box?.getBoundingClientRect(),
  );
  if (!own || !all) return;
  panel.classList.toggle("left", own.x + across * own.width > all.x + all.width / 2);
  panel.classList.toggle("low", own.y + down * own.height < all.y + all.height / 2);
}
