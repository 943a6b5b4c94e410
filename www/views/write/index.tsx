// Write: a Python program beside the network that runs it.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Report } from "../../../build/bindings.js";
import { InForce } from "../../panels/in-force.js";
import { Lead } from "../../panels/introduction.js";
import { useLab } from "../../ui/context.js";
import { Editor, type Mistake, WithCode } from "../../ui/editor/index.js";
import { Button, Select } from "../../ui/fields.js";
import { classes } from "../../ui/format.js";
import { MemoryQuestion } from "../../ui/memory.js";
import { CostButton, CostCardOr } from "../cost/card.js";
import type { View } from "../view.js";
import { Explain } from "../watch/explain.js";
import { useWatching } from "../watch/hooks.js";
import { Inspector } from "../watch/inspector.js";
import type { Player } from "../watch/player.js";
import { Scene } from "../watch/scene.js";
import { Checking } from "./checking.js";
import { Writing } from "./model.js";
import { Tests } from "./tests.js";

const HEADINGS = { holds: "Check passed.", violated: "Check failed.", incomplete: "Check is incomplete." };

function Write(): JSX.Element {
  const player = useWatching().player.value;
  return (
    <>
      <MemoryQuestion question={player?.question} />
      <div class="write split">
        <div class="pane">
          <Lead />
          <CostCardOr>
            {player && <Scene player={player} inspects={false} over={<RunningLine player={player} />} />}
            {player && <Explain player={player} />}
          </CostCardOr>
        </div>
        <Program player={player} />
      </div>
    </>
  );
}

function Program({ player }: { player: Player | undefined }): JSX.Element {
  const lab = useLab();
  const watching = useWatching();
  const writing = lab.use(Writing);
  const checking = lab.use(Checking);
  const running = writing.isRunning.value ? player : undefined;
  const status = running?.slowStatus.value;
  // The end of the run is known long before it is played.
  const known = status?.endKnown;
  const report = useMemo(() => (known ? running?.report(0) : undefined), [running, known]);
  const error = report?.problems.find(({ kind }) => kind === "error");
  const toError = (): void => watching.use((shown) => shown.jump((watch) => watch.seek("end")));
  const mistake: Mistake | undefined =
    writing.refusal ??
    (error && { ...error, action: status?.atEnd ? undefined : { title: "Go to that moment", act: toError } });
  const isChecking = checking.task.isRunning;
  return (
    <div class="side program">
      <Editor
        value={writing.text}
        onChange={(text) => writing.type(text)}
        onOpen={(text) => writing.open(text)}
        onSave={() => writing.saved()}
        onSubmit={() => writing.check()}
        memory={writing.memory}
        ran={
          status && {
            lines: status.lines,
            earlier: watching.stepUnit.value === "event" ? [] : status.alsoLines,
          }
        }
        mistake={mistake}
        failedAt={running && checking.showsFailure.value ? checking.task.result.value?.line : undefined}
        first={<StartFrom />}
        last={
          <>
            {lab.finder === "write" && (
              <Button class="link way-back" onClick={() => lab.goBack()}>
                Back to your network
              </Button>
            )}
            <CostButton isReady={() => writing.isReady()} />
            <Button
              class="primary"
              title="Try many labels and delays, and then every schedule (Ctrl+Enter)"
              off={isChecking}
              onClick={() => writing.check()}
            >
              Check
            </Button>
          </>
        }
      >
        {!lab.keys.program && <BuiltIn />}
      </Editor>
      {player && <Inspector player={player} />}
      {running && !watching.selection.value && <Fields player={running} />}
      <Findings report={error ? undefined : report} marked={error?.text} />
      <Tests />
      <InForce />
    </div>
  );
}

/** The last line that has run. It is shown where the editor and the step buttons are not side by side. */
function RunningLine({ player }: { player: Player }): JSX.Element | null {
  const { program } = useLab().keys;
  const number = player.slowStatus.value.lines.at(-1);
  if (!program) return null;
  return (
    <p class="running-line">
      <span>{number ? `Line ${number}` : "No line has just run."}</span>
      {number && <code>{program.split("\n")[number - 1]?.trim()}</code>}
    </p>
  );
}

