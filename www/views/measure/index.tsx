// Measure: many runs, drawn against the theory as they finish.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { InForce } from "../../panels/in-force.js";
import { ComparisonRemark, Conventions, Lead } from "../../panels/introduction.js";
import type { Lab } from "../../state/lab.js";
import { Chart } from "../../ui/chart.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { download } from "../../ui/files.js";
import { classes, grouped } from "../../ui/format.js";
import { MemoryQuestion } from "../../ui/memory.js";
import { Term } from "../../ui/prose.js";
import { Table } from "../../ui/table.js";
import type { View } from "../view.js";
import { Controls } from "./controls.js";
import { Measuring, type Sweep } from "./model.js";

const OUTCOMES = { paused: "", running: "", stopped: "Stopped. What was measured is kept.", done: "Done." };

function watch(lab: Lab, sweep: Sweep | undefined, point: number, trial: number): void {
  if (sweep) lab.attempt(() => lab.openFound(sweep.experiment.trial(point, trial)));
}

function Measure(): JSX.Element {
  const lab = useLab();
  const measuring = lab.use(Measuring);
  const sweep = measuring.sweep.value;
  const hasSide = lab.shows("settings");
  return (
    <div class={classes("measure", hasSide && "split")}>
      <div class="pane">
        <Lead />
        {!hasSide && <InForce />}
        {!measuring.refused.value && <MemoryQuestion question={sweep?.question} />}
        <div class="row">
          <Buttons measuring={measuring} />
          <Progress measuring={measuring} />
        </div>
        <SweepChart measuring={measuring} />
        <ComparisonRemark />
        <Conventions />
        {sweep && <Results measuring={measuring} sweep={sweep} />}
      </div>
      {hasSide && (
        <div class="side">
          <Controls />
          <InForce />
        </div>
      )}
    </div>
  );
}

/** Each action has its own button, since leaving a field starts a run just before the click arrives. */
function Buttons({ measuring }: { measuring: Measuring }): JSX.Element {
  const sweep = measuring.sweep.value;
  const state = measuring.refused.value ? undefined : sweep?.state.value;
  const primaryIf = (wanted: string): string | undefined => (state === wanted ? "primary" : undefined);
  return (
    <>
      <Button class={primaryIf("done")} onClick={() => measuring.runAgain()}>
        Run again
      </Button>
      <Button class={primaryIf("running")} off={state !== "running"} onClick={() => sweep?.stop()}>
        Stop
      </Button>
      <Button class={primaryIf("stopped")} off={state !== "stopped"} onClick={() => sweep?.continue()}>
        Continue
      </Button>
    </>
  );
}

function Progress({ measuring }: { measuring: Measuring }): JSX.Element {
  const sweep = measuring.sweep.value;
  const state = sweep?.state.value ?? "paused";
  const now = useMemo(() => sweep?.experiment.progress(), [sweep, sweep?.chartVersion.value]);
  const { fraction = 0, done = 0, total = 0, failures = 0 } = now ?? {};

  const parts = [`${grouped(done)} of ${grouped(total)} trials`];
  const seconds = state === "running" ? sweep?.secondsLeft(fraction) : undefined;
  if (state === "running" && failures > 0) parts.push(`${grouped(failures)} failed`);
  if (seconds !== undefined)
    parts.push(`about ${seconds > 90 ? `${Math.round(seconds / 60)} min` : `${Math.ceil(seconds)} s`} left`);

  let outcome = OUTCOMES[state];
  if (outcome && failures > 0)
    outcome += ` ${grouped(failures)} elections failed, and are left out of the means.`;
  if (measuring.planning.value) outcome = "Preparing the experiment…";
  else if (measuring.refused.value)
    outcome = sweep ? "Not started. These results are from the previous settings." : "Not started.";
  return (
    <>
      <progress max={1} value={fraction} aria-label="Progress" />
      <span class="status">{now && `${parts.join(", ")}.`}</span>
      <span role="status" class={failures > 0 || measuring.refused.value ? "bad" : undefined}>
        {outcome}
      </span>
    </>
  );
}

function Exports({ measuring, sweep }: { measuring: Measuring; sweep: Sweep }): JSX.Element {
  const lab = useLab();
  const json = (): string => {
    const scenario = lab.engine.toJson({ ...sweep.keys, ...measuring.display, done: sweep.goal });
    return JSON.stringify({ scenario, results: sweep.experiment.summaries() }, null, 1);
  };
  const button = (format: string, type: string, text: () => string | undefined): JSX.Element => {
    const save = (): void =>
      download(`hustings-experiment.${format.toLowerCase()}`, new Blob([text() ?? ""], { type }));
    return (
      <Button aria-label={`Export ${format}`} onClick={() => lab.attempt(save)}>
        {format}
      </Button>
    );
  };
  return (
    <div class="row end">
      {button("CSV", "text/csv", () => sweep.experiment.csv(measuring.display))}
      {button("JSON", "application/json", json)}
      {button("SVG", "image/svg+xml", () => measuring.picture(lab.dark))}
    </div>
  );
}

function SweepChart({ measuring }: { measuring: Measuring }): JSX.Element {
  const lab = useLab();
  const sweep = measuring.sweep.value;
  return (
    <Chart
      figure={(width, height) => sweep?.experiment.figure(measuring.display, width, height, lab.dark)}
      data={() => sweep?.experiment.chartData(measuring.display)}
      inputs={[sweep, sweep?.chartVersion.value, lab.keys, lab.dark]}
      open={({ trial, link }) => (trial ? watch(lab, sweep, ...trial) : link && lab.openFound(link))}
    />
  );
}

function Results({ measuring, sweep }: { measuring: Measuring; sweep: Sweep }): JSX.Element {
  const lab = useLab();
  const { display } = measuring;
  const hasWhiskers = ["messages", "time", "bits"].includes(display.chart ?? "messages");
  const [table, notable] = useMemo(
    () => [sweep.experiment.table(), sweep.experiment.notableTrials(display)] as const,
    [sweep, sweep.tableVersion.value, lab.keys],
  );
  const cell = (point: number): JSX.Element => (
    <span class="openers">
      {(["best", "worst", "failed"] as const).map((name) => {
        const trial = notable[point]?.[name];
        return (
          typeof trial === "number" && (
            <Button key={name} class="link" onClick={() => watch(lab, sweep, point, trial)}>
              {name}
            </Button>
          )
        );
      })}
    </span>
  );
  return (
    <div class="results">
      <p class="hint">
        {/^-?\d/.test(sweep.keys.labels ?? "") && "Each trial draws its own labels. "}
        {hasWhiskers && (
          <>
            Thick bars are 95% <Term word="confidence intervals" /> of the mean, and thin bars span all the{" "}
            <Term word="trial">trials</Term>. Click the end of one, or a red or green mark, to watch that run.
          </>
        )}
      </p>
      <div class="row">
        <h2>Results</h2>
        <Exports measuring={measuring} sweep={sweep} />
      </div>
      <Table data={table} name="Results" extra={{ head: "watch", cell }} />
    </div>
  );
}

export const MEASURE: View = {
  id: "measure",
  title: "Measure",
  Component: Measure,
  Model: Measuring,
  hasSettings: true,
  hasConventions: false,
};
