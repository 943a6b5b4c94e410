// Buttons and form controls. A handler that returns `false` has refused the new value.
import type { ComponentChildren, ComponentProps, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useLab } from "./context.js";

type Props<Tag extends keyof JSX.IntrinsicElements, Own> = Own &
  Omit<ComponentProps<Tag>, keyof Own | "role">;

/** `off` disables the button but, unlike `disabled`, lets it keep the keyboard's focus. */
export function Button({ off, onClick, ...rest }: Props<"button", { off?: boolean }>): JSX.Element {
  return (
    <button type="button" aria-disabled={off || undefined} onClick={off ? undefined : onClick} {...rest} />
  );
}

/** Values, or pairs of a value and its text. */
export type Options = readonly (string | readonly [string, string])[];

interface SelectProps {
  options?: Options;
  value: string;
  choose(value: string): unknown;
}

export function Select({
  options = [],
  value,
  choose,
  children,
  ...rest
}: Props<"select", SelectProps>): JSX.Element {
  const onChange = ({ currentTarget: menu }: { currentTarget: HTMLSelectElement }): void => {
    if (choose(menu.value) === false) menu.value = value;
  };
  return (
    <select value={value} onChange={onChange} {...rest}>
      {options.map((option) => {
        const [key, text] = typeof option === "string" ? [option, option] : option;
        return (
          <option key={key} value={key}>
            {text}
          </option>
        );
      })}
      {children}
    </select>
  );
}

interface CheckboxProps {
  title: string;
  checked: boolean;
  toggle(checked: boolean): unknown;
}

export function Checkbox({ title, checked, toggle }: CheckboxProps): JSX.Element {
  const onChange = ({ currentTarget: box }: { currentTarget: HTMLInputElement }): void => {
    if (toggle(box.checked) === false) box.checked = checked;
  };
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={onChange} />
      {title}
    </label>
  );
}

/** `list` with or without `item`. */
export function toggled(list: readonly string[], item: string, on: boolean): string[] {
  return on ? [...list, item] : list.filter((other) => other !== item);
}

interface TextInputProps {
  id: string;
  value: string;
  placeholder?: string;
  change(value: string): void;
  submit?(): void;
}

/** A one-line box that reports every change, and that the browser does not correct. */
export function TextInput({ change, submit, ...rest }: TextInputProps): JSX.Element {
  return (
    <input
      type="text"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onInput={({ currentTarget }) => change(currentTarget.value)}
      onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && submit?.()}
      {...rest}
    />
  );
}

interface FieldProps {
  title: string;
  help?: string;
  /** The scenario key, for the stylesheet. */
  name?: string;
  /** In a form of two columns, it takes both. */
  wide?: boolean;
  /** Given the id that the control must have. */
  children(id: string): ComponentChildren;
}

/** A control under its name. */
export function Field({ title, help, name, wide, children }: FieldProps): JSX.Element {
  const id = useId();
  return (
    <div class={wide ? "field wide" : "field"} data-key={name}>
      <label for={id}>{title}</label>
      <div>{children(id)}</div>
      {help && <small>{help}</small>}
    </div>
  );
}

/** A menu under its name. */
export function Menu({
  title,
  name,
  ...select
}: { title: string; name?: string } & Props<"select", SelectProps>): JSX.Element {
  return (
    <Field title={title} name={name}>
      {(id) => <Select id={id} {...select} />}
    </Field>
  );
}

/** A button that opens the file chooser. */
export function FileInput({ open, ...rest }: Props<"input", { open(file: File): void }>): JSX.Element {
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const file = input.files?.[0];
    if (file) open(file);
    // The same file can then be chosen again.
    input.value = "";
  };
  return <input {...(rest as object)} type="file" onChange={onChange} />;
}

/** The same, with the look of any other button. */
export function FileButton({
  title,
  ...input
}: Props<"input", { title: string; open(file: File): void }>): JSX.Element {
  return (
    <label class="file-button">
      {title}
      <FileInput {...input} />
    </label>
  );
}

interface TextBoxProps {
  name?: string;
  value: string;
  commit(value: string): unknown;
  /** Whether a paste of one line replaces the text. Several lines always do. */
  isWhole?(pasted: string): boolean;
}

/**
 * A one-line box that commits on Enter, or when it is left. What is typed stays until then, and so
 * does a refused value. It is a textarea because an input would remove a paste's line breaks.
 */
export function TextBox({
  name,
  value,
  commit,
  isWhole,
  ...rest
}: Props<"textarea", TextBoxProps>): JSX.Element {
  const lab = useLab();
  const ref = useRef<HTMLTextAreaElement>(null);
  /** The `value` that was last shown, and the text that was last shown or committed. */
  const last = useRef({ value: "", text: "" }).current;
  const invalid = name !== undefined && lab.message.value?.key === name;

  useLayoutEffect(() => {
    const box = ref.current;
    if (!box || (value === last.value && box.value !== last.text)) return;
    box.value = last.value = last.text = value;
  }, [value, lab.keys]);

  const send = ({ currentTarget: box }: { currentTarget: HTMLTextAreaElement }, again = false): void => {
    if (box.value !== last.text || again) commit((last.text = box.value));
  };
  return (
    <textarea
      ref={ref}
      name={name}
      rows={1}
      wrap="off"
      spellcheck={false}
      autocapitalize="off"
      aria-invalid={invalid || undefined}
      onChange={(event) => send(event)}
      // Browsers send no change event if a script has set the text since the box was entered.
      onBlur={(event) => send(event)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
        event.preventDefault();
        send(event, invalid);
      }}
      onPaste={(event) => {
        const box = event.currentTarget;
        const text = event.clipboardData?.getData("text/plain") ?? "";
        const whole = /[\n\r\t]/.test(text.trim()) || isWhole?.(text);
        if (!whole && !/[\n\r\t]/.test(text)) return;
        event.preventDefault();
        // If a whole value were added to the old text, two numbers would join.
        if (whole || box.selectionEnd - box.selectionStart === box.value.length) {
          box.value = text;
          send(event, true);
        } else box.setRangeText(text.trim(), box.selectionStart, box.selectionEnd, "end");
      }}
      {...rest}
    />
  );
}
