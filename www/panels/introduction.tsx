// What is said about a figure: the sentence above it, its conventions, and why a comparison comes out as it does.
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useLab } from "../ui/context.js";
import { Button } from "../ui/fields.js";
import { Finding, Prose } from "../ui/prose.js";
import { Building } from "../views/homework/building.js";
import { viewOf } from "../views/index.js";
import { DrawerButton } from "./drawer.js";

/** One sentence: what to notice in a ready scenario, or else `children`. */
export function Lead({ children }: { children?: ComponentChildren }): JSX.Element | null {
  const lab = useLab();
  const { note } = lab;
  if (!note && !children && !lab.finder) return null;
  return (
    <div class="lead">
      <WayBack />
      {note ? (
        <p class="note">
          <Finding text={note} />
        </p>
      ) : (
        <p class="introduction">{children}</p>
      )}
      {lab.shows("settings") && lab.view === "watch" && (
        <DrawerButton title="Conventions" class="link aside" />
      )}
    </div>
  );
}

export function WayBack(): JSX.Element | null {
  const lab = useLab();
  // Write has its own way back from a failing run, and so has a question whose scenario is being set up.
  const isSettingUp = lab.finder === "homework" && lab.use(Building).place.value.editing !== undefined;
  return lab.finder && lab.finder !== lab.view && !isSettingUp ? (
    <Button class="link way-back" onClick={() => lab.goBack()}>
      Back to {viewOf(lab.finder).title}
    </Button>
  ) : null;
}

/** As a caption. It names the algorithm if no control does. */
export function Conventions(): JSX.Element {
  const lab = useLab();
  const title = lab.shows("settings") ? "" : `${lab.form.algorithm.name}. `;
  return (
    <p class="conventions">
      <Prose text={title + lab.form.conventions} />
    </p>
  );
}

export function ConventionsInFull(): JSX.Element {
  const { algorithm, conventions } = useLab().form;
  return (
    <>
      <section class="section">
        <h3>In this run</h3>
        <p class="conventions reading">
          <Prose text={conventions} />
        </p>
      </section>
      <section class="section">
        <h3>{algorithm.name} assumes</h3>
        <ul class="bullets reading">
          {algorithm.assumptions.map((assumption) => (
            <li>
              <Prose text={assumption} />
            </li>
          ))}
        </ul>
        {algorithm.citation && <p class="hint">{algorithm.citation}.</p>}
      </section>
    </>
  );
}

export function ComparisonRemark(): JSX.Element | null {
  const lab = useLab();
  const wanted = "compare" in lab.keys && lab.shows("settings");
  const remark = useMemo(
    () => (wanted ? lab.attempt(() => lab.engine.comparison(lab.keys)) : undefined),
    [wanted, lab.identity(["compare", "view", "sweep", "cases"])],
  );
  if (!remark) return null;
  const [words, changes = []] = remark.offer ?? [];
  return (
    <p class="remark callout" data-tone="warn">
      <Prose text={remark.text} />{" "}
      {words && (
        <Button class="link" onClick={() => lab.change({ ...Object.fromEntries(changes), step: undefined })}>
          {words}
        </Button>
      )}
    </p>
  );
}
