// Watch: one run, or several side by side.
import type { JSX } from "preact";
import { InForce } from "../../panels/in-force.js";
import { hasHeader } from "../../panels/index.js";
import { ComparisonRemark } from "../../panels/introduction.js";
import { Chart } from "../../ui/chart.js";
import { useLab } from "../../ui/context.js";
import { classes } from "../../ui/format.js";
import { MemoryQuestion } from "../../ui/memory.js";
import { ProjectorButton } from "../../ui/projector.js";
import type { View } from "../view.js";
import { Explain } from "./explain.js";
import { useWatching } from "./hooks.js";
import { Watching } from "./model.js";
import type { Player } from "./player.js";
import { Scene } from "./scene.js";

function Watch(): JSX.Element | null {
  const lab = useLab();
  const player = useWatching().player.value;
  if (!player) return null;
  const alone = ["chart", "rules", "story", "diagram"].every((part) => !lab.shows(part));
  const isRace = player.status.peek().lanes.length > 1;
  const shape = lab.shows("network") ? (isRace ? "race" : "single") : "stacked";
  return (
    <>
      <MemoryQuestion question={player.question} />
      <div class={classes("watch", alone && "alone", shape)}>
        <Scene player={player}>{!hasHeader(lab) && <ProjectorButton />}</Scene>
        <ComparisonRemark />
        <div class="side">
          <InForce />
          {lab.shows("chart") && <LiveChart player={player} />}
          <Explain player={player} />
        </div>
      </div>
    </>
  );
}

export function LiveChart({ player }: { player: Player }): JSX.Element {
  const { dark } = useLab();
  return (
    <div class="panel live">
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
