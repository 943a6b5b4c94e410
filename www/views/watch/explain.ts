// Why it happened: the rules, the events, the space-time diagram, and the nodes as text.
import type { Target } from "../../../build/bindings.js";
import { button, fill, h, patch } from "../../dom.js";
import type { Lab } from "../../lab.js";
import type { Player } from "./player.js";

/** Each tab, and the panel that it belongs to. */
const TABS = { Rules: "rules", Events: "story", "Space-time": "diagram", Nodes: "network" };
type Tab = keyof typeof TABS;

export class Explain {
  readonly element: HTMLElement;
  #tabs = h("div", { class: "tabs", role: "group", "aria-label": "Explanations" });
  #body = h("div", { class: "body", tabindex: 0, role: "group" });
  #diagram = h("canvas", {
    role: "img",
    "aria-label": "Space-time diagram; the Events tab tells the same in words",
  });
  #chosen: Tab | undefined;
  #shown: Tab | undefined;

  constructor(
    private lab: Lab,
    private player: () => Player | undefined,
    private inspect: (target: Target, opener: HTMLElement) => void,
  ) {
    this.element = h("div", { class: "panel explain" }, this.#tabs, this.#body);
    this.#diagram.addEventListener("click", ({ offsetX }) => {
      const current = player();
      current?.jump(() => current.watch.seekTick(current.watch.diagramTick(this.#diagram, offsetX) ?? -1));
    });
  }

  /** Follows the author's choice of panels. */
  build(): void {
    const { lab } = this;
    const offered = (Object.keys(TABS) as Tab[]).filter(
      (tab) => lab.shows(TABS[tab]) && (lab.form.animated || tab === "Rules"),
    );
    // With nothing else to explain, the nodes' list waits out of sight for the keyboard.
    this.element.classList.toggle("unseen", offered.join() === "Nodes");
    this.element.hidden = offered.length === 0;
    this.#shown = offered.find((tab) => tab === this.#chosen) ?? offered[0];
    const choose = (tab: Tab): void => {
      this.#chosen = tab;
      this.build();
      this.update();
      this.player()?.redraw();
    };
    patch(
      this.#tabs,
      ...offered.map((tab) =>
        button(tab, () => choose(tab), { "aria-pressed": String(tab === this.#shown) }),
      ),
    );
    this.#body.ariaLabel = this.#shown ?? "";
  }

  update(): void {
    const player = this.player();
    if (!player || this.element.hidden) return;
    const { story, fired, alsoFired } = player.status;
    if (this.#shown === "Rules") {
      const { name: algorithm, rules, summary, citation, assumptions } = this.lab.form.algorithm;
      const rule = ([name, text]: [string, string]): HTMLElement =>
        h(
          "li",
          { "aria-current": fired.includes(name) && "step", class: alsoFired.includes(name) && "also" },
          h("strong", {}, name),
          h("span", {}, text),
        );
      const about = `${summary} It assumes ${assumptions.join("; ")}. ${citation}.`;
      const whose = player.status.lanes.length > 1 && h("strong", {}, algorithm);
      fill(
        this.#body,
        whose,
        h("ul", { class: "rules" }, ...rules.map(rule)),
        h("p", { class: "hint" }, about),
      );
      const current = this.#body.querySelector<HTMLElement>("[aria-current]");
      const top = current ? current.offsetTop - this.#body.scrollTop : 0;
      if (current && (top < 0 || top + current.offsetHeight > this.#body.clientHeight))
        this.#body.scrollTop = current.offsetTop - 8;
    } else if (this.#shown === "Events") {
      const lines = story.map(([tick, text]) =>
        h("li", {}, h("small", {}, `tick ${tick}`), h("span", {}, text)),
      );
      fill(
        this.#body,
        lines.length > 0
          ? h("ol", { class: "story" }, ...lines)
          : h("p", { class: "hint" }, "Nothing has happened yet."),
      );
      this.#body.scrollTop = this.#body.scrollHeight;
    } else if (this.#shown === "Nodes") {
      const line = ([text, target]: [string, Target]): HTMLElement =>
        h(
          "li",
          {},
          button(text, () => this.inspect(target, this.#body), { class: "link" }),
        );
      patch(this.#body, h("ul", { class: "roster" }, ...player.watch.roster(0).map(line)));
    } else if (this.#diagram.parentNode !== this.#body) {
      fill(this.#body, this.#diagram);
    }
  }

  paint(player: Player, clock: number): void {
    if (this.#shown === "Space-time") player.watch.paintDiagram(this.#diagram, clock);
  }
}