function StartFrom(): JSX.Element {
  const writing = useLab().use(Writing);
  const { examples } = writing.programs;
  const choose = (id: string): false => {
    const example = examples.find(({ algorithm }) => algorithm === id);
    if (example) writing.startFrom(example);
    else if (id) writing.startBlank();
    return false;
  };
  const options = examples.map(({ algorithm, name }) => [algorithm, name] as const);
  return (
    <Select
      class="start-from"
      aria-label="Start from"
      options={[["", "Start from…"], ["template", "Blank template"], ...options]}
      value=""
      choose={choose}
    />
  );
}

/** Merely looking at Write leaves the scenario's algorithm as it is. */
function BuiltIn(): JSX.Element {
  const lab = useLab();
  const writing = lab.use(Writing);
  const { example } = writing;
  const { name } = lab.form.algorithm;
  return (
    <div class="row built-in callout">
      <p>
        {lab.place.draft && `The network runs the built-in ${name}, until your program loads.`}
        {!lab.place.draft && example && `This is ${name} in Python. Change it, and your version runs.`}
        {!lab.place.draft && !example && `${name} has no Python version. Type here, and your program runs.`}
      </p>
      {example && (
        <Button class="link" onClick={() => writing.startFrom(example)}>
          Edit this algorithm
        </Button>
      )}
      <Button class="link" onClick={() => writing.startBlank()}>
        Blank template
      </Button>
    </div>
  );
}

/** The fields of the node whose lines have just run. */
function Fields({ player }: { player: Player }): JSX.Element | null {
  const status = player.slowStatus.value;
  const { node } = status;
  const found = useMemo(
    () => (typeof node === "number" ? player.watch.inspect(0, { node }) : undefined),
    [status],
  );
  return found ? (
    <div class="node-fields" role="group" aria-label="Fields of the node that has just run" tabIndex={0}>
      <strong>{found.title}</strong>
      {found.rows.map(([name, value]) => (
        <span>
          {name} <code>{value}</code>
        </span>
      ))}
    </div>
  ) : null;
}

/** What Check has found or, until it is asked, how the run on show ends. */
function Findings({ report, marked = "" }: { report: Report | undefined; marked?: string }): JSX.Element {
  const lab = useLab();
  const writing = lab.use(Writing);
  const checking = lab.use(Checking);
  const { task } = checking;
  const isBuiltIn = writing.program.value === undefined;
  const found = writing.isRunning.value || isBuiltIn ? task.result.value : undefined;
  const stale = writing.refusal && lab.keys.program;
  const own = useRef<HTMLDivElement>(null);
  // On a phone the verdict may be below the screen.
  useLayoutEffect(() => void (found && own.current?.scrollIntoView({ block: "nearest" })), [found]);
  return (
    <div ref={own} class="findings" data-verdict={found?.verdict}>
      {task.isRunning && (
        <div class="row">
          Checking…
          <progress aria-label="Progress of the check" value={task.progress.value ?? 0} />
          <Button onClick={() => task.stop()}>Stop</Button>
        </div>
      )}
      <div role="status">
        {found && (
          <>
            <p>
              <strong>{HEADINGS[found.verdict]}</strong> <WithCode text={found.summary.replace(marked, "")} />
            </p>
            {isBuiltIn && <p>This is about the built-in {lab.form.algorithm.name}.</p>}
            {found.offersAnnounce && (
              <Button onClick={() => lab.edit("announce", "true") && writing.check()}>
                Check that every node knows
              </Button>
            )}
            {checking.showsFailure.value && <p>That run is now open. Step back to see how it went wrong.</p>}
            <ul>
              {found.held.map((sentence) => (
                <li>{sentence}</li>
              ))}
            </ul>
          </>
        )}
      </div>
      {!found && !task.isRunning && report && lab.shows("verdict") && (
        <p class={classes("ending", report.ok ? "good" : "bad")}>
          <span>This run:</span> {report.verdict}
        </p>
      )}
      {stale && <p class="hint">The network still runs the last version that loaded.</p>}
    </div>
  );
}

export const WRITE: View = {
  id: "write",
  title: "Write",
  Component: Write,
  Model: Writing,
  hasSettings: true,
  hasConventions: true,
};
