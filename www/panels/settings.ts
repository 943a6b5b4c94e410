// The scenario's form, built from what the engine says applies.
import type { Field } from "../../build/bindings.js";
import { button, checkbox, fill, h, labelled, patch, refill, select, textBox } from "../dom.js";
import { type Lab, MOST_RIVALS, type View } from "../lab.js";

const ALWAYS_SHOWN = ["topology", "labels"];
const MAX_FILE_BYTES = 16 << 20;

export class Settings implements View {
  readonly element: HTMLElement;
  #lab: Lab;
  #top = h("div", { class: "row fields" });
  #more = h("div", { class: "more", hidden: true });
  #compare = h("div", { class: "row", hidden: true, role: "group", "aria-label": "Algorithms to compare" });
  /** Which fields there are. While that stays, they are updated in place, so typing is not lost. */
  #shape = "";
  #controls = new Map<string, HTMLTextAreaElement | HTMLSelectElement>();

  constructor(lab: Lab) {
    this.#lab = lab;
    this.element = h("div", { class: "settings" }, this.#top, this.#compare, this.#more);
  }

  update(): void {
    const { form, keys } = this.#lab;
    if (this.element.hidden) return;
    const shape = JSON.stringify([
      form.algorithm.id,
      form.fields.map(({ key }) => key),
      keys.view === "break",
    ]);
    if (shape !== this.#shape) this.#build();
    this.#shape = shape;
    for (const field of form.fields) {
      const [control, value] = [this.#controls.get(field.key), keys[field.key] ?? field.default];
      // A field that is being typed in keeps its text, unless its own value has changed.
      if (
        !control ||
        (control.dataset.value === value &&
          control instanceof HTMLTextAreaElement &&
          control.value !== control.defaultValue)
      )
        continue;
      if (control instanceof HTMLTextAreaElement) control.defaultValue = value;
      control.value = control.dataset.value = value;
    }
    this.#drawRivals();
  }

  markInvalid(): void {
    for (const [key, control] of this.#controls)
      control.ariaInvalid = key === this.#lab.invalid ? "true" : null;
  }

  #build(): void {
    const lab = this.#lab;
    const { form } = lab;
    this.#controls.clear();
    const algorithms = h("select", {
      change: () => lab.edit("algorithm", algorithms.value) || (algorithms.value = form.algorithm.id),
    });
    const all = lab.engine.algorithms();
    for (const family of new Set(all.map((algorithm) => algorithm.family))) {
      const members = all.filter((algorithm) => algorithm.family === family);
      const options = members.map(({ id, name }) =>
        h("option", { value: id, selected: id === form.algorithm.id }, name),
      );
      algorithms.append(h("optgroup", { label: family === "graph" ? "any graph" : family }, ...options));
    }
    const presets = select(
      [["", "Choose…"], ...form.presets.map(({ name }, at) => [String(at), name] as const)],
      "",
      (at) => {
        const preset = lab.form.presets[Number(at)];
        const view = lab.keys.view;
        presets.value = "";
        if (preset) lab.visit(preset.link, view ? { view } : {}, `${preset.name}. ${preset.note}`);
      },
    );
    const fold = (text: string, part: HTMLElement): HTMLElement => {
      const toggle = button(text, () => (toggle.ariaExpanded = String(!(part.hidden = !part.hidden))), {
        "aria-expanded": String(!part.hidden),
      });
      return toggle;
    };
    const comparable = lab.keys.view !== "break";
    if (!comparable) this.#compare.hidden = true;
    const fields = (shown: boolean): HTMLElement[] =>
      form.fields
        .filter(({ key }) => ALWAYS_SHOWN.includes(key) === shown)
        .map((field) => this.#field(field, !shown));
    refill(
      this.#top,
      labelled("Algorithm", algorithms),
      ...fields(true),
      labelled("Presets", presets),
      h(
        "div",
        { class: "row" },
        button("New seed", () => this.#reseed()),
        comparable && fold("Compare", this.#compare),
        fold("More settings", this.#more),
      ),
    );
    const file = h("input", {
      type: "file",
      accept: ".json,.txt,application/json",
      change: () => void this.#openFile(file),
    });
    fill(this.#more, ...fields(false), labelled("Open a scenario file", file));
  }

  #field({ key, title, help, options, free }: Field, withHelp: boolean): HTMLElement {
    const edit = (value: string): boolean => this.#lab.edit(key, value);
    const attributes = { name: key, title: help, "aria-description": help };
    const control = free ? textBox("", edit, attributes) : select(options, "", edit, attributes);
    const suggestions = select(
      [["", ""], ...options],
      "",
      (value) => {
        if (!value) return;
        suggestions.value = "";
        edit(value);
      },
      { class: "suggest", "aria-label": `Suggested values (${key})` },
    );
    this.#controls.set(key, control);
    const field = labelled(title, control, free && options.length > 0 && suggestions);
    field.dataset.key = key;
    if (withHelp) field.append(h("small", {}, help));
    return field;
  }

  #drawRivals(): void {
    const lab = this.#lab;
    const chosen = lab.list("compare");
    const offered = ({ id }: { id: string }): boolean =>
      id !== lab.form.algorithm.id &&
      (lab.keys.view === "measure" || lab.form.rivals.includes(id) || chosen.includes(id));
    const boxes = lab.engine
      .algorithms()
      .filter(offered)
      .map(({ id, name }) =>
        checkbox(name, chosen.includes(id), (on) => {
          if (!on || lab.keys.view === "measure" || chosen.length < MOST_RIVALS)
            return lab.edit(
              "compare",
              (on ? [...chosen, id] : chosen.filter((other) => other !== id)).join(),
            );
          lab.host.say("Watch shows four algorithms at most: untick one first.", "note");
          return false;
        }),
      );
    patch(this.#compare, ...boxes);
  }

  /** A new seed would change nothing on listed labels with no coins or delays, so those go. */
  #reseed(): void {
    const lab = this.#lab;
    const varies =
      lab.keys.delay?.startsWith("uniform") ||
      lab.form.fields.some(({ key }) => key === "coins") ||
      Object.values(lab.keys).some((value) => value.startsWith("random"));
    const labels = varies ? lab.keys.labels : "random";
    const fresh = { seed: String(lab.engine.freshSeed()), labels, step: undefined, schedule: undefined };
    const replaced = labels !== (lab.keys.labels ?? "random") && /\d/.test(lab.keys.labels ?? "");
    const topology = lab.form.fields.find(({ key }) => key === "topology")?.default;
    if (lab.open(() => lab.engine.read({ topology, ...lab.keys, ...fresh })) && replaced)
      lab.host.say("The labels are now random. Undo brings the listed ones back.", "note");
  }

  async #openFile(input: HTMLInputElement): Promise<void> {
    const [lab, file] = [this.#lab, input.files?.[0]];
    if (!file) return;
    // One byte past the limit is enough for the engine to refuse it.
    const text = await file.slice(0, MAX_FILE_BYTES + 4).text();
    input.value = "";
    lab.open(() => lab.engine.readFile(text), `${file.name} could not be opened. `);
  }
}
