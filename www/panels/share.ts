// Share: links, snippets and files, with the author's choice of what they show.
import type { Keys } from "../../build/bindings.js";
import shell from "../../build/shell.js";
import { button, checkbox, download, fill, h, labelled, select, setText } from "../dom.js";
import { COMPACT, type Lab, type View } from "../lab.js";

/** The function that holds this whole script. */
declare const SCRIPT: () => void;

const scriptAddress = (document.currentScript as HTMLScriptElement | null)?.src;
const EXERCISES = [
  ["", "None"],
  ["winner", "Predict the winner"],
  ["count", "Predict the count"],
  ["worst", "Arrange the worst case"],
  ["best", "Arrange the best case"],
] as const;
/** The parts that the page calls something other than their key. */
const TITLES: Keys = { story: "events", diagram: "space-time", adversary: "cut, crash and drop" };

const authored = ({ panels, controls, exercise, prompt }: Keys): string =>
  JSON.stringify([panels, controls, exercise, prompt]);

export class Share implements View {
  readonly element: HTMLElement;
  #lab: Lab;
  /** The author's choices, laid over the scenario. */
  #choices: Keys;
  #origin: string;
  #status = h("p", { role: "status" });
  #caveat = h("p", { "aria-live": "polite", class: "caveat" });
  #boxes = { link: this.#box(), iframe: this.#box(), element: this.#box() };

  constructor(lab: Lab) {
    this.#lab = lab;
    this.#origin = authored(lab.keys);
    const [allPanels, allControls] = lab.engine.parts();
    const compact = (parts: string[]): string => parts.filter((part) => COMPACT.includes(part)).join();
    const {
      panels = compact(allPanels),
      controls = compact(allControls),
      theme = "",
      exercise = "",
      prompt = "",
    } = lab.keys;
    this.#choices = { panels, controls, theme, exercise, prompt };
    const choose =
      (key: string) =>
      (value: string): void => {
        this.#choices[key] = value;
        this.update();
      };
    const parts = (title: string, key: string, names: string[]): HTMLElement => {
      const chosen = new Set(this.#choices[key]?.split(","));
      const box = (name: string): HTMLElement =>
        checkbox(TITLES[name] ?? name, chosen.has(name), (on) => {
          chosen[on ? "add" : "delete"](name);
          choose(key)(names.filter((other) => chosen.has(other)).join() || "none");
        });
      return h("fieldset", { class: "row" }, h("legend", {}, title), ...names.map(box));
    };
    const promptBox = h(
      "textarea",
      { rows: 3, class: "prose", input: () => choose("prompt")(promptBox.value) },
      prompt,
    );
    const save = (text: string, ending: string, make: () => Blob | Promise<Blob>): HTMLElement =>
      button(
        text,
        () =>
          void Promise.resolve()
            .then(make)
            .then(
              (file) => download(`hustings-${lab.form.algorithm.id}.${ending}`, file),
              (error: Error) => setText(this.#status, error.message),
            ),
      );
    const copyable = (title: string, box: HTMLTextAreaElement): HTMLElement =>
      labelled(
        title,
        box,
        button("Copy", () => void this.#copy(box), { "aria-label": `Copy the ${title.toLowerCase()}` }),
      );

    this.element = h(
      "section",
      { class: "panel share" },
      h(
        "div",
        {},
        h("h2", {}, "Share"),
        copyable("Link to this step", this.#boxes.link),
        copyable("Iframe snippet", this.#boxes.iframe),
        copyable("Element snippet", this.#boxes.element),
        h(
          "div",
          { class: "row" },
          save("Offline page", "html", () => this.#offlinePage()),
          save(
            "Scenario file",
            "json",
            () => new Blob([lab.engine.toFile(this.#scenario(false))], { type: "application/json" }),
          ),
          save("SVG picture", "svg", () => this.#svg()),
          save("PNG picture", "png", () => png(this.#svg())),
        ),
        this.#status,
      ),
      h(
        "div",
        {},
        h("h2", {}, "What it shows"),
        parts("Panels in a snippet", "panels", allPanels),
        parts("Controls in a snippet", "controls", allControls),
        h(
          "div",
          { class: "row" },
          labelled("Theme", select([["", "Reader's own"], "light", "dark"], theme, choose("theme"))),
          labelled("Exercise", select(EXERCISES, exercise, choose("exercise"))),
        ),
        this.#caveat,
        labelled("Prompt", promptBox),
      ),
    );
  }

  /** False once a scenario with an author's choices of its own has been opened. */
  get isCurrent(): boolean {
    return this.#origin === authored(this.#lab.keys);
  }

  #box(): HTMLTextAreaElement {
    const box = h("textarea", { rows: 3, readonly: true, class: "prose code", focus: () => box.select() });
    return box;
  }

  /** A link or file opens the whole playground; only a snippet takes the choice of parts. */
  #scenario(embedded: boolean): Keys {
    const { panels: _panels, controls: _controls, ...general } = this.#choices;
    const keys = { ...this.#lab.keys, ...(embedded ? this.#choices : general) };
    if (keys.exercise) Object.assign(keys, { step: "", view: "" });
    return Object.fromEntries(Object.entries(keys).filter(([, value]) => value.trim() !== ""));
  }

  update(): void {
    const { engine, host } = this.#lab;
    const here = location.href.split(/[?#]/)[0] ?? "";
    const beside = (name: string, base: string): string => base.replace(/[^/]*$/, name);
    const page = host.isPage || !scriptAddress ? here : beside("index.html", scriptAddress);
    const script = scriptAddress || beside("hustings.js", here);
    try {
      setText(this.#caveat, engine.question(this.#scenario(false))?.caveat ?? "");
      const embedded = engine.snippets(this.#scenario(true), page, script);
      this.#boxes.link.value = engine.snippets(this.#scenario(false), page, script).link;
      this.#boxes.iframe.value = embedded.iframe;
      this.#boxes.element.value = embedded.element;
      const onlyHere = /^file:|^https?:\/\/(localhost|127\.0\.0\.1)[:/]/.test(page);
      setText(
        this.#status,
        onlyHere
          ? "These addresses work only on this computer. For others, host the dist folder or send the offline page."
          : "",
      );
    } catch (error) {
      for (const box of Object.values(this.#boxes)) box.value = "";
      fill(this.#caveat);
      setText(this.#status, (error as Error).message);
    }
  }

  async #copy(box: HTMLTextAreaElement): Promise<void> {
    try {
      await navigator.clipboard.writeText(box.value);
      fill(this.#status, "Copied.");
    } catch {
      box.focus({ preventScroll: true });
      fill(this.#status, "The clipboard is not allowed here. The text is selected: copy it yourself.");
    }
  }

  #offlinePage(): Blob {
    const { engine } = this.#lab;
    const link = engine.escaped(engine.toLink(this.#scenario(false)));
    const page = shell
      .replace("-lab page", () => `-lab page link="${link}"`)
      .replace("/* script */", () => `(${String(SCRIPT)})();`);
    return new Blob([page], { type: "text/html" });
  }

  #svg(): Blob {
    const picture = this.#lab.picture?.();
    if (!picture) throw new Error("There is no picture here. Open Watch or Measure first.");
    return new Blob([picture], { type: "image/svg+xml" });
  }
}

async function png(svg: Blob): Promise<Blob> {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(await svg.text())}` });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.naturalWidth, 2 * image.naturalHeight);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
