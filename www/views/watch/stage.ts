// The networks on their canvases, and whatever the viewer picks in them.
import type { Intervention, Target } from "../../../build/bindings.js";
import { button, checkbox, fill, grouped, h, patch, setText } from "../../dom.js";
import type { Lab } from "../../lab.js";
import type { Player } from "./player.js";

const TOO_LARGE =
  "This run is too large to animate: the limits are 4,096 nodes, 25,000 links and 524,288 messages in flight.";
/** Pixels that a pointer may wander and still click. */
const WOBBLE = 6;

interface Lane {
  back: HTMLCanvasElement;
  front: HTMLCanvasElement;
  caption: HTMLElement;
}

export class Stage {
  readonly element = h("div", { class: "stage" });
  #lanes: Lane[] = [];
  #inspector = h("div", { class: "panel inspector", hidden: true, role: "group", "aria-label": "Inspector" });
  #selected: [number, Target] | undefined;
  /** Where the keyboard was before it went to the inspector. */
  #opener: HTMLElement | undefined;
  #camera = { yaw: 0, pitch: 0, layers: false };

  constructor(
    private lab: Lab,
    private player: () => Player | undefined,
  ) {
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.select(0, undefined));
  }

  /** Makes a canvas for each run. */
  build(): void {
    const { lab } = this;
    const count = this.player()?.status.lanes.length ?? 0;
    const shape = [count, lab.form.animated, lab.form.rotates, lab.form.nodes, lab.form.algorithm.id].join();
    if (this.element.dataset.shape === shape) return;
    Object.assign(this.element.dataset, { shape, lanes: count });
    this.#selected = undefined;
    this.#lanes = Array.from({ length: count }, (_, lane) => ({
      back: h("canvas", { "aria-hidden": "true" }),
      front: this.#canvas(lane),
      caption: h("div", { class: "caption" }),
    }));
    const large = (): HTMLElement =>
      h("div", { class: "large" }, h("strong"), h("p", { class: "hint" }, TOO_LARGE));
    const boxes = this.#lanes.map(({ back, front, caption }) =>
      h(
        "div",
        { class: "lane" },
        caption,
        lab.form.animated ? h("div", { class: "canvases" }, back, front) : large(),
      ),
    );
    const turn = (yaw: number): void => this.#look({ yaw: this.#camera.yaw + yaw });
    const camera = h(
      "div",
      { class: "row camera" },
      button("↺", () => turn(-0.02), { "aria-label": "Turn left" }),
      button("↻", () => turn(0.02), { "aria-label": "Turn right" }),
      checkbox("Layers", this.#camera.layers, (layers) => this.#look({ layers })),
    );
    fill(this.element, ...boxes, lab.form.rotates && lab.form.animated && camera, this.#inspector);
  }

  #look(change: object): void {
    Object.assign(this.#camera, change);
    this.player()?.redraw();
  }

  #canvas(lane: number): HTMLCanvasElement {
    let press: { x: number; y: number; dragged: boolean } | undefined;
    const hit = ({ offsetX, offsetY, pointerType }: PointerEvent): Target | undefined => {
      const slack = pointerType === "touch" ? 12 : 6;
      const target = this.lab.attempt(() => this.player()?.watch.hit(lane, offsetX, offsetY, slack));
      return target && (this.lab.shows("adversary") || !("link" in target)) ? target : undefined;
    };
    const canvas = h("canvas", {
      role: "img",
      pointerdown: (event: PointerEvent) => {
        if (event.button !== 0) return;
        press = { x: event.clientX, y: event.clientY, dragged: false };
        canvas.setPointerCapture(event.pointerId);
      },
      pointermove: (event: PointerEvent) => {
        const rotates = this.lab.form.rotates && !this.#camera.layers;
        if (!press) {
          if (this.lab.form.nodes <= 256)
            canvas.style.cursor = hit(event) ? "pointer" : rotates ? "grab" : "";
          return;
        }
        const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
        if (!press.dragged && Math.hypot(dx, dy) < WOBBLE) return;
        press = { x: event.clientX, y: event.clientY, dragged: true };
        if (rotates) this.#look({ yaw: this.#camera.yaw + dx / 1500, pitch: this.#camera.pitch + dy / 1500 });
      },
      pointerup: (event: PointerEvent) => {
        if (!press || press.dragged) return;
        const target = hit(event);
        if (target && "link" in target) return this.#act({ cut: target.link });
        this.select(lane, target);
      },
      lostpointercapture: () => (press = undefined),
    });
    return canvas;
  }

  select(lane: number, target: Target | undefined): void {
    this.#selected = target && [lane, target];
    if (target) this.#keepClearOf(lane, target);
    if (!target && this.#inspector.matches(":focus-within")) this.#opener?.focus();
    if (target && "message" in target) this.player()?.play(false);
    this.update();
    this.player()?.redraw();
  }

  #keepClearOf(lane: number, target: Target): void {
    const [across = 0, down = 1] = this.player()?.watch.place(lane, target) ?? [];
    const [own, all] = [this.#lanes[lane]?.front, this.element].map((box) => box?.getBoundingClientRect());
    if (!own || !all) return;
    this.#inspector.classList.toggle("left", own.x + across * own.width > all.x + all.width / 2);
    this.#inspector.classList.toggle("low", own.y + down * own.height < all.y + all.height / 2);
  }

  #act(act: Intervention): void {
    const player = this.player();
    const resume = player?.playing;
    if (player && this.lab.open(() => player.watch.after(act)) && resume) this.player()?.play(true);
    if (this.#inspector.hidden) this.select(0, undefined);
  }

  update(): void {
    const player = this.player();
    if (!player) return;
    for (const [at, { name, messages, phase }] of player.status.lanes.entries()) {
      const lane = this.#lanes[at];
      if (!lane) continue;
      const counting = player.counting[at];
      const count = `${grouped(counting ?? messages)} message${messages === 1 ? "" : "s"}`;
      const several = this.#lanes.length > 1;
      const ring = this.lab.keys.topology?.startsWith("ring") || this.lab.form.algorithm.family === "ring";
      fill(
        lane.caption,
        several && h("strong", {}, name),
        this.lab.form.animated && h("span", { class: ring && "of-ring" }, count),
        h("span", {}, phase),
      );
      lane.front.ariaLabel = `${name} on ${this.lab.form.nodes} nodes: ${count} so far`;
      const large = lane.caption.nextElementSibling?.querySelector("strong");
      if (large) setText(large, this.lab.concealed ? "" : counting ? `${count}…` : count);
    }
    this.#inspect(player);
  }

  #inspect(player: Player): void {
    const found = this.#selected && player.watch.inspect(...this.#selected);
    this.#inspector.hidden = !found;
    if (!found) return;
    const acts = this.lab.shows("adversary") && this.#selected?.[0] === 0 ? found.acts : [];
    patch(
      this.#inspector,
      h(
        "div",
        { class: "row" },
        h("strong", {}, found.title),
        button("×", () => this.select(0, undefined), { class: "end", "aria-label": "Close the inspector" }),
      ),
      h("dl", {}, ...found.rows.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)])),
      h("div", { class: "row" }, ...acts.map(([name, act]) => button(name, () => this.#act(act)))),
    );
  }

  focusInspector(opener: HTMLElement): void {
    this.#opener = opener;
    this.#inspector.querySelector("button")?.focus();
  }

  paint(player: Player, clock: number): void {
    const { yaw, pitch, layers } = this.#camera;
    player.watch.look(this.lab.dark, Math.min(devicePixelRatio, 2), yaw, pitch, layers);
    if (this.element.hidden) return;
    for (const [at, { back, front }] of this.#lanes.entries()) {
      player.watch.paint(at, back, front, clock, this.#selected?.[0] === at ? this.#selected[1] : undefined);
    }
  }
}
