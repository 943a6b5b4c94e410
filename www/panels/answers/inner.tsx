// A question's network, in a playground of its own.
import { effect, untracked } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Host, Lab } from "../../state/lab.js";
import { useLab } from "../../ui/context.js";
import { MemoryQuestion } from "../../ui/memory.js";
import { Prose } from "../../ui/prose.js";
import { Explain } from "../../views/watch/explain.js";
import { useWatching } from "../../views/watch/hooks.js";
import { Watching } from "../../views/watch/model.js";
import { Scene } from "../../views/watch/scene.js";
import { Given } from "./given.js";

const MOST_LISTED = 64;

/** It tells the host page nothing, and has no address. */
export function useInnerLab(emit?: Host["emit"]): Lab {
  const outer = useLab();
  const lab = useMemo(() => outer.nested(emit), []);
  useLayoutEffect(() => {
    const stop = effect(() => {
      lab.visible.value = outer.visible.value;
      void outer.dark;
      if (lab.isOpen) untracked(() => lab.attempt(() => (lab.shown = lab.use(Watching)).follow()));
    });
    return () => {
      stop();
      lab.dispose();
    };
  }, []);
  return lab;
}

/** `changeable` has the keys that the student sets, and that have their own controls. */
export function Network({ changeable }: { changeable?: string[] }): JSX.Element | null {
  const lab = useLab();
  const player = useWatching().player.value;
  if (!player) return null;
  const isAnonymous = lab.list("without").includes("label");
  const isListed = !isAnonymous && /\d/.test(lab.keys.labels ?? "") && lab.form.nodes <= MOST_LISTED;
  const isRing = lab.form.network.startsWith("ring");
  return (
    <div class="network">
      <MemoryQuestion question={player.question} />
      <Scene player={player} />
      {isListed && (
        <p class="labels">
          {isRing ? "The labels, clockwise" : "The labels, by place"}:{" "}
          {lab.keys.labels?.replaceAll(",", ", ")}
        </p>
      )}
      <Given except={changeable} />
      <p class="conventions">
        {lab.view === "write" ? "With your program as it is now:" : `${lab.form.algorithm.name}.`}{" "}
        <Prose text={lab.form.conventions} />
      </p>
    </div>
  );
}

export function Explanation(): JSX.Element | null {
  const player = useWatching().player.value;
  return player ? <Explain player={player} /> : null;
}

/** What the playground has refused, or has to say. */
export function Said(): JSX.Element {
  const message = useLab().message.value;
  return (
    <p role="alert" class={message?.kind === "error" ? "bad" : "hint"}>
      {message?.text}
    </p>
  );
}
