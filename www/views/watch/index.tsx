// Watch: one run, or several side by side.
import type { JSX } from "preact";
import { InForce } from "../../panels/in-force.js";
import { hasHeader } from "../../panels/index.js";
import { ComparisonRemark, Lead } from "../../panels/introduction.js";
import { Chart } from "../../ui/chart.js";
import { useLab } from "../../ui/context.js";
import { classes } from "../../ui/format.js";
import { MemoryQuestion } from "../../ui/memory.js";
import { ProjectorButton } from "../../ui/projector.js";
import { Prose } from "../../ui/prose.js";
import type { View } from "../view.js";
import { Explain } from "./explain.js";
import { useWatching } from "./hooks.js";
import { Inspector } from "./inspector.js";
import { Watching } from "./model.js";
import type { Player } from "./player.js";
import { Scene } from "./scene.js";

function Watch(): JSX.Element | null {
  const lab = useLab();
  const player = useWatching().player.value;
  if (!player) return null;
  const alone = ["chart", "rules", "story", "diagram", "settings"].every((part) => !lab.shows(part));
  const isRace = player.status.peek().lanes.length > 1;
  const shape = lab.shows("network") ? (isRace ? "race" : "single") : "stacked";
  const hasChart = lab.shows("chart");
  return (
    <>
      <MemoryQuestion question={player.question} />
      <div class={classes("watch", alone ? "alone" : shape !== "stacked" && "split", shape)}>
        <div class="pane">
          {/* A course page introduces its own figures. */}
          <Lead>{lab.shows("settings") && <Prose text={lab.form.problem} />}</Lead>
          <Scene player={player} inspects={alone}>
            {!hasHeader(lab) && <ProjectorButton />}
          </Scene>
        </div>
        <div class="side">
          {hasChart && <Upper player={player} />}
          <Explain player={player} />
          {isRace && <Outcome player={player} />}
          {!hasChart && <InForce />}
          {!hasChart && !alone && <Inspector player={player} />}
        </div>
      </div>
    </>
  );
}

/** Its height is fixed, so the tabs under it stay where they are. The inspector takes the chart's place. */
function Upper({ player }: { player: Player }): JSX.Element {
  return (
    <div class="upper">
      <Inspector player={player} />
      <LiveChart player={player} />
      <InForce />
    </div>
  );
}

/** Why a race came out as it did. Until its end, that would give the result away. */
function Outcome({ player }: { player: Player }): JSX.Element | null {
  return player.slowStatus.value.atEnd ? <ComparisonRemark /> : null;
}

export function LiveChart({ player }: { player: Player }): JSX.Element {
  const { dark } = useLab();
  return (
    <div class="live">
      <Chart
        figure={(width, height) => player.watch.figure(width, height, dark)}
        data={() => player.watch.chartData()}
        inputs={[player.slowStatus.value, dark]}
      />
    </div>
  );
}

export const WATCH: View = {
  id: "watch",
  title: "Watch",
  Component: Watch,
  Model: Watching,
  hasSettings: true,
  hasConventions: true,
};
