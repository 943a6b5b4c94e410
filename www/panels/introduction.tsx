// What is going on, for somebody who has just arrived; and why a comparison comes out as it does.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useLab } from "../ui/context.js";
import { Button } from "../ui/fields.js";
import { Prose } from "../ui/prose.js";

export function Introduction(): JSX.Element | null {
  const lab = useLab();
  if (!lab.isIntroduced) return null;
  return (
    <p class="introduction">
      <span dangerouslySetInnerHTML={{ __html: lab.form.introduction }} />{" "}
      {lab.shows("views") && lab.finder !== "learn" && (
        <Button class="link" onClick={() => lab.change({ view: "learn", lesson: "1" })}>
          New to this? Start with lesson 1
        </Button>
      )}
    </p>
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
    <p class="remark">
      <Prose text={remark.text} />{" "}
      {words && (
        <Button class="link" onClick={() => lab.change({ ...Object.fromEntries(changes), step: undefined })}>
          {words}
        </Button>
      )}
    </p>
  );
}
