// Papers: a card for each claim, checked while the reader looks.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { ClaimInfo, Experiment, Finding } from "../../build/bindings.js";
import { runExperiment } from "../engine/experiment.js";
import { release } from "../engine/instance.js";
import { yieldToBrowser } from "../engine/job.js";
import { cores } from "../engine/threads.js";
import type { Lab, ViewModel } from "../state/lab.js";
import { showing } from "../ui/chart.js";
import { useLab } from "../ui/context.js";
import { Button, Field, TextBox } from "../ui/fields.js";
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

  async measure(size = this.size.value): Promise<void> {
    const { lab } = this;
    this.dispose();
    const { signal: aborted } = (this.#running = new AbortController());
    [this.size.value, this.state.value, this.refusal.value] = [size, "measuring…", ""];
    try {
      this.#experiment = lab.engine.Experiment.ofClaim(this.info.id, size);
      await runExperiment(this.#experiment, lab.host.pool, cores(), aborted);
      await yieldToBrowser();
      if (!aborted.aborted) this.state.value = "measured";
    } catch (error) {
      if (!aborted.aborted) this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    if (error instanceof WebAssembly.RuntimeError) return this.lab.fail(error);
    [this.state.value, this.finding.value] = ["not measured", undefined];
    this.refusal.value = (error as Error).message;
  }

  /** Judges the claim once it is measured, and again if its figure needs another width or theme. */
  draw(width: number, dark: boolean): void {
    const look = `${width} ${dark}`;
    const current = this.#drawnFor && (this.#drawnFor === look || !this.finding.value?.figure);
    if (this.state.value !== "measured" || current) return;
    this.#drawnFor = look;
    try {
      this.finding.value = this.#experiment?.finding(this.info.id, Math.max(width, 280), dark);
    } catch (error) {
      this.#fail(error);
    }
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
      {[...new Set(all.map(({ info }) => info.paper))].map((paper) => (
        <>
          <h2>{paper}</h2>
          <div class="claims">{all.map((claim) => claim.info.paper === paper && <Card claim={claim} />)}</div>
        </>
      ))}
    </div>
  );
}

function Card({ claim }: { claim: Claim }): JSX.Element {
  const lab = useLab();
  const { id, title, says, link, sized } = claim.info;
  const [state, finding] = [claim.state.value, claim.finding.value];
  // In the next frame, since a new figure changes the size that is being observed.
  const box = useResize<HTMLDivElement>(() => requestAnimationFrame(draw));
  const draw = (): void => void (box.current && claim.draw(box.current.clientWidth, lab.dark));
  useLayoutEffect(draw, [state, lab.dark]);
  const ruling = state === "measured" ? finding?.ruling : state;
  return (
    <article class="panel claim" data-claim={id}>
      <div class="row">
        <h3>{title}</h3>
        <span class="ruling" data-ruling={ruling}>
          {ruling}
        </span>
      </div>
      <p>{says}</p>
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
      <div ref={box} class="finding">
        {claim.refusal.value && (
          <p class="bad" role="alert">
            {claim.refusal.value}
          </p>
        )}
        {finding && (
          <>
            <p>
              <strong>Measured now: </strong>
              {finding.measured}
            </p>
            {finding.figure && <div class="figure" {...showing(finding.figure)} />}
            <Table data={finding.table} name={title} />
          </>
        )}
      </div>
      <Button class="link" onClick={() => lab.openFound(link, `${title}. ${says}`)}>
        See it in {link.includes("view=measure") ? "Measure" : "Watch"}
      </Button>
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
