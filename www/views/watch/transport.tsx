// The Play bar: play, step, speed and the timeline.
import type { ComponentChildren, JSX } from "preact";
import { useLab } from "../../ui/context.js";
import { Button, type Options, Select } from "../../ui/fields.js";
import { classes, grouped } from "../../ui/format.js";
import { IconButton, type IconName } from "../../ui/icon.js";
import { useWatching } from "./hooks.js";
import type { Player } from "./player.js";

const SPEEDS: Options = [0.25, 0.5, 1, 2, 4, 16].map((speed) => [String(speed), `${speed}×`]);
const STEPS: Options = [
  ["tick", "by tick"],
  ["event", "by event"],
  ["phase", "by phase"],
];

export function Transport({
  player,
  children,
}: {
  player: Player;
  children?: ComponentChildren;
}): JSX.Element | null {
  const lab = useLab();
  if (!lab.shows("play") && !lab.shows("timeline")) return null;
  return (
    <div class="row transport">
      {lab.shows("play") && <Buttons player={player} />}
      {lab.shows("timeline") && <Timeline player={player} />}
      {children}
    </div>
  );
}

function Buttons({ player }: { player: Player }): JSX.Element {
  const watching = useWatching();
  const seek = (step: string): void => watching.use(() => player.jump((watch) => watch.seek(step)));
  const icon = (shape: IconName, name: string, onClick: () => void): JSX.Element => (
    <IconButton icon={shape} class={shape} name={name} onClick={onClick} />
  );
  return (
    <div class="buttons">
      <PlayButton player={player} />
      {icon("first", "Go to the start", () => seek("start"))}
      {icon("back", "Step back", () => watching.step(false))}
      {icon("forward", "Step forward", () => watching.step(true))}
      {icon("last", "Go to the end", () => seek("end"))}
      <Select
        class="quiet"
        aria-label="Size of a step"
        options={useLab().form.hasPhases ? STEPS : STEPS.slice(0, -1)}
        value={watching.stepUnit.value}
        choose={(unit) => void (watching.stepUnit.value = unit)}
      />
      <Select
        class="quiet"
        aria-label="Speed"
        options={SPEEDS}
        value={String(watching.speed.value)}
        choose={(speed) => (watching.speed.value = Number(speed))}
      />
    </div>
  );
}

function PlayButton({ player }: { player: Player }): JSX.Element {
  const watching = useWatching();
  const playing = player.playing.value;
  return (
    <Button class={classes("primary play", playing && "playing")} onClick={() => watching.play(!playing)}>
      {playing ? "Pause" : player.status.value.atEnd ? "Replay" : "Play"}
    </Button>
  );
}

function Timeline({ player }: { player: Player }): JSX.Element {
  const watching = useWatching();
  const { clock, lastTick, endKnown, step } = player.status.value;
  const tick = Math.floor(clock);
  const event = step.split(".")[1];
  // A run that has become too large to animate is counted afresh, and may not be back here yet.
  const total = endKnown ? grouped(lastTick) : `${grouped(Math.max(lastTick, tick))}+`;
  const within = event ? `, event ${event}` : ` of ${total}`;
  const place = tick < 0 ? "start" : `tick ${grouped(tick)}${within}`;
  return (
    <div class="row scrubber">
      <input
        type="range"
        min={-1}
        max={lastTick}
        value={tick}
        style={{ "--played": (tick + 1) / (lastTick + 1) }}
        aria-label="Timeline"
        aria-valuetext={place}
        onInput={({ currentTarget: { valueAsNumber } }) =>
          watching.use(() => player.jump((watch) => watch.seekTick(valueAsNumber)))
        }
      />
      <span class="status">{place}</span>
    </div>
  );
}
