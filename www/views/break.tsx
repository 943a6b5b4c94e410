// Break: the explorer tries every schedule, and gives back runs to watch.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Exploration, Progress } from "../../build/bindings.js";
import { copyScenario } from "../engine/arguments.js";
import { InForce } from "../panels/in-force.js";
import { Lead } from "../panels/introduction.js";
import { only, SEARCH_KEYS } from "../state/keys.js";
import type { Lab, ViewModel } from "../state/lab.js";
import { Task } from "../state/task.js";
import type { Scenario } from "../types.js";
import { Cards } from "../ui/cards.js";
import { useLab } from "../ui/context.js";
import { Button, Checkbox, Menu, toggled } from "../ui/fields.js";
import { grouped } from "../ui/format.js";
import { Finding, Prose, Term } from "../ui/prose.js";
import type { View } from "./view.js";
import { Figure } from "./watch/figure.js";

const MEMORY = [
  ["128", "128 MB"],
  ["256", "256 MB"],
  ["512", "512 MB"],
  ["1024", "1 GB"],
] as const;
const HEADINGS = { holds: "Holds", violated: "Violated", incomplete: "Incomplete" };

class Search implements ViewModel {
  /** A search starts by itself, so it may take no more than this until the user chooses. */
  readonly megabytes = signal("256");
  readonly task: Task<Exploration, Progress>;
  /** The scenario that the task is about. */
  #searched = "";

  constructor(private lab: Lab) {
    this.task = new Task(lab);
  }

  follow(): void {
    if (this.lab.identity(SEARCH_KEYS) === this.#searched) return;
    if (this.lab.visible.value) this.start();
    else this.#forget();
  }

  /** If the search cannot finish, the hunt tries at least so many `runs`. */
  start(runs?: number): void {
    const { lab } = this;
    this.#searched = lab.identity(SEARCH_KEYS);
    const limits = { maxBytes: String(Number(this.megabytes.value) << 20), maxStates: "1000000000" };
    const options = runs ? { ...limits, runs: String(runs) } : limits;
    const request = { kind: "explore", scenario: lab.keys, options } as const;
    void this.task.run((aborted, report) => lab.host.pool.perform(request, aborted, report));
  }

  #forget(): void {
    this.#searched = "";
    this.task.reset();
  }

  /** A search that has ended is kept. Any other starts again when the view comes back. */
  leave(): void {
    if (!["done", "stopped"].includes(this.task.state.value)) this.#forget();
  }

  dispose(): void {
    this.task.stop();
  }
}

function Break(): JSX.Element {
  const lab = useLab();
  const search = lab.use(Search);
  const lessons = useMemo(() => lab.engine.offers(true), []);
  const running = search.task.isRunning;
  const hasPicture = lab.shows("network") && lab.form.animated;
  return (
    <div class={hasPicture ? "break split" : "break page"}>
      <div class="pane">
        <Lead>
          Can this go wrong? The <Term word="adversary" /> tries every order of delivery, with any delays, and
          every coin toss.
        </Lead>
        {hasPicture && <Picture search={search} />}
      </div>
      <div class="side">
        <section class="section">
          {lab.shows("settings") && <Options search={search} />}
          <div class="row">
            {/* Two buttons, since leaving a field starts a search just before the click arrives. */}
            <Button onClick={() => search.start()}>Search again</Button>
            <Button off={!running} onClick={() => search.task.stop()}>
              Stop
            </Button>
            <Status search={search} />
          </div>
          <InForce />
          {lab.shows("settings") && <FewerNodes search={search} />}
        </section>
        <Outcome search={search} />
        {lab.shows("settings") && (
          <section class="section lessons">
            <h3>Examples that break</h3>
            <Cards offers={lessons} choose={({ link, note }) => lab.visit(link, { view: "break" }, note)} />
          </section>
        )}
      </div>
    </div>
  );
}

/** The counterexample where it goes wrong, or else the network that is searched. */
function Picture({ search }: { search: Search }): JSX.Element {
  const lab = useLab();
  const found = search.task.result.value?.counterexample;
  const own = only(lab.keys, (key) => lab.engine.shapesRun(key));
  const run = found && lab.attempt(() => lab.engine.read(copyScenario(found)));
  const positions = !run || run.topology === own.topology ? lab.keys.positions : undefined;
  return (
    <figure class="found">
      <figcaption>
        {run
          ? "The counterexample. Replay it to see how it goes wrong."
          : "The network. Play shows just one of its schedules."}
      </figcaption>
      <Figure scenario={only({ ...(run ?? own), positions, step: run && "end" }, () => true)} />
    </figure>
  );
}

/** A link may ask for more nodes than a search through terms can finish. */
function FewerNodes({ search }: { search: Search }): JSX.Element | null {
  const lab = useLab();
  const verdict = search.task.result.value?.verdict ?? "incomplete";
  if (!lab.form.hasTerms || lab.form.nodes <= 3 || verdict !== "incomplete") return null;
  return (
    <div class="row">
      <span class="hint">With terms, a search of more than three nodes may not finish.</span>
      <Button onClick={() => lab.edit("topology", "3")}>Use three nodes</Button>
    </div>
  );
}

