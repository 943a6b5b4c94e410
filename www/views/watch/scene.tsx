// The networks, a line on what has just happened, and the Play bar.
import type { ComponentChildren, JSX } from "preact";
import type { Report } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { classes } from "../../ui/format.js";
import { isField } from "../../ui/keyboard.js";
import { Projector } from "../../ui/projector.js";
import { Finding, Term } from "../../ui/prose.js";
import { useWatching } from "./hooks.js";
import type { Player } from "./player.js";
import { STEP_KEYS } from "./remote.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";

const HINT = "Press Play. Click a node to look inside it, or a link to cut it.";
/** A second cut may be one more than the algorithm promises to survive, so none is invited. */
const HINT_AFTER_CUT = "Press Play. Click a node to look inside it, or a cut link to mend it.";

/** `children` go at the end of the Play bar. */
export function Scene({ player, children }: { player: Player; children?: ComponentChildren }): JSX.Element {
  const lab = useLab();
  const watching = useWatching();
  const onKeyDown = (event: KeyboardEvent): void => {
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
    <div class="panel scene" tabIndex={-1} onKeyDown={onKeyDown}>
      {lab.shows("network") && <Stage player={player} />}
      <div class="foot">
        {(lab.shows("verdict") || lab.shows("story")) && <Narration player={player} />}
        <Transport player={player}>{children}</Transport>
      </div>
    </div>
  );
}

function Verdict({ report, name }: { report: Report; name: string | undefined }): JSX.Element {
  const { ok, safety, liveness, problems } = report;
  const outcome = ok ? "good" : problems[0]?.kind === "undecided" ? "undecided" : "bad";
  const { headline } = report;
  const detail = report.verdict.slice(headline.length);
  const property = (title: string, state: string): JSX.Element => (
    <span class={state}>
      <Term word={title} />: {state}
    </span>
  );
  return (
    <div class="judged">
      <p class={`verdict ${outcome}`}>
        {name && `${name}: `}
        <Finding text={headline} />
        {detail && <small>{detail}</small>}
      </p>
      <div class="properties">
        {property("Safety", safety)} {property("Liveness", liveness)}
      </div>
    </div>
  );
}

/** The verdicts of the runs that have ended, or else the latest event. */
function Narration({ player }: { player: Player }): JSX.Element {
  const lab = useLab();
  const { lanes, story, tally, hasCuts } = player.status.value;
  const verdicts = lanes.flatMap(({ name, atEnd }, lane) => {
    const report = atEnd && lab.shows("verdict") && player.report(lane);
    return report ? [<Verdict key={lane} report={report} name={lanes.length > 1 ? name : undefined} />] : [];
  });
  const sentence = lab.shows("story") && story.at(-1)?.text;
  const printed = story.at(-1)?.printed.at(-1);
  const hint =
    lab.shows("story") && lanes[0]?.animated && lab.shows("adversary") && (hasCuts ? HINT_AFTER_CUT : HINT);
  const context = [lanes.length > 1 && lanes[0]?.name, tally && `${tally}. The last:`].filter(Boolean);
  // A screen reader could not keep up with a run that is playing.
  return (
    <div
      class={classes("line", verdicts.length > 0 && lanes.length > 1 && "several")}
      role="status"
      aria-live={player.playing.value ? "off" : "polite"}
    >
      {verdicts}
      {verdicts.length === 0 && sentence && <p class="hint">{context.join(", ")}</p>}
      {verdicts.length === 0 && <p>{sentence || hint}</p>}
      {verdicts.length === 0 && sentence && printed && <samp>{printed}</samp>}
    </div>
  );
}
