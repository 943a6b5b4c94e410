// Papers: a card for each claim, checked while the reader looks.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { ClaimInfo, Experiment, Finding } from "../../build/bindings.js";
import { runExperiment } from "../engine/experiment.js";
import { release } from "../engine/instance.js";
import { yieldToBrowser } from "../engine/job.js";
import { cores } from "../engine/threads.js";
import type { Lab, ViewModel } from "../state/lab.js";
import { Chart, showing } from "../ui/chart.js";
import { useLab } from "../ui/context.js";
import { Button, Field, TextBox } from "../ui/fields.js";
import { Prose } from "../ui/prose.js";
import { useResize } from "../ui/resize.js";
import { Table } from "../ui/table.js";
import type { View } from "./view.js";

class Claim {
  readonly size = signal("64");
  readonly state = signal<"waiting" | "measuring…" | "measured" | "not measured">("waiting");
  readonly finding = signal<Finding | undefined>(undefined);
  readonly refusal = signal("");
  #experiment: Experiment | undefined;
  #running: AbortController | undefined;
  /** The width and theme of the finding's figure. */
  #drawnFor: string | undefined;

  constructor(
    private lab: Lab,
    readonly info: ClaimInfo,
  ) {}

  get ruling(): string | undefined {
    return this.state.value === "measured" ? this.finding.value?.ruling : this.state.value;
  }

  async measure(size = this.size.value): Promise<void> {
    const { lab } = this;
    this.#running?.abort();
    const { signal: aborted } = (this.#running = new AbortController());
    [this.size.value, this.state.value, this.refusal.value] = [size, "measuring…", ""];
    let spare: Experiment | undefined;
    try {
      spare = lab.engine.Experiment.ofClaim(this.info.id, size);
      await runExperiment(spare, lab.host.pool, cores(), aborted);
      await yieldToBrowser();
      if (aborted.aborted) return;
      [this.#experiment, spare, this.#drawnFor] = [spare, this.#experiment, undefined];
      this.state.value = "measured";
    } catch (error) {
      if (!aborted.aborted) this.#fail(error);
    } finally {
      release(spare);
    }
  }

  #fail(error: unknown): void {
    if (error instanceof WebAssembly.RuntimeError) return this.lab.fail(error);
    // A size that is refused leaves the last finding in place.
    this.state.value = this.#experiment && this.finding.value ? "measured" : "not measured";
    this.refusal.value = (error as Error).message;
  }

  /** Judges the claim once it is measured, and again if its figure needs another width or theme. */
  draw(width: number, dark: boolean): void {
    const look = `${width} ${dark}`;
    if (this.state.value !== "measured" || this.#drawnFor === look) return;
    this.#drawnFor = look;
    try {
      this.finding.value = this.#experiment?.finding(this.info.id, Math.max(width, 280), dark);
    } catch (error) {
      this.#fail(error);
    }
  }

  watch(point: number, trial: number): void {
    const run = this.lab.attempt(() => this.#experiment?.trial(point, trial));
    if (run) this.lab.openFound(run, `${this.info.title}. This is the run behind the mark.`);
  }

  dispose(): void {
    this.#running?.abort();
    release(this.#experiment);
    this.#experiment = this.#drawnFor = undefined;
  }
}

/** Measures the claims one after another, while they can be seen. */
class Claims implements ViewModel {
  readonly all: Claim[];
  #shown = false;
  #busy = false;

  constructor(private lab: Lab) {
    this.all = lab.engine.claims().map((info) => new Claim(lab, info));
  }

  follow(): void {
    this.#shown = true;
    if (!this.#busy) void this.#work();
  }

  async #work(): Promise<void> {
    this.#busy = true;
    for (const claim of this.all) {
      if (!this.#shown || !this.lab.visible.value) break;
      if (claim.state.value === "waiting") await claim.measure().then(yieldToBrowser);
    }
    this.#busy = false;
  }

  leave(): void {
    this.#shown = false;
  }

  dispose(): void {
    this.leave();
    for (const claim of this.all) claim.dispose();
  }
}

function Papers(): JSX.Element {
  const { all } = useLab().use(Claims);
  return (
    <div class="papers">
      <Rule claims={all} />
      {[...new Set(all.map(({ info }) => info.paper))].map((paper) => (
        <>
          <h2>{paper}</h2>
          <div class="claims">{all.map((claim) => claim.info.paper === paper && <Card claim={claim} />)}</div>
        </>
      ))}
    </div>
  );
}

function Rule({ claims }: { claims: Claim[] }): JSX.Element {
  const lab = useLab();
  const rule = useMemo(() => lab.engine.rulings(), []);
  const count = (ruling: string): number => claims.filter((claim) => claim.ruling === ruling).length;
  return (
    <div class="panel rulings">
      <p>
        Each card runs its own elections now. The line is what the paper says, and the marks are what was
        measured. One rule judges every card, which gets the first ruling that fits:
      </p>
      <ol>
        {rule.map(([ruling, when]) => (
          <li>
            <span class="ruling" data-ruling={ruling}>
              {ruling}
            </span>
            <span>
              {when} <span class="hint">({count(ruling)})</span>
            </span>
          </li>
        ))}
      </ol>
    </div>
  );
}

function Card({ claim }: { claim: Claim }): JSX.Element {
  const lab = useLab();
  const { id, title, says, links, sized } = claim.info;
  const [state, finding] = [claim.state.value, claim.finding.value];
  // In the next frame, since a new figure changes the size that is being observed.
  const box = useResize<HTMLDivElement>(() => requestAnimationFrame(draw));
  const draw = (): void => void (box.current && claim.draw(box.current.clientWidth, lab.dark));
  useLayoutEffect(draw, [state, lab.dark]);
  const { ruling } = claim;
  return (
    <article class="panel claim" data-claim={id}>
      <div class="row">
        <h3>
          <Prose text={title} plain />
        </h3>
        <span class="ruling" data-ruling={ruling}>
          {ruling}
        </span>
      </div>
      <div ref={box} class="evidence">
        {finding && (
          <Chart
            figure={() => finding.plot}
            data={() => finding.checks}
            inputs={[finding]}
            open={(point, trial) => claim.watch(point, trial)}
          />
        )}
      </div>
      <p>
        <strong>The paper: </strong>
        <Prose text={says} />
      </p>
      <div class="finding">
        {finding && (
          <p>
            <strong>Measured now: </strong>
            <Prose text={finding.measured} />
          </p>
        )}
        {sized && (
          <Field title="Nodes, N">
            {(field) => (
              <TextBox
                id={field}
                inputMode="numeric"
                value={claim.size.value}
                commit={(n) => claim.measure(n)}
              />
            )}
          </Field>
        )}
        {claim.refusal.value && (
          <p class="bad" role="alert">
            {claim.refusal.value}
          </p>
        )}
        {finding?.figure && <div class="figure" {...showing(finding.figure)} />}
        {finding?.table && (
          <details>
            <summary>More numbers</summary>
            <Table data={finding.table} name={title} />
          </details>
        )}
      </div>
      <div class="row links">
        {links.map(({ title: text, link, note }) => (
          <Button class="link" onClick={() => lab.openFound(link, note)}>
            {text}
          </Button>
        ))}
      </div>
    </article>
  );
}

export const PAPERS: View = {
  id: "papers",
  title: "Papers",
  Component: Papers,
  Model: Claims,
  hasSettings: false,
  hasConventions: false,
};
