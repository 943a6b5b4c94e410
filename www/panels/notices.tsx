// What the playground has refused, or has to say. Beside a figure, it is at the foot of the right-hand column.
import type { JSX } from "preact";
import { useLab } from "../ui/context.js";
import { Button } from "../ui/fields.js";
import { useResize } from "../ui/resize.js";
import { PutAway } from "./your-work.js";

export function Notices(): JSX.Element {
  const lab = useLab();
  // The column ends above the notices, so that they cover nothing.
  const ref = useResize<HTMLDivElement>((box) =>
    box.parentElement?.style.setProperty("--notices", `${box.offsetHeight}px`),
  );
  return (
    <div ref={ref} class="notices">
      <Alert />
      {lab.isOpen && lab.showsHistory && <PutAway />}
    </div>
  );
}

function Alert(): JSX.Element {
  const lab = useLab();
  const message = lab.message.value;
  // The engine names a key, and the reader has used a control.
  const [key, name] = (lab.isOpen && lab.form.titles.find(([each]) => each === message?.key)) || [];
  const text = key ? message?.text.replace(`${key}=`, `${name} = `) : message?.text;
  return (
    <div
      class="alert"
      role="alert"
      data-kind={message?.kind}
      data-tone={message?.kind === "error" ? "bad" : undefined}
    >
      {message && <span>{text}</span>}
      {message?.choices?.map(({ title, choose }) => (
        <Button key={title} onClick={choose}>
          {title}
        </Button>
      ))}
      {message && !lab.isOpen && <Button onClick={() => lab.openExample()}>Open the example</Button>}
      {message?.kind === "note" && lab.isOpen && (
        <Button
          class="dismiss end"
          aria-label="Close this message"
          onClick={() => (lab.message.value = undefined)}
        />
      )}
    </div>
  );
}
