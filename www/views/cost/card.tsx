// Write's card of costs: the worst case, the mean and the best case of the program, and their chart.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Cost, CostCase } from "../../../build/bindings.js";
import { Chart } from "../../ui/chart.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { Prose } from "../../ui/prose.js";
import { CurveField } from "../measure/controls.js";
import { Watching } from "../watch/model.js";
import { Costing } from "./model.js";

/** `isReady` loads what has just been typed, and says whether it can run. */
export function CostButton({ isReady }: { isReady(): boolean }): JSX.Element {
  const costing = useLab().use(Costing);
  return (
    <Button
      class="end"
      title="Find the worst and the best labels, and formulas for the messages"
      aria-expanded={costing.isOpen.value}
      onClick={() => isReady() && costing.open()}
    >
      Cost
    </Button>
  );
}

/** Shows the card while it is open, and else the children. */
export function CostCardOr({ children }: { children: ComponentChildren }): JSX.Element {
  return useLab().use(Costing).isOpen.value ? <CostCard /> : <>{children}</>;
}

function CostCard(): JSX.Element {
  const lab = useLab();
  const costing = lab.use(Costing);
  const { task } = costing;
  const found = costing.found.value;
  const ref = useRef<HTMLElement>(null);
  // On a phone the card is far from its button.
  useLayoutEffect(() => ref.current?.scrollIntoView({ block: "nearest" }), []);
  const state = task.state.value;
  const hasPoints = found !== undefined && found.worst.points.length > 0;
  return (
    <section ref={ref} class="cost" aria-label="Cost">
      <div class="row">
        <h2>Messages of {lab.ownKeys.program ? "your program" : lab.form.algorithm.name}</h2>
        <div class="row end">
          {state === "running" && (
            <progress aria-label="Progress of the search" value={task.progress.value ?? 0} />
          )}
          {state === "running" && <Button onClick={() => task.stop()}>Stop</Button>}
          {state === "stopped" && <Button onClick={() => costing.start()}>Start again</Button>}
          <Button class="quiet" onClick={() => costing.close()}>
            Close
          </Button>
        </div>
      </div>
      {hasPoints && <Answers found={found} />}
      <p role="status" class={hasPoints ? "unseen" : undefined}>
        {state === "running" ? "Searching…" : found?.summary}
      </p>
      {state === "failed" && (
        <p class="bad" role="alert">
          {task.failure.value}
        </p>
      )}
      {hasPoints && <CostChart found={found} />}
      {found && <Actions found={found} />}
      <p class="hint">
        {state === "stopped" && "Stopped. What was found is kept. "}
        {found?.notes.join(" ")}
      </p>
    </section>
  );
}

function Answers({ found }: { found: Cost }): JSX.Element {
  const { engine } = useLab();
  const answer = (name: "worst" | "mean" | "best"): JSX.Element => {
    const one: CostCase = found[name];
    return (
      <div data-case={name}>
        <dt>{one.title}</dt>
        <dd>
          <Prose text={engine.costAnswer({ ...one, points: [] })} />
        </dd>
        <dd class="hint">{one.seen}</dd>
      </div>
    );
  };
  return <dl class="answers">{(["worst", "mean", "best"] as const).map(answer)}</dl>;
}

function CostChart({ found }: { found: Cost }): JSX.Element {
  const lab = useLab();
  const display = { curve: lab.ownKeys.curve };
  return (
    <Chart
      figure={(width, height) => lab.engine.costFigure(found, display, width, height, lab.dark)}
      data={() => lab.engine.costData(found, display)}
      inputs={[found, display.curve, lab.dark]}
      open={({ link }) => link && lab.use(Costing).show(link)}
    />
  );
}

function Actions({ found }: { found: Cost }): JSX.Element {
  const lab = useLab();
  const costing = lab.use(Costing);
  const network = lab.form.network.startsWith("ring") ? "ring" : "run";
  const play = (link: string): void => {
    costing.show(link);
    // The player of that run is made when the view follows the change.
    setTimeout(() => lab.use(Watching).play(true));
  };
  const button = (name: "worst" | "best"): JSX.Element | false => {
    const { link, exact } = costing.nearest(found[name].points) ?? {};
    return (
      typeof link === "string" && (
        <Button onClick={() => play(link)}>
          Play the {name} {network}
          {exact ? "" : " found"}
        </Button>
      )
    );
  };
  const { failedRun } = found;
  return (
    <div class="row actions">
      {button("worst")}
      {button("best")}
      {failedRun && <Button onClick={() => play(failedRun)}>Play a run that fails</Button>}
      {found.worst.points.length > 0 && <CurveField />}
    </div>
  );
}
