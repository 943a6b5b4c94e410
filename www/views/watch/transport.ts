// Play, step and scrub.
import { button, grouped, h, select, setText } from "../../dom.js";
import type { Lab } from "../../lab.js";
import type { Player } from "./player.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16].map((speed) => [String(speed), `${speed}×`] as const);

/** A button that shows one of the stylesheet's icons. */
function iconButton(icon: string, name: string, click: () => void): HTMLElement {
  return button("", click, { class: `icon ${icon}`, "aria-label": name, title: name });
}

export class Transport {
  readonly element: HTMLElement;
  #play = button("Play", () => this.#use((player) => player.play(!player.playing)), {
    class: "primary play",
  });
  #unit = select(
    [
      ["tick", "by tick"],
      ["event", "by event"],
    ],
    "tick",
    () => {},
    { "aria-label": "Size of a step" },
  );
  #speed = select(SPEEDS, "1", () => this.update(), { "aria-label": "Speed" });
  #timeline = h("input", { type: "range", min: -1, "aria-label": "Timeline" });
  #position = h("span", { class: "status" });
  #buttons: HTMLElement;
  #scrubber = h("div", { class: "row scrubber" }, this.#timeline, this.#position);

  constructor(
    private lab: Lab,
    private player: () => Player | undefined,
  ) {
    const seek = (step: string) => (): void =>
      this.#use((current) => current.jump(() => current.watch.seek(step)));
    this.#timeline.addEventListener("input", () =>
      this.#use((current) => current.jump(() => current.watch.seekTick(this.#timeline.valueAsNumber))),
    );
    this.#buttons = h(
      "div",
      { class: "buttons" },
      this.#play,
      iconButton("first", "Go to the start", seek("start")),
      iconButton("back", "Step back", () => this.step(false)),
      iconButton("forward", "Step forward", () => this.step(true)),
      iconButton("last", "Go to the end", seek("end")),
      this.#unit,
      this.#speed,
    );
    this.element = h("div", { class: "row transport" }, this.#buttons, this.#scrubber);
  }

  #use(action: (player: Player) => void): void {
    const player = this.player();
    if (player) this.lab.attempt(() => action(player));
  }

  step(forward: boolean): void {
    this.#use((player) =>
      this.#unit.value === "tick"
        ? player.stepTick(forward)
        : player.jump(() => player.watch.stepEvent(forward)),
    );
  }

  update(): void {
    const player = this.player();
    this.#buttons.hidden = !this.lab.shows("play");
    this.#scrubber.hidden = !this.lab.shows("timeline");
    this.element.hidden = !player || (this.#buttons.hidden && this.#scrubber.hidden);
    if (!player) return;
    const { clock, lastTick, surveyed, step, atEnd } = player.status;
    player.speed = Number(this.#speed.value);
    setText(this.#play, player.playing ? "Pause" : atEnd ? "Replay" : "Play");
    this.#play.classList.toggle("playing", player.playing);
    const [tick, event] = [Math.floor(clock), step.split(".")[1]];
    const place =
      tick < 0
        ? "start"
        : `tick ${grouped(tick)}${event ? `, event ${event}` : ` of ${grouped(lastTick)}${surveyed ? "" : "+"}`}`;
    Object.assign(this.#timeline, { max: lastTick, value: tick, ariaValueText: place });
    setText(this.#position, place);
  }
}
