// Asks before starting work that needs much memory.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLab } from "./context.js";
import { Button } from "./fields.js";

/** The questions that the reader has agreed to. The same amount of memory is not asked about twice. */
export class Consent {
  readonly given = signal<string[]>([]);

  dispose(): void {
    this.given.value = [];
  }

  allows(question: string | undefined): boolean {
    return question === undefined || this.given.value.includes(question);
  }
}

export function MemoryQuestion({ question }: { question: string | undefined }): JSX.Element | null {
  const lab = useLab();
  const consent = lab.use(Consent);
  if (question === undefined || consent.allows(question)) return null;
  const agree = (): void => {
    consent.given.value = [...consent.given.value, question];
    lab.attempt(() => lab.shown?.follow());
  };
  return (
    <div class="panel row question" role="alert">
      <span>{question}</span>
      <Button class="primary" onClick={agree}>
        Run it anyway
      </Button>
    </div>
  );
}
