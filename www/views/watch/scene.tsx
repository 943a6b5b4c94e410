// The networks, a line on what has just happened, and the Play bar.
import type { ComponentChildren, JSX } from "preact";
import type { Report } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { Button } from "../../ui/fields.js";
import { classes } from "../../ui/format.js";
import { isField } from "../../ui/keyboard.js";
import { Projector } from "../../ui/projector.js";
import { Finding, Term } from "../../ui/prose.js";
import { Announcer } from "./announcer.js";
import { useWatching } from "./hooks.js";
import { Inspector } from "./inspector.js";
import type { Watching } from "./model.js";
import type { Player } from "./player.js";
import { STEP_KEYS } from "./remote.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";

interface SceneProps {
  player: Player;
  /** False if its owner shows the inspector. Otherwise that follows the scene. */
  inspects?: boolean;
  /** Stands just above the Play bar. */
  over?: ComponentChildren;
  /** These go at the end of the Play bar. */
  children?: ComponentChildren;
}

export function Scene({ player, inspects = true, over, children }: SceneProps): JSX.Element {
  const lab = useLab();
  const watching = useWatching();
  const onKeyDown = (event: KeyboardEvent): void => {
    watching.closeOnEscape(event);
    // Outside projector mode, the Page keys scroll the page or turn a host's slides.
    const isForScene = !event.key.startsWith("Page") || lab.root.use(Projector).isOn;
    const forward = isForScene ? STEP_KEYS[event.key] : undefined;
    // With Alt or Command, the arrows are the browser's Back and Forward.
    if (forward === undefined || event.altKey || event.metaKey || isField(event.target)) return;
    if (!lab.shows("play")) return;
    event.preventDefault();
    watching.step(forward);
  };
  // It takes the focus after a click on the drawing, or on a button in Safari, which does not focus buttons.
  return (
    <>
      <div class="scene" tabIndex={-1} onKeyDown={onKeyDown}>
        {lab.shows("network") && <Stage player={player} />}
        <div class="foot">
          {(lab.shows("verdict") || lab.shows("story")) && <Narration player={player} />}
          {over}
          <Transport player={player}>{children}</Transport>
          {lab.shows("play") && <Announcer player={player} />}
        </div>
      </div>
      {inspects && <Inspector player={player} />}
    </>
  );
}

function Verdict({ report, name }: { report: Report; name: string | undefined }): JSX.Element {
  const { isJudged } = useLab().form;
  const { ok, safety, liveness, problems, verdict } = report;
  const [first] = problems;
  const failure = first?.kind === "undecided" ? "undecided" : "bad";
  const success = isJudged && "good";
  // Of a failure, only what went wrong is large, and not why.
  const headline = first && verdict.startsWith(first.text) ? first.text : report.headline;
  const detail = verdict.slice(headline.length).trim();
  const property = (title: string, state: string): JSX.Element => (
    <span class={state}>
      <Term word={title} />: {state}
    </span>
  );
  return (
    <div class="judged">
      <p class={classes("verdict", ok ? success : failure)}>
        {name && `${name}: `}
        <Finding text={headline} />
        {detail && " "}
        {detail && (
          <small>
            <Finding text={detail} />
          </small>
        )}
      </p>{" "}
      {(isJudged || !ok) && (
        <div class="properties">
          {property("Safety", safety)} {property("Liveness", liveness)}
        </div>
      )}
    </div>
  );
}

function hintOf(watching: Watching, hasCuts: boolean): string {
  if (!watching.cuts) return "Press Play. Click a node or a message to look inside it.";
  // A second cut may be one more than the algorithm promises to survive, so none is invited.
  return `Press Play. Click a node to look inside it, or ${hasCuts ? "a cut link to mend" : "a link to cut"} it.`;
}

/** The verdicts of the runs that have ended, or else the latest event. The announcer speaks for it. */
function Narration({ player }: { player: Player }): JSX.Element {
  const lab = useLab();
  const watching = useWatching();
  const { lanes, story, tally, hasCuts } = player.status.value;
  const verdicts = lanes.flatMap(({ name, atEnd }, lane) => {
    const report = atEnd && lab.shows("verdict") && player.report(lane);
    return report ? [<Verdict key={lane} report={report} name={lanes.length > 1 ? name : undefined} />] : [];
  });
  const latest = story.at(-1);
  // Of a whole tick, a win or a stepping down is what matters most.
  const turning = tally ? story.findLast(({ tick, turn }) => turn && tick === latest?.tick) : undefined;
  const told = lab.shows("story") ? (turning ?? latest) : undefined;
  const printed = told?.printed.at(-1);
  const invites = lab.shows("story") && lanes[0]?.animated && lab.shows("adversary");
  const context = [lanes.length > 1 && lanes[0]?.name, tally].filter(Boolean);
  return (
    <div
      class={classes("line", verdicts.length > 0 && lanes.length > 1 && "several")}
      role="status"
      aria-live="off"
    >
      {verdicts}
      {verdicts.length === 0 && told && (
        <>
          <p class="told">
            {told.text} {told.turn && <strong>{told.turn}</strong>}
          </p>
          {printed ? <samp>{printed}</samp> : <p class="hint">{context.join(", ")}</p>}
        </>
      )}
      {verdicts.length === 0 && !told && <p class="invitation">{invites && hintOf(watching, hasCuts)}</p>}
      {verdicts.length === 0 && !told && lab.view === "watch" && lab.shows("views") && !lab.finder && (
        <Button class="link newcomer" onClick={() => lab.change({ view: "learn", lesson: "1" })}>
          New to this? Start with lesson 1
        </Button>
      )}
    </div>
  );
}
