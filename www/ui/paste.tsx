// A box for a link or a line. It takes a paste at once, and is then empty again.
import type { JSX } from "preact";
import { Field } from "./fields.js";

interface PasteProps {
  title: string;
  help?: string;
  name?: string;
  take(text: string): unknown;
}

export function Paste({ take, ...field }: PasteProps): JSX.Element {
  const send = ({ currentTarget: box }: { currentTarget: HTMLTextAreaElement }): void => {
    const text = box.value;
    box.value = "";
    if (text.trim()) take(text);
  };
  // An input would remove the line breaks of a link that mail has wrapped.
  return (
    <Field {...field}>
      {(id) => (
        <textarea
          id={id}
          rows={1}
          wrap="off"
          spellcheck={false}
          onChange={send}
          onInput={(event) => (event as InputEvent).inputType?.startsWith("insertFrom") && send(event)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            send(event);
          }}
        />
      )}
    </Field>
  );
}
