// Every event so far, in words.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { usePage } from "../../ui/pager.js";
import type { Player } from "./player.js";

const PAGE = 100;

export function Events({ player }: { player: Player }): JSX.Element {
  const status = player.slowStatus.value;
  // One node's view has only the latest events, which are that node's own.
  const own = "viewpoint" in useLab().keys ? status.story : undefined;
  const events = own?.length ?? status.events;
  const { first, end, pager } = usePage("Events", events, PAGE, true);
  const story = useMemo(() => own ?? player.watch.story(first, end), [own, player, first, end]);
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const body = list.current?.parentElement;
    body?.scrollTo(0, end === events ? body.scrollHeight : 0);
  }, [story]);
  if (events === 0) return <p class="hint">Nothing has happened yet.</p>;
  return (
    <>
      {own ? <p class="hint">These are this node’s latest events.</p> : pager}
      <ol ref={list} class="story">
        {story.map(([tick, text, printed], at) => (
          <li aria-current={first + at + 1 === events ? "step" : undefined}>
            <small>tick {tick}</small>
            <span>
              {text}
              {printed.length > 0 && <samp>{printed.join("\n")}</samp>}
            </span>
          </li>
        ))}
      </ol>
    </>
  );
}
