// The phases so far, and every node's variables.
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Target } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { grouped } from "../../ui/format.js";
import { Table } from "../../ui/table.js";
import { useWatching } from "./hooks.js";
import type { Player } from "./player.js";

export function Phases({ player }: { player: Player }): JSX.Element {
  const table = useMemo(() => player.watch.phaseTable(), [player.slowStatus.value]);
  return (
    <div class="phases">
      {table.rows.length > 0 ? (
        <Table data={table} name="The phases so far" scrolls={false} />
      ) : (
        <p class="hint">No phase has begun yet.</p>
      )}
      <p class="hint">
        Choose “by phase” beside the step buttons to go from the end of one phase to the next.
      </p>
    </div>
  );
}

export function Nodes({ player }: { player: Player }): JSX.Element {
  const [{ nodes }, watching] = [useLab().form, useWatching()];
  const box = useRef<HTMLDivElement>(null);
  const [table, roster] = useMemo(
    () => [player.watch.nodeTable(), player.watch.roster(0)] as const,
    [player.slowStatus.value],
  );
  const opener = ([name, target]: [string, Target], text = name): JSX.Element => (
    <Button
      class="link"
      aria-label={name}
      onClick={() => watching.select({ lane: 0, target, opener: box.current?.parentElement ?? undefined })}
    >
      {text}
    </Button>
  );
  const listed = table.rows.length;
  return (
    <div ref={box} class="roster">
      <Table
        data={table}
        name="Variables"
        scrolls={false}
        first={(row, text) => roster[row] && opener(roster[row], text)}
      />
      {listed < nodes && (
        <p class="hint">
          These are the first {listed} of {grouped(nodes)} nodes.
        </p>
      )}
      <ul>
        {roster.slice(listed).map((message) => (
          <li>{opener(message)}</li>
        ))}
      </ul>
    </div>
  );
}
