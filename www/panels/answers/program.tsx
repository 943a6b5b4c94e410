// The answer to a `program` question: an editor, and a network that runs what it holds.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Keys } from "../../../build/bindings.js";
import { isCrash } from "../../engine/instance.js";
import { without } from "../../state/keys.js";
import type { Refusal } from "../../types.js";
import { LabContext } from "../../ui/context.js";
import { Editor, type Mistake } from "../../ui/editor/index.js";
import { Watching } from "../../views/watch/model.js";
import { TestResults } from "../test-results.js";
import { Explanation, Network, Said, useInnerLab } from "./inner.js";
import type { AnswerProps } from "./props.js";

/** Milliseconds without typing, after which the text is loaded. */
const PAUSE = 600;

/** `judged` shows the verdict of the run on show. `replay` is a link to a run in which the program fails. */
export function ProgramAnswer(props: AnswerProps & { judged?: boolean; replay?: string }): JSX.Element {
  const { scenario, question, answer, judged, replay } = props;
  const lab = useInnerLab();
  const [refusal, setRefusal] = useState<Mistake>();
  // With no answer the editor holds the starting text, unless the student has just deleted it all.
  const [emptied, setEmptied] = useState(false);
  const text = answer || (emptied ? "" : question.start);
  const memory = useRef({}).current;

  // In Write, the reference for Python takes the place of the rules.
  const parts = {
    view: "write",
    panels: `network,story,rules${judged ? ",verdict" : ""}`,
    controls: "play,timeline",
  };
  const show = (run: Keys): boolean =>
    lab.open(() => {
      const step = lab.identity([], run) === lab.identity() ? lab.place.step : run.step;
      return lab.engine.read({ ...run, ...parts, step, tab: lab.place.tab });
    });
  const load = (source: string): boolean => {
    try {
      show(lab.engine.tried(scenario, source));
      setRefusal(undefined);
      return true;
    } catch (error) {
      if (isCrash(error)) lab.fail(error);
      setRefusal({ line: (error as Refusal).line, text: (error as Refusal).message });
      return false;
    }
  };
  useLayoutEffect(() => {
    if (!lab.isOpen && !load(text))
      lab.attempt(() => show(lab.engine.tried(scenario, lab.engine.programs().template)));
    if (replay) return void lab.attempt(() => show(lab.engine.read(replay)));
    const timer = setTimeout(() => text.trim() && load(text), PAUSE);
    return () => clearTimeout(timer);
  }, [text, replay, judged]);

  const player = lab.keys.program?.trim() === text.trim() ? lab.use(Watching).player.value : undefined;
  const status = player?.slowStatus.value;
  const error = useMemo(
    () => (status?.endKnown ? player?.report(0)?.problems.find(({ kind }) => kind === "error") : undefined),
    [player, status?.endKnown],
  );
  const visible = useMemo(() => without(scenario, ["hidden", "draft"]), [scenario]);
  const bench = useRef<HTMLDivElement>(null);
  const play = (link: string): void => {
    if (!lab.attempt(() => show(lab.engine.read(link)))) return;
    lab.use(Watching).play(true);
    bench.current?.querySelector(".network")?.scrollIntoView({ block: "nearest" });
  };
  const type = (typed: string): void => {
    setEmptied(typed === "");
    props.change(typed === question.start ? "" : typed);
  };
  return (
    <LabContext.Provider value={lab}>
      <div ref={bench} class="bench programming">
        <div class="work">
          <Editor
            label="Your program"
            value={text}
            onChange={type}
            onSubmit={props.submit}
            memory={memory}
            ran={status && { lines: status.lines, earlier: status.alsoLines }}
            mistake={refusal ?? error}
            last={props.children && <span class="end">{props.children}</span>}
          />
          <Said />
        </div>
        {scenario.tests && <TestResults keys={visible} answer={text} play={play} />}
        <Network />
        <Explanation />
      </div>
    </LabContext.Provider>
  );
}
