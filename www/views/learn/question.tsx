// A question with choices. Each choice has its own feedback, and the reader may try them all.
import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import type { QuestionBlock } from "./lesson.js";
import { Learning } from "./model.js";
import { Text } from "./text.js";

export function Question({ block }: { block: QuestionBlock }): JSX.Element {
  const learning = useLab().use(Learning);
  const prompt = useId();
  const chosen = block.choices[learning.answer(block).value ?? -1];
  const outcome = chosen && (chosen.correct ? "good" : "bad");
  return (
    <div class="quiz" role="group" aria-labelledby={prompt} data-outcome={outcome}>
      <p id={prompt}>
        <Text tokens={block.prompt} />
      </p>
      <div class="choices">
        {block.choices.map((choice, at) => (
          <Button aria-pressed={choice === chosen} onClick={() => learning.choose(block, at)}>
            <Text tokens={choice.text} plain />
          </Button>
        ))}
      </div>
      <div class="feedback" role="status">
        {chosen && <strong class={outcome}>{chosen.correct ? "Right. " : "Not quite. "}</strong>}
        {chosen && <Text tokens={chosen.feedback} />}
      </div>
    </div>
  );
}
