// The phases so far, and every node's variables.
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Target } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { usePage } from "../../ui/pager.js";
import { Table } from "../../ui/table.js";
import { useWatching } from "./hooks.js";
import type { Player } from "./player.js";

const PAGE = 64;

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
  const { nodes } = useLab().form;
  const watching = useWatching();
  const { watch } = player;
  const box = useRef<HTMLDivElement>(null);
  const status = player.slowStatus.value;
  const rows = usePage("Nodes", nodes, PAGE);
  const flights = usePage("Messages", status.inFlight, PAGE);
  const [table, roster] = useMemo(
    () => [watch.nodeTable(rows.first, rows.end), watch.nodeList(rows.first, rows.end)] as const,
    [status, rows.first],
  );
  const messages = useMemo(() => watch.messageList(flights.first, flights.end), [status, flights.first]);
  const opener = ([name, target]: [string, Target], text = name): JSX.Element => (
    <Button
      class="link"
      aria-label={name}
      onClick={() => watching.select({ lane: 0, target, opener: box.current?.parentElement ?? undefined })}
    >
      {text}
    </Button>
  );
  return (
    <div ref={box} class="roster">
      <div>
        {rows.pager}
        <Table
          data={table}
          name="Variables"
          scrolls={false}
          first={(row, text) => roster[row] && opener(roster[row], text)}
        />
      </div>
      {flights.pager}
      <ul>
        {messages.map((message) => (
          <li>{opener(message)}</li>
        ))}
      </ul>
    </div>
  );
}
