// One question of a sheet, as a student has it. It shows no mark and no verdict, and tells the host nothing.
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Keys } from "../../../build/bindings.js";
import { BreakAnswer } from "../../panels/answers/break.js";
import { Explanation, Network, Said, useInnerLab } from "../../panels/answers/inner.js";
import { ProgramAnswer } from "../../panels/answers/program.js";
import { type AnswerProps, reading } from "../../panels/answers/props.js";
import { isOrder, ShortAnswer, useClean } from "../../panels/answers/short.js";
import { Requirements } from "../../panels/exercise.js";
import { without } from "../../state/keys.js";
import { LabContext, useLab } from "../../ui/context.js";
import { WithCode } from "../../ui/editor/index.js";
import { counted } from "../../ui/format.js";

/** Milliseconds without typing, after which an answer that cannot be read is pointed out. */
const PAUSE = 1000;

export const pointsOf = ({ points = "1" }: Keys): number => Number(points);

interface QuestionProps extends Pick<AnswerProps, "scenario" | "answer" | "change" | "refuse"> {
  number: number;
  /** Shown under the heading. */
  children?: ComponentChildren;
}

export function SheetQuestion({ number, children, ...given }: QuestionProps): JSX.Element {
  const lab = useLab();
  const heading = useId();
  const question = useMemo(() => lab.engine.question(given.scenario), [given.scenario]);
  if (!question) throw new Error(`Question ${number} asks nothing.`);
  const Answer = { break: BreakAnswer, program: ProgramAnswer }[question.kind] ?? WithPicture;
  return (
    <div class="asked" role="group" aria-labelledby={heading}>
      <div class="row">
        <h3 id={heading}>Question {number}</h3>
        <span class="hint">{counted(pointsOf(given.scenario), "point")}</span>
      </div>
      <p class="prompt">
        <WithCode text={question.prompt} />
      </p>
      <Requirements question={question} />
      {children}
      <Answer {...given} question={question} />
    </div>
  );
}

function WithPicture(props: AnswerProps): JSX.Element {
  const { scenario, question, answer } = props;
  const lab = useInnerLab();
  const clean = useClean(props);
  const labels = (isOrder(question.kind) && clean) || scenario.labels;
  // An exercise that is never tried keeps its run hidden. A run that is to be explained can be played.
  const shown =
    question.kind === "text"
      ? {
          ...without(scenario, ["exercise", "prompt"]),
          panels: "network,story,rules",
          controls: "play,timeline",
        }
      : { ...scenario, labels, panels: "network,rules", controls: "none" };
  useLayoutEffect(() => void lab.open(() => lab.engine.read(shown)), [labels]);
  const [fault, setFault] = useState<string>();
  useLayoutEffect(() => {
    const found = reading(lab, scenario, answer).fault;
    if (!found) return setFault(undefined);
    const timer = setTimeout(() => setFault(found), PAUSE);
    return () => clearTimeout(timer);
  }, [answer]);
  return (
    <LabContext.Provider value={lab}>
      <div class="bench">
        <div class="work">
          <ShortAnswer {...props} />
          <p role="status" class="caveat">
            {fault && `This cannot be read yet. ${fault}`}
          </p>
          <Said />
        </div>
        <Network />
        <Explanation />
      </div>
    </LabContext.Provider>
  );
}
