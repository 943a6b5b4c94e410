// More settings: every field that the engine says applies, in its groups.
import type { JSX } from "preact";
import { useLab } from "../ui/context.js";
import { InForce } from "./in-force.js";
import { Conventions } from "./introduction.js";
import { Setting } from "./setting.js";
import { Basics, ToolbarRoom } from "./toolbar.js";

export { Setting };

const POINTING =
  "Make these in the picture: click a link to cut it, a node to crash it, or a message to delay or lose it.";

export function MoreSettings(): JSX.Element {
  const lab = useLab();
  const fields = lab.form.fields.filter(({ key }) => key !== "labels");
  const groups = [...new Set(fields.map(({ group }) => group))];
  const canPoint = ["watch", "write"].includes(lab.view) && lab.shows("adversary") && lab.form.animated;
  return (
    <>
      {lab.use(ToolbarRoom).isShort.value && (
        <section class="section">
          <div class="form">
            <Basics />
          </div>
        </section>
      )}
      {groups.map((group) => {
        const own = fields.filter((field) => field.group === group);
        const hasFaults = own.some(({ key }) => key === "faults");
        return (
          <section key={group} class="section">
            <h3>{group}</h3>
            {hasFaults && canPoint && <p class="hint">{POINTING}</p>}
            {hasFaults && <InForce only={["faults", "schedule"]} />}
            <div class="form">
              {own.map((field) => (
                <Setting key={field.key} field={field} withHelp />
              ))}
            </div>
          </section>
        );
      })}
      {lab.view !== "measure" && (
        <section class="section">
          <h3>Conventions</h3>
          <Conventions />
        </section>
      )}
    </>
  );
}
