// Small helpers for building the page. Text is only ever set as text.
import type { Table } from "../build/bindings.js";

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/** An element. Functions become listeners: `{ click() {…} }`. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value as EventListener);
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Like `fill`, but the keyboard keeps its place. */
export function refill(parent: Element, ...children: Child[]): void {
  const controls = (): HTMLElement[] => [
    ...parent.querySelectorAll<HTMLElement>("button, input, select, textarea, summary"),
  ];
  const place = controls().indexOf(focused(parent) as HTMLElement);
  fill(parent, ...children);
  if (place >= 0) (controls()[place] ?? controls().at(-1))?.focus({ preventScroll: true });
}

/**
 * Like `refill`, but leaves controls alone if the new ones look the same, which their listeners must
 * then be too. Leaving a field updates the page, and would otherwise swallow the click that left it.
 */
export function patch(parent: Element, ...children: Child[]): void {
  const fresh = h("div", {}, ...children);
  if (markup(fresh) !== markup(parent)) refill(parent, ...(fresh.childNodes as Iterable<Node>));
}

const markup = (element: Element): string => element.innerHTML.replaceAll(/"field-\d+"| disabled=""/g, "");

export function focused(near: Node): Element | null | undefined {
  return (near.getRootNode() as Partial<ShadowRoot>).activeElement;
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function button(text: string, click: () => void, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", click, ...attributes }, text);
}

/** Options are values, or pairs of value and text. A choice that gives `false` is taken back. */
export function select(
  options: readonly (string | readonly [string, string])[],
  value: string,
  choose: (value: string) => unknown,
  attributes: Attributes = {},
): HTMLSelectElement {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const change = (): void => {
    if (choose(menu.value) === false) menu.value = menu.dataset.value ?? value;
  };
  const menu = h("select", { change, ...attributes });
  fill(menu, ...pairs.map(([key, text]) => h("option", { value: key, selected: key === value }, text)));
  return menu;
}

export function checkbox(text: string, checked: boolean, toggle: (checked: boolean) => unknown): HTMLElement {
  const change = (): void => {
    if (toggle(box.checked) === false) box.checked = !box.checked;
  };
  const box = h("input", { type: "checkbox", checked, change });
  return h("label", { class: "check" }, box, text);
}

let fields = 0;

/** A control under its name. */
export function labelled(title: string, control: HTMLElement, ...after: Child[]): HTMLElement {
  control.id ||= `field-${fields++}`;
  return h(
    "div",
    { class: "field" },
    h("label", { for: control.id }, title),
    h("div", {}, control, ...after),
  );
}

/** A one-line box that keeps the line breaks of what is pasted, and commits on Enter or leaving. */
export function textBox(
  value: string,
  commit: (value: string) => void,
  attributes: Attributes = {},
): HTMLTextAreaElement {
  const box = h(
    "textarea",
    { rows: 1, wrap: "off", spellcheck: "false", autocapitalize: "off", ...attributes },
    value,
  );
  const send = (): void => {
    if (box.value === box.defaultValue && !box.ariaInvalid) return;
    box.defaultValue = box.value;
    commit(box.value);
  };
  box.addEventListener("change", send);
  // Of a pasted column only the last line would show, and that is usually blank.
  box.addEventListener("input", (event) => {
    if ((event as InputEvent).inputType === "insertFromPaste" && box.value.includes("\n")) send();
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send();
  });
  return box;
}

export function table({ head, rows }: Table, name: string, extra?: (row: number) => Child): HTMLElement {
  const heading = h(
    "tr",
    {},
    ...head.map((text) => h("th", { scope: "col" }, text)),
    extra && h("th", { scope: "col" }, "watch"),
  );
  const body = rows.map((row, at) =>
    h("tr", {}, ...row.map((text) => h("td", {}, text)), extra && h("td", {}, extra(at))),
  );
  const content = h("table", {}, h("thead", {}, heading), h("tbody", {}, ...body));
  return h("div", { class: "table", tabindex: 0, role: "group", "aria-label": name }, content);
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 30_000);
}

/** Not `toLocaleString`, whose first call takes 30 ms of the page's start. */
export const grouped = (count: number): string => String(count).replaceAll(/\B(?=(\d{3})+$)/g, ",");

/** Calls `task` at once, and then at most every `gap` milliseconds while it is asked for. */
export function throttled(gap: number, task: () => void): (() => void) & { cancel(): void } {
  let timer: number | undefined;
  let wanted = false;
  const ask = (): void => {
    wanted = timer !== undefined;
    if (wanted) return;
    timer = setTimeout(() => {
      timer = undefined;
      if (wanted) ask();
    }, gap);
    task();
  };
  const cancel = (): void => {
    clearTimeout(timer);
    timer = undefined;
  };
  return Object.assign(ask, { cancel });
}