function Options({ search }: { search: Search }): JSX.Element {
  const lab = useLab();
  const count = (title: string, key: string, usual = "0", least = 0): JSX.Element => {
    const value = lab.keys[key] ?? usual;
    const options = [...new Set([...["0", "1", "2", "3", "4", "5", "6"].slice(least), value])];
    return (
      <Menu
        title={title}
        options={options}
        value={value}
        choose={(n) => lab.edit(key, n === usual ? "" : n)}
      />
    );
  };
  const varied = lab.list("vary");
  const vary = (title: string, what: string): JSX.Element => (
    <Checkbox
      title={title}
      checked={varied.includes(what)}
      toggle={(on) => lab.edit("vary", toggled(varied, what, on).join())}
    />
  );
  return (
    <div class="adversary">
      {count("Links that may fail", "failures")}
      {count("Nodes that may crash", "crashes")}
      {count("Restarts", "restarts")}
      {lab.form.hasTerms && count("Highest term", "terms", "2", 1)}
      <Menu
        title="Memory limit"
        options={MEMORY}
        value={search.megabytes.value}
        choose={(megabytes) => (search.megabytes.value = megabytes)}
      />
      <div class="wide">
        {vary("Every set of starters", "starters")}
        {vary("Every arrangement of labels", "labels")}
        <Checkbox
          title="Skip equivalent orders"
          checked={lab.keys.reduce !== "false"}
          toggle={(on) => lab.edit("reduce", on ? "" : "false")}
        />
      </div>
    </div>
  );
}

function Status({ search }: { search: Search }): JSX.Element {
  const { task } = search;
  const found = task.result.value;
  const now = task.state.value === "failed" ? undefined : task.progress.value;
  let text = task.isRunning ? "Searching…" : "";
  if (found) text = `${grouped(found.states)} states`;
  else if (now) {
    const arrangements =
      now.instances > 1 ? `, ${grouped(now.instancesDone)} of ${grouped(now.instances)} arrangements` : "";
    text = `${grouped(now.states)} states${arrangements}, ${Math.ceil(now.bytes / (1 << 20))} MB`;
  }
  const runs = (found ?? now)?.runs;
  if (runs) text += `, ${grouped(runs)} random ${runs === 1 ? "run" : "runs"}`;
  return <span class="status">{text}</span>;
}

function Outcome({ search }: { search: Search }): JSX.Element {
  const lab = useLab();
  const state = search.task.state.value;
  const found = search.task.result.value;
  const verdict = state === "stopped" ? "incomplete" : found?.verdict;
  const needsRestart = verdict === "holds" && found?.needsRestart;
  const opener = (title: string, run: Scenario | undefined, note: string): JSX.Element | undefined =>
    run && (
      <Button
        class={found?.counterexample && "primary"}
        onClick={() => lab.openFound(copyScenario(run), note)}
      >
        {title}
      </Button>
    );
  const [more, moreTitle] = MEMORY.find(([size]) => Number(size) > Number(search.megabytes.value)) ?? [];
  const searchWith = (megabytes: string): void => {
    search.megabytes.value = megabytes;
    search.start();
  };
  return (
    <div class="outcome section" role="status" data-verdict={needsRestart ? "incomplete" : verdict}>
      {verdict && <h2>{needsRestart ? "Holds without restarts" : HEADINGS[verdict]}</h2>}
      {state === "stopped" && <p>Stopped before every schedule was tried, so nothing is proved.</p>}
      {found && (
        <>
          <p>
            <Finding text={found.summary} />
          </p>
          <p class="hint">
            <Prose text={found.coverage} />
          </p>
          <div class="row">
            {found.needsRestart && verdict !== "violated" && (
              <Button class="primary" onClick={() => lab.edit("restarts", "1")}>
                Allow one restart
              </Button>
            )}
            {opener("Watch the counterexample", found.counterexample, found.summary)}
            {opener(
              `Watch the fewest: ${grouped(found.minMessages ?? 0)} messages`,
              found.fewest,
              "The schedule with the fewest messages.",
            )}
            {opener(
              `Watch the most: ${grouped(found.maxMessages ?? 0)} messages`,
              found.most,
              "The schedule with the most messages.",
            )}
            {verdict === "incomplete" && more && (
              <Button onClick={() => searchWith(more)}>Search with {moreTitle}</Button>
            )}
            {verdict === "incomplete" && found.runs > 0 && (
              <Button onClick={() => search.start(10 * found.runs)}>Try ten times as many runs</Button>
            )}
          </div>
        </>
      )}
    </div>
  );
}

export const BREAK: View = {
  id: "break",
  title: "Break",
  Component: Break,
  Model: Search,
  hasSettings: true,
  hasConventions: false,
};
