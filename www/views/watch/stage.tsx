// The networks on their canvases, and the 3D view's controls.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Intervention, Target } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { Button, Checkbox } from "../../ui/fields.js";
import { grouped } from "../../ui/format.js";
import { IconButton } from "../../ui/icon.js";
import { useCanvas, useWatching } from "./hooks.js";
import type { Player } from "./player.js";
import { SeeAll } from "./viewpoint.js";

const TOO_LARGE =
  "This run is too large to animate: the limits are 4,096 nodes, 25,000 links and about 260,000 messages in flight. " +
  "A program may take about 20 million steps in one tick.";
/** A pointer that moves further than this, in pixels, drags and does not click. */
const DRAG_DISTANCE = 6;
const DEGREES_PER_PIXEL = 0.24;
const DEGREES_PER_PRESS = 7;

export function Stage({ player }: { player: Player }): JSX.Element {
  const { form } = useLab();
  const { lanes } = player.status.peek();
  return (
    <div class="stage" data-lanes={lanes.length}>
      <div class="lanes">
        {lanes.map((_, lane) => (
          <Lane player={player} lane={lane} />
        ))}
      </div>
      {lanes.length > 1 && form.animated && <Legend />}
      {form.rotates && form.animated && <CameraControls />}
      <Heal player={player} />
      <SeeAll />
    </div>
  );
}

/** Runs side by side share one legend. It is painted again only when its look would change. */
function Legend(): JSX.Element {
  const lab = useLab();
  const painted = useRef<unknown[]>([]);
  const ref = useCanvas((canvas, { watch, status }) => {
    const inputs = [watch, status.peek().endKnown, canvas.clientWidth, lab.dark, devicePixelRatio];
    if (inputs.some((input, at) => input !== painted.current[at]))
      canvas.style.height = `${watch.paintLegend(canvas)}px`;
    painted.current = inputs;
  });
  return <canvas ref={ref} class="legend" aria-hidden="true" />;
}

function Heal({ player }: { player: Player }): JSX.Element | null {
  const watching = useWatching();
  if (!player.status.value.hasCuts || !watching.cuts) return null;
  return (
    <Button class="heal" onClick={() => watching.intervene("heal")}>
      Mend all links
    </Button>
  );
}

/** A drag across the picture, and what letting go would do. */
interface Stroke {
  ends: [x1: number, y1: number, x2: number, y2: number];
  intervention: Intervention | null | undefined;
}

function StrokeLine({ ends: [x1, y1, x2, y2], intervention }: Stroke): JSX.Element {
  return (
    <svg class={intervention ? "stroke cuts" : "stroke"} aria-hidden="true">
      <line x1={x1} y1={y1} x2={x2} y2={y2} />
    </svg>
  );
}

function Lane({ player, lane }: { player: Player; lane: number }): JSX.Element {
  const lab = useLab();
  const { lanes, endKnown } = player.status.value;
  const { name = "", messages = 0, phase = "", animated, isRing } = lanes[lane] ?? {};
  const counting = player.counting.value[lane];
  const count = `${grouped(counting ?? messages)} message${(counting ?? messages) === 1 ? "" : "s"}`;
  const oneNode = lab.keys.viewpoint && "Only what one node can see";
  return (
    <div class="lane">
      <div class="caption">
        {lanes.length > 1 && <strong>{name}</strong>}
        {animated && !oneNode && <span class={isRing ? "of-ring" : undefined}>{count}</span>}
        <span>{oneNode || phase}</span>
      </div>
      {animated ? (
        <Canvases
          lane={lane}
          description={oneNode || `${name} on ${lab.form.nodes} nodes: ${count} so far`}
        />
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
  const lab = useLab();
  const watching = useWatching();
  const back = useRef<HTMLCanvasElement>(null);
  const front = useCanvas((canvas, { watch }, clock) => {
    const selection = watching.selection.value;
    const selected = selection?.lane === lane ? selection.target : undefined;
    if (back.current) watch.paint(lane, back.current, canvas, clock, selected);
  });
  const press = useRef<{ x: number; y: number; dragged: boolean } | undefined>(undefined);
  const origin = useRef<[number, number]>([0, 0]);
  const [stroke, setStroke] = useState<Stroke>();
  const strokeTo = ({ offsetX, offsetY }: PointerEvent): Stroke | undefined => {
    const turns = lab.form.rotates && !watching.camera.value.layers;
    if (turns || lane > 0 || !watching.cuts) return undefined;
    const ends: Stroke["ends"] = [...origin.current, offsetX, offsetY];
    return { ends, intervention: watching.use(({ watch }) => watch.dragged(...ends)) };
  };

  const hit = ({ offsetX, offsetY, pointerType }: PointerEvent): Target | undefined => {
    const target = watching.use(({ watch }) =>
      watch.hit(lane, offsetX, offsetY, pointerType === "touch" ? 12 : 6),
    );
    return target && (watching.cuts || !("link" in target)) ? target : undefined;
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    press.current = { x: event.clientX, y: event.clientY, dragged: false };
    origin.current = [event.offsetX, event.offsetY];
    front.current?.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const from = press.current;
    const { yaw, pitch, layers } = watching.camera.value;
    const rotates = lab.form.rotates && !layers;
    if (!from) {
      if (front.current && lab.form.nodes <= 256)
        front.current.style.cursor = hit(event) ? "pointer" : rotates ? "grab" : "";
      return;
    }
    const dx = event.clientX - from.x;
    const dy = event.clientY - from.y;
    if (!from.dragged && Math.hypot(dx, dy) < DRAG_DISTANCE) return;
    press.current = { x: event.clientX, y: event.clientY, dragged: true };
    setStroke(strokeTo(event));
    if (rotates) watching.turn({ yaw: yaw + dx * DEGREES_PER_PIXEL, pitch: pitch + dy * DEGREES_PER_PIXEL });
  };
  const onPointerUp = (event: PointerEvent): void => {
    const drawn = press.current?.dragged && strokeTo(event)?.intervention;
    if (drawn) watching.intervene(drawn);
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
        onLostPointerCapture={() => {
          press.current = undefined;
          setStroke(undefined);
        }}
      />
      {stroke && <StrokeLine {...stroke} />}
    </div>
  );
}

function CameraControls(): JSX.Element {
  const watching = useWatching();
  const { yaw, layers } = watching.camera.value;
  return (
    <div class="row camera">
      <IconButton
        icon="left"
        name="Turn left"
        off={layers}
        onClick={() => watching.turn({ yaw: yaw - DEGREES_PER_PRESS })}
      />
      <IconButton
        icon="right"
        name="Turn right"
        off={layers}
        onClick={() => watching.turn({ yaw: yaw + DEGREES_PER_PRESS })}
      />
      <Checkbox title="Layers" checked={layers} toggle={(on) => watching.turn({ layers: on })} />
    </div>
  );
}
