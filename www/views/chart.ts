// Shows a chart that the engine has drawn, with its values on hover and its data as text.
import type { Figure, Spot, Table } from "../../build/bindings.js";
import { h, patch, setText, table } from "../dom.js";

interface Source {
  figure(width: number, height: number): Figure | undefined;
  data(): Table | undefined;
}

const REACH = 24;

/** The engine escapes all text in its SVG. */
export function showFigure(box: HTMLElement, figure: Figure): void {
  box.innerHTML = figure.svg;
  box.role = "img";
  box.ariaLabel = figure.title;
}

export class ChartBox {
  readonly element: HTMLElement;
  #plot = h("div", { class: "plot" });
  #tip = h("div", { class: "tip", hidden: true });
  #data: HTMLDetailsElement;
  #rows = h("div");
  #spots: Spot[] = [];
  #resizing: ResizeObserver;
  #source: Source;

  constructor(source: Source, open?: (point: number, trial: number) => void) {
    this.#source = source;
    this.#data = h(
      "details",
      { class: "data", toggle: () => this.draw() },
      h("summary", {}, "Data"),
      this.#rows,
    );
    this.element = h("div", { class: "chart" }, this.#plot, this.#tip, this.#data);
    this.#plot.addEventListener("pointermove", (event) => this.#point(event));
    this.#plot.addEventListener("pointerleave", () => (this.#tip.hidden = true));
    this.#plot.addEventListener("click", (event) => {
      const trial = this.#point(event)?.trial;
      if (trial) open?.(...trial);
    });
    this.#resizing = new ResizeObserver(() => this.draw());
    this.#resizing.observe(this.#plot);
  }

  draw(): void {
    const { clientWidth, clientHeight } = this.#plot;
    if (clientWidth === 0) return;
    const figure = this.#source.figure(clientWidth, clientHeight);
    this.#spots = figure?.spots ?? [];
    if (figure) showFigure(this.#plot, figure);
    else Object.assign(this.#plot, { textContent: "", role: null, ariaLabel: null });
    const data = this.#data.open && this.#source.data();
    patch(this.#rows, data && table(data, "The chart's data"));
  }

  #point({ clientX, clientY }: MouseEvent): Spot | undefined {
    const box = this.#plot.getBoundingClientRect();
    // A slide deck scales its content.
    const scale = box.width / this.#plot.clientWidth;
    const [x, y] = [(clientX - box.x) / scale, (clientY - box.y) / scale];
    const distance = (spot: Spot): number => Math.hypot(spot.x - x, spot.y - y);
    const [spot] = this.#spots
      .filter((near) => distance(near) < REACH)
      .toSorted((a, b) => distance(a) - distance(b));
    this.#tip.hidden = !spot;
    this.#plot.style.cursor = spot?.trial ? "pointer" : "";
    if (spot) {
      setText(this.#tip, spot.text);
      const left = Math.max(
        0,
        Math.min(spot.x - this.#tip.offsetWidth / 2, this.#plot.clientWidth - this.#tip.offsetWidth),
      );
      Object.assign(this.#tip.style, { left: `${left}px`, top: `${spot.y + 16}px` });
    }
    return spot;
  }

  dispose(): void {
    this.#resizing.disconnect();
  }
}
