// Papers: a card for each claim, checked while the reader looks.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Chart, showing } from "../../ui/chart.js";
import { useLab } from "../../ui/context.js";
import { Button, Field, TextBox } from "../../ui/fields.js";
import { grouped } from "../../ui/format.js";
import { Prose } from "../../ui/prose.js";
import { useResize } from "../../ui/resize.js";
import { Table } from "../../ui/table.js";
import type { View } from "../view.js";
import { type Claim, Claims } from "./model.js";

function Papers(): JSX.Element {
  const { all } = useLab().use(Claims);
  return (
    <div class="papers page">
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
    <div class="rulings">
      <p>
        Each card runs its own elections now. The line is what is claimed, and the marks are what was
        measured. Each card gets the first of these rulings that fits:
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

function Searches({ claim }: { claim: Claim }): JSX.Element {
  const states = claim.searching.progress.value ?? 0;
  const done = claim.searched.value.length;
  const all = claim.info.searches.length;
  const running = claim.searching.isRunning;
  const ready = !running && done < all;
  return (
    <div class="row">
      <Button class={ready ? "primary" : undefined} off={!ready} onClick={() => claim.search()}>
        Run the searches
      </Button>
      <Button off={!running} onClick={() => claim.searching.stop()}>
        Stop
      </Button>
      <span class="status">{running && `Search ${done + 1} of ${all}: ${grouped(states)} states`}</span>
    </div>
  );
}

function Card({ claim }: { claim: Claim }): JSX.Element {
  const lab = useLab();
  const { id, title, says, links, sized } = claim.info;
  const state = claim.state;
  const finding = claim.finding.value;
  // In the next frame, since a new figure changes the size that is being observed.
  const box = useResize<HTMLDivElement>(() => requestAnimationFrame(draw));
  const draw = (): void => void (box.current && claim.draw(box.current.clientWidth, lab.dark));
  useLayoutEffect(draw, [state, lab.dark, claim.searched.value]);
  const { ruling } = claim;
  return (
    <article class="claim" data-claim={id}>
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
            open={(spot) => claim.watch(spot)}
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
        {claim.info.searches.length > 0 && <Searches claim={claim} />}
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
        {claim.refusal && (
          <p class="bad" role="alert">
            {claim.refusal}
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
