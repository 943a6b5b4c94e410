// A text to copy, with its button.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { Button, Field } from "./fields.js";

export function Copyable({
  title,
  text,
  say,
}: {
  title: string;
  text?: string;
  say(text: string): void;
}): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text ?? "");
      say("Copied.");
    } catch {
      box.current?.focus({ preventScroll: true });
      say("The clipboard is not allowed here. The text is selected: copy it yourself.");
    }
  };
  return (
    <Field title={title}>
      {(id) => (
        <>
          <textarea
            ref={box}
            id={id}
            rows={2}
            readOnly
            class="prose code"
            value={text ?? ""}
            onCopy={() => say("Copied.")}
            onFocus={({ currentTarget }) => currentTarget.select()}
          />
          <Button aria-label={`Copy the ${title.toLowerCase()}`} off={!text} onClick={copy}>
            Copy
          </Button>
        </>
      )}
    </Field>
  );
}
