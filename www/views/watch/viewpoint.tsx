// The buttons that lead into one node's view of a run, and out of it.
import type { JSX } from "preact";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { useWatching } from "./hooks.js";

export function SeeAs({ node }: { node: number }): JSX.Element | null {
  const lab = useLab();
  const watching = useWatching();
  const enter = (): void => {
    watching.select(undefined);
    lab.edit("viewpoint", String(node));
  };
  return lab.shows("settings") && !lab.keys.viewpoint ? (
    <Button onClick={enter}>See only what it sees</Button>
  ) : null;
}

export function SeeAll(): JSX.Element | null {
  const lab = useLab();
  return lab.shows("settings") && lab.keys.viewpoint ? (
    <Button class="heal" onClick={() => lab.edit("viewpoint", "")}>
      Show the whole network
    </Button>
  ) : null;
}
