// The selected node or message: its state, and what the viewer can do to it.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Inspection } from "../../../build/bindings.js";
import { Drawers } from "../../panels/drawer.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { IconButton } from "../../ui/icon.js";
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
  return selection && found ? <Panel selection={selection} found={found} /> : null;
}

function Panel({ selection, found }: { selection: Selection; found: Inspection }): JSX.Element {
  const lab = useLab();
  const watching = useWatching();
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const panel = ref.current;
    if (!panel) return undefined;
    // A drawer would hide it.
    if (panel.closest(".content > .split")) lab.root.use(Drawers).close();
    if (selection.opener) panel.querySelector("button")?.focus();
    return () => void (panel.matches(":focus-within") && selection.opener?.focus());
  }, [selection]);
  const isOwn = selection.lane === 0;
  const interventions = found.interventions.filter(([, it]) => isOwn && watching.offers(it));
  const links = found.links.filter(({ buttons }) =>
    buttons.every((it) => isOwn && watching.offers(it.intervention)),
  );
  return (
    <div
      ref={ref}
      class={selection.opener ? "inspector" : "inspector pointed"}
      role="group"
      aria-label="Inspector"
      onKeyDown={watching.closeOnEscape}
    >
      <div class="row top">
        <strong>{found.title}</strong>
        <IconButton icon="close" name="Close the inspector" onClick={() => watching.select(undefined)} />
      </div>
      <div class="row actions">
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
