// Every event so far, in words.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { usePage } from "../../ui/pager.js";
import type { Player } from "./player.js";

const PAGE = 100;

export function Events({ player }: { player: Player }): JSX.Element {
  const { events } = player.slowStatus.value;
  const { first, end, pager } = usePage("Events", events, PAGE, true);
  const story = useMemo(() => player.watch.story(first, end), [player, first, end]);
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const body = list.current?.parentElement;
    body?.scrollTo(0, end === events ? body.scrollHeight : 0);
  }, [story]);
  if (events === 0) return <p class="hint">Nothing has happened yet.</p>;
  return (
    <>
      {pager}
      <ol ref={list} class="story">
        {story.map(({ tick, text, turn, printed }, at) => (
          <li aria-current={first + at + 1 === events ? "step" : undefined}>
            <small>tick {tick}</small>
            <span>
              {text} {turn && <strong>{turn}</strong>}
              {printed.length > 0 && <samp>{printed.join("\n")}</samp>}
            </span>
          </li>
        ))}
      </ol>
    </>
  );
}
