// The frame around the views: heading, tabs, settings, drawers and messages.
import { button, fill, focused, h, patch, setText } from "./dom.js";
import type { Lab, View } from "./lab.js";
import { Exercise } from "./panels/exercise.js";
import { gallery } from "./panels/gallery.js";
import { Settings } from "./panels/settings.js";
import { Share } from "./panels/share.js";
import { Break } from "./views/break.js";
import { Measure } from "./views/measure.js";
import { Papers } from "./views/papers.js";
import { WatchView } from "./views/watch/index.js";

const VIEWS: Record<string, new (lab: Lab) => View> = { Watch: WatchView, Measure, Break, Papers };

export class Shell {
  readonly element: HTMLElement;
  #lab: Lab;
  #header: HTMLElement;
  #alert = h("div", { class: "alert", role: "alert" });
  #drawerBox = h("div", { class: "drawer" });
  #conventions = h("p", { class: "conventions" });
  #note = h("p", { class: "note" });
  #content = h("div", { class: "content", tabindex: -1 });
  #settings: Settings;
  #exercise: Exercise;
  #drawer: [string, View] | undefined;
  #view: [string, View] | undefined;
  /** Views that hold results, and how far down each was read. */
  #kept = new Map<string, { view: View; top: number }>();
  /** Kept when it is closed, since it holds the author's prompt. */
  #share: Share | undefined;

  constructor(lab: Lab) {
    this.#lab = lab;
    this.#settings = new Settings(lab);
    this.#exercise = new Exercise(lab);
    this.#header = h(lab.host.isPage ? "header" : "div", { class: "header" });
    const body = [
      this.#drawerBox,
      this.#settings.element,
      this.#alert,
      this.#exercise.element,
      this.#note,
      this.#conventions,
      this.#content,
    ];
    const main = h(lab.host.isPage ? "main" : "div", { class: "main" }, ...body);
    const keydown = ({ key }: KeyboardEvent): void => {
      if (key !== "Escape" || !this.#drawer) return;
      this.#header.querySelector<HTMLElement>("[aria-expanded=true]")?.focus({ preventScroll: true });
      this.#toggle(this.#drawer[0]);
    };
    this.element = h("div", { class: "lab", lang: "en", keydown }, this.#header, main);
    this.update();
  }

  openExample(): void {
    const lab = this.#lab;
    const [first] = lab.engine.offers(false);
    lab.open(() => lab.engine.read(first?.link));
  }

  say(text: string, kind = "note"): void {
    const stranded = text !== "" && !this.#lab.keys;
    this.#alert.dataset.kind = kind;
    fill(
      this.#alert,
      text && h("span", {}, text),
      stranded && button("Open the example", () => this.openExample()),
    );
    this.#settings.markInvalid();
  }

  play(playing: boolean): void {
    if (this.#view?.[1] instanceof WatchView) this.#view[1].play(playing);
  }

  stepped(): void {
    this.#drawer?.[1].update();
  }

  update(): void {
    this.#keepingFocus(() => this.#draw());
  }

  /** If `change` removes the control in use, the keyboard carries on from the view. */
  #keepingFocus(change: () => void): void {
    const before = focused(this.element);
    change();
    const removed = before && !before.isConnected && !focused(this.element);
    if (removed) this.#content.focus({ preventScroll: true });
  }

  #draw(): void {
    const lab = this.#lab;
    const theme = lab.keys?.theme ?? "auto";
    lab.dark = theme === "auto" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
    this.element.dataset.theme = lab.dark ? "dark" : "light";
    if (!lab.keys) return fill(this.#header, lab.host.isPage && h("h1", {}, "Hustings"));

    const wanted = (lab.concealed ? undefined : lab.keys.view) ?? "watch";
    const [name, Kind] = Object.entries(VIEWS).find(([known]) => known.toLowerCase() === wanted) ?? [
      "Watch",
      WatchView,
    ];
    this.#drawHeader(name);
    const top = this.#view?.[0] === name ? undefined : this.#switchTo(name, Kind);
    const aboutScenario = name !== "Papers";
    this.#settings.element.hidden = !lab.shows("settings") || !aboutScenario;
    const title = lab.shows("settings") ? "" : `${lab.form.algorithm.name}. `;
    setText(this.#conventions, aboutScenario && name !== "Break" ? title + lab.form.conventions : "");
    setText(this.#note, aboutScenario ? lab.note : "");
    for (const part of [this.#settings, this.#exercise, this.#view?.[1], this.#drawer?.[1]])
      lab.attempt(() => part?.update());
    if (top !== undefined) this.element.scrollTop = top;
  }

  /** Gives how far down a kept view was read. */
  #switchTo(name: string, Kind: new (lab: Lab) => View): number | undefined {
    const [oldName = "", old] = this.#view ?? [];
    if (old?.leave) {
      this.#kept.set(oldName, { view: old, top: this.element.scrollTop });
      old.leave();
    } else old?.dispose?.();
    const { view = new Kind(this.#lab), top } = this.#kept.get(name) ?? {};
    this.#kept.delete(name);
    this.#view = [name, view];
    fill(this.#content, view.element);
    return top;
  }

  #drawHeader(current: string): void {
    const lab = this.#lab;
    const tab = (name: string): HTMLElement =>
      button(name, () => lab.show(name.toLowerCase()), {
        "aria-current": name === current && "page",
      });
    const drawer = (name: string): HTMLElement =>
      button(name, () => this.#toggle(name), { "aria-expanded": String(this.#drawer?.[0] === name) });
    const [views, settings, share] = ["views", "settings", "share"].map((part) => lab.shows(part));
    const other = lab.dark ? "light" : "dark";
    const theme = button("◐", () => lab.edit("theme", other), {
      "aria-label": `Use the ${other} theme`,
      title: `Use the ${other} theme`,
    });
    const undo = button("↶", () => lab.undo(), {
      "aria-label": "Undo",
      title: "Undo the last change to the scenario",
      class: "undo",
    });
    this.#header.classList.toggle("unseen", !views && !settings && !share);
    const leavable = "exercise" in lab.keys && lab.revealed && lab.chosen("settings");
    const leave = (): boolean =>
      lab.open(() => lab.engine.read({ ...lab.keys, exercise: undefined, prompt: undefined }));
    patch(
      this.#header,
      lab.host.isPage && h("h1", {}, "Hustings"),
      views &&
        h("div", { class: "tabs", role: "group", "aria-label": "Views" }, ...Object.keys(VIEWS).map(tab)),
      h(
        "div",
        { class: "row end" },
        leavable && button("Leave the exercise", leave),
        settings && undo,
        settings && drawer("Gallery"),
        share && drawer("Share"),
        settings && theme,
      ),
    );
    this.#header.querySelector(".undo")?.toggleAttribute("disabled", !lab.canUndo);
  }

  #toggle(name: string): void {
    const closing = this.#drawer?.[0] === name;
    const make = (): View =>
      name === "Share"
        ? (this.#share = this.#share?.isCurrent ? this.#share : new Share(this.#lab))
        : gallery(this.#lab, () => this.#toggle(name));
    this.#drawer = closing ? undefined : [name, make()];
    this.#keepingFocus(() => fill(this.#drawerBox, this.#drawer?.[1].element));
    this.update();
  }

  dispose(): void {
    this.#exercise.dispose();
    this.#view?.[1].dispose?.();
    for (const { view } of this.#kept.values()) view.dispose?.();
  }
}
