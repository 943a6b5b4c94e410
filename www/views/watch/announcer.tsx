// Tells a screen reader the story: each step in full, and a run that plays at a pace that speech can keep.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { StoryLine, WatchStatus } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { counted } from "../../ui/format.js";
import type { Player } from "./player.js";

/** Milliseconds in which a report on a run that plays can be spoken. */
const SPEAKING_TIME = 4000;
/** Of a tick with more events, only the last so many are read out. The Events tab has them all. */
const MOST_EVENTS = 8;

const told = ({ text, turn }: StoryLine): string => (turn ? `${text} ${turn}` : text);

function standing({ clock, census, lanes }: WatchStatus): string {
  const counts = lanes.map(({ name, messages }) =>
    lanes.length > 1
      ? `${name}: ${counted(messages, "message")}.`
      : `${counted(messages, "message")} so far.`,
  );
  return census && `Tick ${Math.floor(clock)}. ${census}. ${counts.join(" ")}`;
}

export function Announcer({ player }: { player: Player }): JSX.Element {
  const lab = useLab();
  const status = player.status.value;
  const { story, lanes, atEnd, step, events } = status;
  const last = useRef({ text: "", time: 0, events: 0, step: "" }).current;
  const isPlaying = player.playing.value;
  const fresh = story.slice(Math.max(0, story.length - Math.max(events - last.events, 0)));
  const tells = lab.shows("story");
  const turns = tells ? fresh.flatMap(({ turn }) => turn ?? []) : [];

  let text = last.text;
  if (atEnd && lab.shows("verdict")) {
    const verdict = (name: string, lane: number): string =>
      `${lanes.length > 1 ? `${name}: ` : ""}${player.report(lane)?.verdict ?? ""}`;
    const verdicts = lanes.map(({ name }, lane) => verdict(name, lane)).join(" ");
    if (!text.endsWith(verdicts)) text = [...turns, verdicts].join(" ");
  } else if (story.length === 0) {
    text = "";
  } else if (isPlaying) {
    if (turns.length > 0 || performance.now() - last.time > SPEAKING_TIME)
      text = [...turns, standing(status)].join(" ");
  } else if (step !== last.step) {
    // After a step back, nothing is fresh.
    const lines = fresh.length > 0 ? fresh.slice(-MOST_EVENTS) : story.slice(-1);
    text = [...(tells ? lines.map(told) : []), standing(status)].join(" ");
  }
  if (text !== last.text) last.time = performance.now();
  Object.assign(last, { text, events, step });
  return (
    <p class="announcer unseen" aria-live="polite" aria-atomic="true">
      {text}
    </p>
  );
}
