// Shows a chart that the engine has drawn, with its values on hover and its data as text.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Figure, Spot, Table as Data } from "../../build/bindings.js";
import { useLab } from "./context.js";
import { useResize } from "./resize.js";
import { Table } from "./table.js";
import { TypesetTexts } from "./typeset.js";

/** How near to a point the pointer must be, in pixels. */
const REACH = 24;

/** The attributes of an element that shows a figure. The engine escapes all text in its SVG. */
export function showing(figure: Figure | undefined): object {
  const svg = { dangerouslySetInnerHTML: { __html: figure?.svg ?? "" } };
  return figure ? { ...svg, role: "img", "aria-label": figure.title } : svg;
}

interface ChartProps {
  figure(width: number, height: number): Figure | undefined;
  data(): Data | undefined;
  /** The chart is drawn again when one of these changes. */
  inputs: unknown[];
  /** Called when the user clicks on a point that stands for one run. */
  open?(spot: Spot): void;
}

export function Chart({ figure, data, inputs, open }: ChartProps): JSX.Element {
  const lab = useLab();
  const [drawn, setDrawn] = useState<Figure>();
  const [spot, setSpot] = useState<Spot>();
  const [showsData, setShowsData] = useState(false);
  const draw = ({ clientWidth, clientHeight }: HTMLElement): void => {
    if (clientWidth > 0) setDrawn(lab.attempt(() => figure(clientWidth, clientHeight)));
  };
  const plot = useResize<HTMLDivElement>(draw);
  const mounted = useRef(false);
  useLayoutEffect(() => {
    // In a task of its own, so that it does not add to the work of a frame.
    const timer = mounted.current ? setTimeout(() => plot.current && draw(plot.current)) : undefined;
    mounted.current = true;
    return () => clearTimeout(timer);
  }, inputs);
  const rows = useMemo(() => showsData && lab.attempt(data), [showsData, ...inputs]);

  const point = (event: MouseEvent): Spot | undefined => {
    const element = event.currentTarget as HTMLElement;
    const near = nearest(drawn?.spots ?? [], element, event);
    element.style.cursor = near?.trial || near?.link ? "pointer" : "";
    setSpot(near);
    return near;
  };
  const onClick = (event: MouseEvent): void => {
    const near = point(event);
    if (near?.trial || near?.link) open?.(near);
  };
  return (
    <div class="chart">
      <div
        ref={plot}
        class="plot"
        onPointerMove={point}
        onPointerLeave={() => setSpot(undefined)}
        onClick={onClick}
        {...showing(drawn)}
      />
      <TypesetTexts svg={drawn?.svg} />
      {spot && <Tip spot={spot} />}
      <details class="data" onToggle={({ currentTarget }) => setShowsData(currentTarget.open)}>
        <summary>Data</summary>
        {rows && <Table data={rows} name="The chart's data" />}
      </details>
    </div>
  );
}

function nearest(spots: Spot[], plot: HTMLElement, { clientX, clientY }: MouseEvent): Spot | undefined {
  const box = plot.getBoundingClientRect();
  // A slide deck scales its content.
  const scale = box.width / plot.clientWidth;
  const x = (clientX - box.x) / scale;
  const y = (clientY - box.y) / scale;
  const distance = (spot: Spot): number => Math.hypot(spot.x - x, spot.y - y);
  return spots.filter((spot) => distance(spot) < REACH).toSorted((a, b) => distance(a) - distance(b))[0];
}

/** A point's text: under the point, and inside the chart. */
function Tip({ spot }: { spot: Spot }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const tip = ref.current;
    if (!tip?.parentElement) return;
    const left = Math.min(spot.x - tip.offsetWidth / 2, tip.parentElement.clientWidth - tip.offsetWidth);
    Object.assign(tip.style, { left: `${Math.max(0, left)}px`, top: `${spot.y + 16}px` });
  }, [spot]);
  return (
    <div ref={ref} class="tip">
      {spot.text}
    </div>
  );
}
