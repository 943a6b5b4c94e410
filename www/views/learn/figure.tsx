// A live figure: a run, a race, an exercise, a chart, a search or the editor.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Exercise } from "../../panels/exercise.js";
import { Chart } from "../../ui/chart.js";
import { LabContext, useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { classes, grouped } from "../../ui/format.js";
import { MemoryQuestion } from "../../ui/memory.js";
import { Measuring } from "../measure/model.js";
import { Explain } from "../watch/explain.js";
import { useWatching } from "../watch/hooks.js";
import { LiveChart } from "../watch/index.js";
import { Scene } from "../watch/scene.js";
import { WRITE } from "../write/index.js";
import type { Kind, LiveFigure } from "./figure-model.js";
import { Text } from "./text.js";

type Props = { figure: LiveFigure };

const HEADINGS = {
  holds: "It holds.",
  violated: "It can go wrong.",
  incomplete: "The search is incomplete.",
};

export function Figure({ figure, number }: Props & { number: number }): JSX.Element {
  const { lab, block, kind } = figure;
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const shown = new AbortController();
    const sizes = new ResizeObserver(() => (figure.height = element.offsetHeight || figure.height));
    figure.show(element, shown.signal);
    sizes.observe(element);
    // A whole page goes back to where it was scrolled by itself.
    if (figure.wasOpened && !lab.parent?.host.isPage) element.scrollIntoView({ block: "center" });
    if (figure.wasOpened)
      element.querySelector<HTMLElement>(".to-playground")?.focus({ preventScroll: true });
    figure.wasOpened = false;
    return () => {
      sizes.disconnect();
      shown.abort();
    };
  }, [figure]);
  const seen = figure.seen.value;
  const message = lab.message.value;
  const Body = { watch: Run, break: Search, write: WRITE.Component, measure: Experiment }[kind];
  return (
    <figure
      ref={ref}
      class="live-figure"
      aria-label={`Figure ${number}`}
      data-name={block.name}
      data-kind={kind}
      data-goal={block.goal}
      style={seen ? undefined : { height: figure.height && `${figure.height}px`, overflow: "hidden" }}
    >
      <Bar figure={figure} />
      <LabContext.Provider value={lab}>
        {message && (
          <p
            class="alert"
            role="alert"
            data-kind={message.kind}
            data-tone={message.kind === "error" ? "bad" : undefined}
          >
            {message.text}
          </p>
        )}
        {!seen && <div class="waiting" />}
        {seen && lab.isOpen && (
          <div class="parts">
            <Exercise />
            {!lab.hasOwnRun && <Body figure={figure} />}
          </div>
        )}
      </LabContext.Provider>
      <Explanation figure={figure} />
    </figure>
  );
}

function Bar({ figure }: Props): JSX.Element {
  const { variants } = figure.block;
  const isChanged = figure.changed.value && ["watch", "write"].includes(figure.kind) && !figure.lab.question;
  return (
    <div class="row bar">
      {variants.length > 1 && (
        <div class="segmented variants" role="group" aria-label="Scenarios">
          {variants.map(({ title }, at) => (
            <Button aria-pressed={at === figure.variant.value} onClick={() => figure.choose(at)}>
              {title}
            </Button>
          ))}
        </div>
      )}
      <div class="row end">
        {isChanged && (
          <Button class="link" onClick={() => figure.choose(figure.variant.value)}>
            Start again
          </Button>
        )}
        <Button class="link to-playground" onClick={() => figure.openInPlayground()}>
          Open in the playground
        </Button>
      </div>
    </div>
  );
}

function Run(): JSX.Element {
  const lab = useLab();
  const player = useWatching().player.value;
  if (!player) return <div class="waiting" />;
  const explains = lab.shows("rules") || lab.shows("diagram") || "tab" in lab.place;
  const beside = explains || lab.shows("chart");
  return (
    <>
      <MemoryQuestion question={player.question} />
      <div class={classes("run", beside && "beside")}>
        <Scene player={player} />
        {/* The list of nodes and messages is how the keyboard plays the adversary. */}
        {(beside || lab.shows("adversary")) && (
          <div class={beside ? "side" : "side keyboard-only"}>
            {lab.shows("chart") && <LiveChart player={player} />}
            {(explains || !beside) && <Explain player={player} />}
          </div>
        )}
      </div>
    </>
  );
}

function Search({ figure }: Props): JSX.Element {
  const { isRunning } = figure.search;
  const found = figure.search.result.value;
  return (
    <>
      <Run />
      <div class="row search">
        <Button class={found ? undefined : "primary"} off={isRunning} onClick={() => figure.explore()}>
          Try every schedule
        </Button>
        {isRunning && <Button onClick={() => figure.stop()}>Stop</Button>}
        <p role="status" data-verdict={found?.verdict}>
          {isRunning && "Searching…"}
          {found && <strong>{HEADINGS[found.verdict]} </strong>}
          {found?.counterexample ? "The figure now plays such a run. " : found && `${found.summary} `}
          {found && <small>{grouped(found.states)} states were searched.</small>}
        </p>
      </div>
    </>
  );
}

function Experiment({ figure }: Props): JSX.Element {
  const lab = useLab();
  const measuring = lab.use(Measuring);
  const sweep = measuring.sweep.value;
  const version = sweep?.chartVersion.value;
  const { done = 0, total = 0 } = lab.attempt(() => sweep?.experiment.progress()) ?? {};
  return (
    <>
      <MemoryQuestion question={sweep?.question} />
      <Chart
        figure={(width, height) => sweep?.experiment.figure(measuring.display, width, height, lab.dark)}
        data={() => sweep?.experiment.chartData(measuring.display)}
        inputs={[sweep, version, lab.keys, lab.dark]}
        open={({ trial, link }) =>
          sweep &&
          figure.openInPlayground(trial ? sweep.experiment.trial(...trial) : lab.engine.read(link ?? ""))
        }
      />
      <p class="status">
        {done < total || !sweep
          ? `Running: ${grouped(done)} of ${grouped(total)} elections.`
          : `Your browser has just run these ${grouped(total)} elections.`}
      </p>
    </>
  );
}

function Explanation({ figure }: Props): JSX.Element | null {
  const { block, kind, lab, goal } = figure;
  if (!block.explanation && !block.goal) return null;
  const left = block.variants.filter((_, at) => !figure.done.value.includes(at));
  const isShown = left.length === 0 || figure.asked.value;
  const which = new Intl.ListFormat("en-GB").format(left.map(({ title }) => `“${title}”`));
  const tasks: Record<Kind, string> = {
    watch: block.variants.length > 1 ? `Play ${which} to the end` : "Play the run to its end",
    break: block.variants.length > 1 ? `Search ${which}` : "Search",
    write: "Make the check pass",
    measure: block.variants.length > 1 ? `Look at ${which}` : "Wait for the experiment",
  };
  const task = goal ? `${goal.task}, and play to the end` : lab.question ? "Solve it" : tasks[kind];
  return (
    <figcaption class={isShown ? "explanation" : undefined} aria-live="polite">
      {goal && figure.meetsGoal.value && <p class="good">{goal.praise}</p>}
      {isShown ? (
        <Text tokens={block.explanation ?? []} />
      ) : (
        <p class="hint">
          {task}
          {block.explanation ? ", or " : "."}
          {block.explanation && (
            <Button class="link" onClick={() => figure.showExplanation()}>
              read the explanation now
            </Button>
          )}
        </p>
      )}
    </figcaption>
  );
}
