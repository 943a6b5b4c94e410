// A question's tests: one press runs them all, and each gets a tick or a cross.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Keys, TestReport, TestResult } from "../../build/bindings.js";
import { isCrash } from "../engine/instance.js";
import { without } from "../state/keys.js";
import type { Lab, Model } from "../state/lab.js";
import { Task } from "../state/task.js";
import { useLab } from "../ui/context.js";
import { WithCode } from "../ui/editor/index.js";
import { Button } from "../ui/fields.js";

/** An answer takes the place of these. */
const CODE_KEYS = ["algorithm", "program", "draft"];

export interface TestResultsProps {
  /** A scenario or a question that has `tests` or `hidden`. */
  keys: Keys;
  /** The program to test, in place of the scenario's own. */
  answer?: string;
  /** Shows the run that this link opens. Without it, no run is offered. */
  play?(link: string): void;
  /** Keeps the results while the component is not on show. */
  testing?: Testing;
}

/** The results, for as long as they are about the same tests and the same program. */
export class Testing implements Model {
  /** Its progress is the share of the work that is done. */
  readonly task: Task<TestReport, number>;
  #subject = "";

  constructor(private lab: Lab) {
    this.task = new Task(lab, "owner");
  }

  follow(keys: Keys, answer: string | undefined): void {
    const subject = JSON.stringify([answer === undefined ? keys : without(keys, CODE_KEYS), answer]);
    if (subject !== this.#subject) this.task.reset();
    this.#subject = subject;
  }

  start(scenario: Keys, answer: string | undefined): void {
    void this.task.run((aborted, report) =>
      this.lab.host.pool.perform({ kind: "test", scenario, answer }, aborted, ({ fraction }) =>
        report(fraction),
      ),
    );
  }

  dispose(): void {
    this.task.stop();
  }
}

/** The tests before they are run, or why they cannot be loaded. */
function listed(lab: Lab, tests: string | undefined, hidden: string | undefined): TestResult[] | string {
  try {
    return lab.engine.listTests({ ...(tests && { tests }), ...(hidden && { hidden }) });
  } catch (error) {
    if (isCrash(error)) lab.fail(error);
    return (error as Error).message;
  }
}

/** Without the noise of binary fractions. */
const shown = (points: number): number => Number(points.toFixed(2));

export function TestResults({ keys, answer, play, ...props }: TestResultsProps): JSX.Element {
  const lab = useLab();
  const testing = useMemo(() => props.testing ?? new Testing(lab), []);
  const { task } = testing;
  useLayoutEffect(() => testing.follow(keys, answer));
  useLayoutEffect(() => () => task.stop(), []);
  const list = useMemo(() => listed(lab, keys.tests, keys.hidden), [keys.tests, keys.hidden]);
  const report = task.result.value;
  const refusal = typeof list === "string" ? list : task.failure.value;
  const tests = report?.tests ?? (typeof list === "string" ? [] : list);
  return (
    <div class="tests" role="group" aria-label="Tests">
      <div class="row">
        <Button off={task.isRunning || typeof list === "string"} onClick={() => testing.start(keys, answer)}>
          Run the tests
        </Button>
        {task.isRunning && (
          <>
            <progress aria-label="Progress of the tests" value={task.progress.value ?? 0} />
            <Button onClick={() => task.stop()}>Stop</Button>
          </>
        )}
        <p role="status" data-ok={report?.ok}>
          {report && summary(report, keys.withheld === "true")}
          {refusal && <WithCode text={refusal} />}
        </p>
      </div>
      <TestList tests={tests} hasRun={report !== undefined} play={play} />
      <Source text={keys.tests} />
    </div>
  );
}

function summary({ tests, score, outOf }: TestReport, hasMore: boolean): string {
  const passed = tests.filter(({ ok }) => ok).length;
  const rest = hasMore ? "Hidden tests count too." : `Points: ${shown(score)}/${shown(outOf)}.`;
  return `Passed ${passed} of ${tests.length}. ${rest}`;
}

interface TestListProps extends Pick<TestResultsProps, "play"> {
  tests: TestResult[];
  hasRun?: boolean;
}

export function TestList({ tests, hasRun = true, play }: TestListProps): JSX.Element {
  return (
    <ul class="test-list">
      {tests.map((test) => (
        <Row test={test} hasRun={hasRun} play={play} />
      ))}
    </ul>
  );
}

function Row({ test, hasRun, play }: Omit<TestListProps, "tests"> & { test: TestResult }): JSX.Element {
  const { ok, title, hidden, score, outOf, message, replay } = test;
  const [sign, name] = hasRun ? (ok ? ["✓", "Passed"] : ["✗", "Failed"]) : ["○", "Not run"];
  return (
    <li data-ok={hasRun ? ok : undefined}>
      <span class="sign" role="img" aria-label={name}>
        {sign}
      </span>
      <span>
        <WithCode text={title} /> {hidden && <span class="hint">(hidden)</span>}
      </span>
      <span class="points">
        {hasRun ? `${shown(score)}/${shown(outOf)}` : `${shown(outOf)} ${outOf === 1 ? "point" : "points"}`}
      </span>
      {message && (
        <div class="why">
          <pre>{message}</pre>
          {replay && play && (
            <Button class="link" onClick={() => play(replay)}>
              Play this run
            </Button>
          )}
        </div>
      )}
    </li>
  );
}

/** A cross names a line of the tests, so the lines have numbers. */
function Source({ text }: { text: string | undefined }): JSX.Element | null {
  return text ? (
    <details>
      <summary>Show the code of the tests</summary>
      <pre class="numbered" tabIndex={0}>
        {text
          .trimEnd()
          .split("\n")
          .map((line) => (
            <span>{line + "\n"}</span>
          ))}
      </pre>
    </details>
  ) : null;
}
