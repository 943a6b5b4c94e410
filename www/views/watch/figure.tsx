// A run that another view shows and plays, apart from the page's own scenario.
import { effect, untracked } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Keys } from "../../../build/bindings.js";
import { LabContext, useLab } from "../../ui/context.js";
import { Watching } from "./model.js";
import { Scene } from "./scene.js";

const PARTS = { panels: "network,story,verdict", controls: "play,timeline" };

export function Figure({ scenario }: { scenario: Keys }): JSX.Element {
  const outer = useLab();
  const lab = useMemo(() => outer.nested(), []);
  const watching = lab.use(Watching);
  useLayoutEffect(() => {
    const stop = effect(() => {
      lab.visible.value = outer.visible.value;
      void lab.dark;
      if (lab.isOpen) untracked(() => lab.attempt(() => watching.follow()));
    });
    return () => {
      stop();
      lab.dispose();
    };
  }, []);
  useLayoutEffect(
    () => void lab.open(() => lab.engine.read({ ...scenario, ...PARTS })),
    [JSON.stringify(scenario)],
  );
  const player = watching.player.value;
  return <LabContext.Provider value={lab}>{player && <Scene player={player} />}</LabContext.Provider>;
}
