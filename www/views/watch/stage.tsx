// The networks on their canvases, and the 3D view's controls.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Target } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { Button, Checkbox } from "../../ui/fields.js";
import { grouped } from "../../ui/format.js";
import { useCanvas, useWatching } from "./hooks.js";
import { Inspector } from "./inspector.js";
import type { Player } from "./player.js";

const TOO_LARGE =
  "This run is too large to animate: the limits are 4,096 nodes, 25,000 links and about 260,000 messages in flight. " +
  "A program may take about 20 million steps in one tick.";
/** A pointer that moves further than this, in pixels, drags and does not click. */
const DRAG_DISTANCE = 6;
const DEGREES_PER_PIXEL = 0.24;
const DEGREES_PER_PRESS = 7;

export function Stage({ player }: { player: Player }): JSX.Element {
  const [{ form }, watching] = [useLab(), useWatching()];
  const { lanes } = player.status.peek();
  return (
    <div
      class="stage"
      data-lanes={lanes.length}
      onKeyDown={({ key }) => key === "Escape" && watching.select(undefined)}
    >
      {lanes.map((_, lane) => (
        <Lane player={player} lane={lane} />
      ))}
      {form.rotates && form.animated && <CameraControls />}
      <Inspector player={player} />
    </div>
  );
}

function Lane({ player, lane }: { player: Player; lane: number }): JSX.Element {
  const lab = useLab();
  const { lanes, endKnown } = player.status.value;
  const { name = "", messages = 0, phase = "", animated } = lanes[lane] ?? {};
  const counting = player.counting.value[lane];
  const count = `${grouped(counting ?? messages)} message${(counting ?? messages) === 1 ? "" : "s"}`;
  const isRing = lab.keys.topology?.startsWith("ring") || lab.form.algorithm.family === "ring";
  return (
    <div class="lane">
      <div class="caption">
        {lanes.length > 1 && <strong>{name}</strong>}
        {animated && <span class={isRing && !lab.keys.positions ? "of-ring" : undefined}>{count}</span>}
        <span>{phase}</span>
      </div>
      {animated ? (
        <Canvases lane={lane} description={`${name} on ${lab.form.nodes} nodes: ${count} so far`} />
      ) : (
        <div class="large">
          <strong>{counting === undefined ? endKnown && count : `${count}…`}</strong>
          <p class="hint">{TOO_LARGE}</p>
        </div>
      )}
    </div>
  );
}

/** The back canvas holds what does not move, and is painted only when that changes. */
function Canvases({ lane, description }: { lane: number; description: string }): JSX.Element {
  const [lab, watching] = [useLab(), useWatching()];
  const back = useRef<HTMLCanvasElement>(null);
  const front = useCanvas((canvas, { watch }, clock) => {
    const selection = watching.selection.value;
    const selected = selection?.lane === lane ? selection.target : undefined;
    if (back.current) watch.paint(lane, back.current, canvas, clock, selected);
  });
  const press = useRef<{ x: number; y: number; dragged: boolean } | undefined>(undefined);

  const hit = ({ offsetX, offsetY, pointerType }: PointerEvent): Target | undefined => {
    const target = watching.use(({ watch }) =>
      watch.hit(lane, offsetX, offsetY, pointerType === "touch" ? 12 : 6),
    );
    return target && (lab.shows("adversary") || !("link" in target)) ? target : undefined;
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    press.current = { x: event.clientX, y: event.clientY, dragged: false };
    front.current?.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const [from, { yaw, pitch, layers }] = [press.current, watching.camera.value];
    const rotates = lab.form.rotates && !layers;
    if (!from) {
      if (front.current && lab.form.nodes <= 256)
        front.current.style.cursor = hit(event) ? "pointer" : rotates ? "grab" : "";
      return;
    }
    const [dx, dy] = [event.clientX - from.x, event.clientY - from.y];
    if (!from.dragged && Math.hypot(dx, dy) < DRAG_DISTANCE) return;
    press.current = { x: event.clientX, y: event.clientY, dragged: true };
    if (rotates) watching.turn({ yaw: yaw + dx * DEGREES_PER_PIXEL, pitch: pitch + dy * DEGREES_PER_PIXEL });
  };
  const onPointerUp = (event: PointerEvent): void => {
    if (!press.current || press.current.dragged) return;
    const target = hit(event);
    if (target && "link" in target) watching.intervene({ cut: target.link });
    else watching.select(target && { lane, target });
  };
  return (
    <div class="canvases">
      <canvas ref={back} aria-hidden="true" />
      <canvas
        ref={front}
        role="img"
        aria-label={description}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onLostPointerCapture={() => (press.current = undefined)}
      />
    </div>
  );
}

function CameraControls(): JSX.Element {
  const watching = useWatching();
  const { yaw, layers } = watching.camera.value;
  return (
    <div class="row camera">
      <Button aria-label="Turn left" onClick={() => watching.turn({ yaw: yaw - DEGREES_PER_PRESS })}>
        ↺
      </Button>
      <Button aria-label="Turn right" onClick={() => watching.turn({ yaw: yaw + DEGREES_PER_PRESS })}>
        ↻
      </Button>
      <Checkbox title="Layers" checked={layers} toggle={(on) => watching.turn({ layers: on })} />
    </div>
  );
}
