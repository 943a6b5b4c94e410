// Watch: one run, or several side by side.
import { fill, h, throttled } from "../../dom.js";
import type { Lab, View } from "../../lab.js";
import { ChartBox } from "../chart.js";
import { Explain } from "./explain.js";
import { Player } from "./player.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";

const HINT = "Press Play, or click a node, a message or a link.";

export class WatchView implements View {
  readonly element: HTMLElement;
  #player: Player | undefined;
  #identity = "";
  #stage: Stage;
  #transport: Transport;
  #explain: Explain;
  #chart: ChartBox;
  #chartPanel: HTMLElement;
  #line = h("div", { class: "line", role: "status" });
  /** The last step that the host was told of. */
  #told = "";
  #resizing = new ResizeObserver(() => this.#player?.redraw());
  #drawSide = throttled(70, () =>
    this.lab.attempt(() => {
      this.#chart.draw();
      this.#explain.update();
    }),
  );

  constructor(private lab: Lab) {
    const player = (): Player | undefined => this.#player;
    this.#stage = new Stage(lab, player);
    this.#transport = new Transport(lab, player);
    this.#explain = new Explain(lab, player, (target, opener) => {
      this.#stage.select(0, target);
      this.#stage.focusInspector(opener);
    });
    this.#chart = new ChartBox({
      figure: (width, height) => lab.attempt(() => player()?.watch.figure(width, height)),
      data: () => lab.attempt(() => player()?.watch.chartData()),
    });
    this.#chartPanel = h("div", { class: "panel live" }, this.#chart.element);
    const scene = h(
      "div",
      { class: "panel scene" },
      this.#stage.element,
      this.#line,
      this.#transport.element,
    );
    this.element = h(
      "div",
      { class: "watch" },
      scene,
      h("div", { class: "side" }, this.#chartPanel, this.#explain.element),
    );
    scene.addEventListener("keydown", (event) => {
      const forward = { ArrowRight: true, ArrowLeft: false }[event.key];
      if (forward === undefined || !(event.target instanceof HTMLButtonElement) || !lab.shows("play")) return;
      // A slide deck would otherwise turn its page as well.
      event.stopPropagation();
      this.#transport.step(forward);
    });
    for (const part of [this.#stage, this.#explain]) this.#resizing.observe(part.element);
  }

  play(playing: boolean): void {
    this.lab.attempt(() => this.#player?.play(playing && !this.lab.concealed));
  }

  update(): void {
    const { lab } = this;
    const identity = lab.identity("compare") + lab.concealed;
    if (identity !== this.#identity) {
      this.#player?.dispose();
      [this.#player, this.#identity, this.#told] = [undefined, "", ""];
      this.element.hidden = true;
      this.#player = new Player(lab, { moved: () => this.#moved(), frame: () => this.#frame() });
      this.#identity = identity;
      this.element.hidden = false;
    }
    const player = this.#player;
    player?.follow();
    lab.picture =
      player && lab.form.animated
        ? () => player.watch.svg(760, 640)
        : () => player?.watch.figure(900, 560).svg ?? "";
    this.#stage.element.hidden = !lab.shows("network");
    this.#chartPanel.hidden = !lab.shows("chart");
    this.#stage.build();
    this.#explain.build();
    this.element.classList.toggle(
      "alone",
      ["chart", "rules", "story", "diagram"].every((part) => !lab.shows(part)),
    );
    this.element.classList.toggle("stacked", !lab.shows("network"));
    this.#moved();
    player?.wake();
  }

  #moved(): void {
    const [{ lab }, player] = [this, this.#player];
    if (!player) return;
    this.#stage.update();
    this.#transport.update();
    this.#drawSide();
    const { step, lanes, story, tally, atEnd } = player.status;
    const verdicts = lanes.flatMap(({ name, atEnd: over }, at) => {
      const report = over && lab.shows("verdict") && player.report(at);
      return report
        ? [
            h(
              "p",
              { class: `verdict ${report.ok ? "good" : "bad"}` },
              lanes.length > 1 && `${name}: `,
              report.verdict,
            ),
          ]
        : [];
    });
    const sentence = lab.shows("story") && story.at(-1)?.[1];
    const hint = lab.shows("story") && lab.form.animated && lab.shows("adversary") && HINT;
    const context = [lanes.length > 1 && lanes[0]?.name, tally && `${tally}. The last:`].filter(Boolean);
    const latest = [
      sentence && h("p", { class: "hint" }, context.join(", ")),
      h("p", {}, sentence || hint || ""),
    ];
    const content = verdicts.length > 0 ? verdicts : latest.filter((line) => line instanceof Element);
    this.#line.classList.toggle("several", verdicts.length > 2);
    // While it plays, a screen reader could not keep up.
    this.#line.ariaLive = player.playing ? "off" : "polite";
    this.#line.hidden = !lab.shows("verdict") && !lab.shows("story");
    if (content.map((line) => line.textContent).join("") !== this.#line.textContent)
      fill(this.#line, ...content);

    if (lab.concealed || player.gliding || (!lab.form.animated && !player.status.surveyed)) return;
    player.stand(step);
    const told = step + atEnd;
    if (told === this.#told) return;
    this.#told = told;
    lab.host.emit("step", { step, messages: lanes[0]?.messages });
    if (atEnd) lab.host.emit("verdict", player.report(0));
  }

  #frame(): void {
    const player = this.#player;
    if (!player) return;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const clock = still ? player.status.clock : player.clock;
    this.#stage.paint(player, clock);
    this.#explain.paint(player, clock);
  }

  dispose(): void {
    this.#player?.dispose();
    this.#player = this.lab.picture = undefined;
    this.#drawSide.cancel();
    this.#chart.dispose();
    this.#resizing.disconnect();
  }
}
