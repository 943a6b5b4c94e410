// Why it happened: the rules, the events, the space-time diagram, and the nodes as text.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Lab } from "../../state/lab.js";
import { PANEL_OF_TAB } from "../../state/shown.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { classes } from "../../ui/format.js";
import { Prose } from "../../ui/prose.js";
import { Events } from "./events.js";
import { useCanvas, useWatching } from "./hooks.js";
import type { Player } from "./player.js";
import { EditButton, Listing, Reference } from "./program.js";
import { Nodes, Phases } from "./tables.js";

type Props = { player: Player };

/** Each `id` is a value of the `tab` key. */
const TABS = [
  { id: "rules", title: "Rules", Component: Rules },
  { id: "events", title: "Events", Component: Events },
  { id: "space-time", title: "Space-time", Component: SpaceTime },
  { id: "phases", title: "Phases", Component: Phases },
  { id: "nodes", title: "Nodes", Component: Nodes },
];

/** A program has its source in place of rules. Beside the editor, the events come first. */
function tabsOf({ view, keys }: Lab): typeof TABS {
  const tabs = keys.viewpoint ? TABS.filter(({ id }) => id === "rules" || id === "events") : TABS;
  const others = tabs.filter(({ id }) => id !== "rules");
  if (view === "write") return [...others, { id: "rules", title: "Reference", Component: Reference }];
  return keys.program ? [{ id: "rules", title: "Program", Component: Listing }, ...others] : tabs;
}

export function Explain({ player }: Props): JSX.Element | null {
  const lab = useLab();
  const chosen = useComputed(() => lab.place.tab).value;
  const animated = player.slowStatus.value.lanes[0]?.animated;
  const offered = tabsOf(lab).filter(
    ({ id }) =>
      (id !== "phases" || lab.form.hasPhases) &&
      lab.shows(PANEL_OF_TAB[id] ?? "") &&
      (animated || id === "rules"),
  );
  const shown = offered.find(({ id }) => id === chosen) ?? offered[0];
  if (!shown) return null;
  const choose = (tab: string, button: Element): void => {
    lab.mark({ tab });
    // On a low screen, the panel may be under the Play bar.
    if (lab.host.isPage) button.closest(".explain")?.scrollIntoView({ block: "nearest" });
  };
  // If the list of nodes is all there is, only the keyboard and screen readers need it.
  return (
    <div class={classes("explain", offered[0]?.id === "nodes" && "unseen")}>
      <div class="tabs" role="group" aria-label="Explanations">
        {offered.map(({ id, title }) => (
          <Button
            key={id}
            aria-pressed={id === shown.id}
            onClick={({ currentTarget }) => choose(id, currentTarget)}
          >
            {title}
          </Button>
        ))}
      </div>
      <div key={shown.id} class="body" tabIndex={0} role="group" aria-label={shown.title}>
        <shown.Component player={player} />
      </div>
    </div>
  );
}

function Rules({ player }: Props): JSX.Element {
  const lab = useLab();
  const { name: algorithm, rules, summary, citation, assumptions } = lab.form.algorithm;
  const { fired, alsoFired } = player.slowStatus.value;
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    const body = list.current?.parentElement;
    const rule = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (!body || !rule) return;
    const top = rule.offsetTop - body.scrollTop;
    if (top < 0 || top + rule.offsetHeight > body.clientHeight) body.scrollTop = rule.offsetTop - 8;
  }, [fired.join()]);
  return (
    <>
      <p class="idea">
        <strong>{algorithm}.</strong> <Prose text={summary} />
      </p>
      <ul ref={list} class="rules">
        {rules.map(([name, text]) => (
          <li
            aria-current={fired.includes(name) ? "step" : undefined}
            class={classes(alsoFired.includes(name) && "also")}
          >
            <strong>{name}</strong>
            <Prose text={text} />
          </li>
        ))}
      </ul>
      <p class="hint">
        <Prose text={`It assumes ${assumptions.join("; ")}.`} /> {citation}.
      </p>
      <EditButton />
    </>
  );
}

function SpaceTime({ player }: Props): JSX.Element {
  const watching = useWatching();
  const ref = useCanvas((canvas, { watch }, clock) => watch.paintDiagram(canvas, clock));
  return (
    <canvas
      ref={ref}
      role="img"
      aria-label="Space-time diagram. The Events tab tells the same in words"
      onClick={({ currentTarget, offsetX }) =>
        watching.use(() =>
          player.jump((watch) => watch.seekTick(watch.diagramTick(currentTarget, offsetX) ?? -1)),
        )
      }
    />
  );
}
