// Build: the sheet's questions, each with its wording, its options, and what the engine makes of it.
import type { JSX } from "preact";
import { Fragment } from "preact";
import { useEffect, useId, useMemo, useRef, useState } from "preact/hooks";
import type { Keys } from "../../../build/bindings.js";
import { KindOptions } from "../../panels/answers/options.js";
import { Requirements } from "../../panels/exercise.js";
import { among, listsLabels, only } from "../../state/keys.js";
import type { Lab } from "../../state/lab.js";
import { unlessRefused } from "../../state/state.js";
import { useLab } from "../../ui/context.js";
import { WithCode } from "../../ui/editor/index.js";
import { Button, Checkbox, Field, Menu } from "../../ui/fields.js";
import { IconButton } from "../../ui/icon.js";
import { Prose } from "../../ui/prose.js";
import { Building, type Draft, type Item, NEW } from "./building.js";
import { Sources } from "./sources.js";
import { Vetting } from "./vetting.js";

/** A question on a sheet has no more. */
const MOST_NODES = 256;
const TONES = { ready: "good", refused: "bad", checking: undefined };

function describe(lab: Lab, keys: Keys): JSX.Element | undefined {
  const form = unlessRefused(() => lab.engine.form(keys));
  const network = form?.network ?? "";
  const name = keys.exercise === "program" ? "The student's program" : form?.algorithm.name;
  return (
    form && (
      <>
        <strong>
          {name} on {network.startsWith("graph") ? `a graph of ${form.nodes} nodes` : network}.
        </strong>{" "}
        {keys.exercise !== "program" && <Prose text={form.conventions} />}
      </>
    )
  );
}

/** From the smallest label to the largest. */
function nodeNames(lab: Lab, keys: Keys): string[] {
  const count =
    unlessRefused(
      () => lab.engine.form(among(keys, ["algorithm", "topology", "labels", "exercise"])).nodes,
    ) ?? 0;
  const ranks = Array.from({ length: Math.min(count, MOST_NODES) }, (_, at) => at + 1);
  const labels = listsLabels(keys) ? (keys.labels ?? "").split(",").map(Number) : ranks;
  return labels.toSorted((a, b) => a - b).map((label) => `P${label}`);
}

export function Builder({ draft }: { draft: Draft }): JSX.Element {
  const building = useLab().use(Building);
  const { removal } = building;
  const removed = (at: number): JSX.Element | false =>
    removal?.at === at &&
    removal.draft.id === draft.id && (
      <p class="alert" role="status">
        Question {at + 1} has been removed. <Button onClick={() => building.putBack()}>Put it back</Button>
      </p>
    );
  return (
    <>
      <div class="row fields">
        <Field title="Title" name="title">
          {(id) => (
            <input
              id={id}
              type="text"
              value={draft.title}
              onInput={({ currentTarget }) => building.retitle(currentTarget.value)}
            />
          )}
        </Field>
        <Button class="quiet" onClick={() => building.delete()}>
          Delete the sheet
        </Button>
      </div>
      {draft.items.map((item, at) => (
        <Fragment key={`${draft.id} ${item.id}`}>
          {removed(at)}
          <Entry item={item} at={at} isLast={at + 1 === draft.items.length} />
        </Fragment>
      ))}
      {removed(draft.items.length)}
      <NewQuestion />
    </>
  );
}

/** Asks before a change that harms students is made to this question. */
function Warning({ about }: { about: number }): JSX.Element | null {
  const building = useLab().use(Building);
  const warning = building.warning?.item === about ? building.warning : undefined;
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector<HTMLElement>(".primary")?.focus(), [warning]);
  if (!warning) return null;
  return (
    <div ref={box} class="alert asking" role="alert">
      <span>{warning.text}</span>
      <Button onClick={() => building.answerWarning(true)}>{warning.consent}</Button>
      <Button class="primary" onClick={() => building.answerWarning(false)}>
        Cancel
      </Button>
    </div>
  );
}

function KindMenu({ value, choose }: { value: string; choose(kind: string): unknown }): JSX.Element {
  const { kinds } = useLab().use(Building);
  return (
    <Menu
      title="Kind"
      options={kinds.map(({ id, title }) => [id, title] as const)}
      value={value}
      choose={choose}
    />
  );
}

function Entry({ item, at, isLast }: { item: Item; at: number; isLast: boolean }): JSX.Element {
  const lab = useLab();
  const heading = useId();
  const building = lab.use(Building);
  const { id, keys } = item;
  const finding = lab.use(Vetting).of(item);
  const [refused, setRefused] = useState<{ text: string; keys: Keys }>();
  const ask = (changes: Parameters<Building["ask"]>[1]): boolean => {
    try {
      building.ask(id, changes);
      return true;
    } catch (error) {
      setRefused({ text: (error as Error).message, keys });
      return false;
    }
  };
  const unworded = only(keys, (key) => key !== "prompt" && key !== "points" && keys[key]?.trim() !== "");
  const [question, about] = useMemo(
    () => [
      unlessRefused(() => lab.engine.question(unworded)),
      describe(lab, unworded) ?? describe(lab, building.sourceOf(item)),
    ],
    [JSON.stringify(unworded)],
  );
  const nodes = useMemo(() => nodeNames(lab, keys), [keys.topology, keys.labels, keys.algorithm]);
  const hasOwnLabels = !["program", "formula"].includes(keys.exercise ?? "");
  const hasOwnNodes = hasOwnLabels && !listsLabels(keys);
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (building.returnTo !== id) return;
    building.returnTo = undefined;
    panel.current?.scrollIntoView({ block: "center" });
  }, []);
  const state = finding?.refusal ? "refused" : finding ? "ready" : "checking";
  return (
    <div ref={panel} class="panel entry" role="group" aria-labelledby={heading} data-state={state}>
      <div class="row">
        <h3 id={heading}>Question {at + 1}</h3>
        <div class="row end">
          <IconButton
            icon="back"
            class="upright"
            name="Move up"
            off={at === 0}
            onClick={() => building.move(id, -1)}
          />
          <IconButton
            icon="forward"
            class="upright"
            name="Move down"
            off={isLast}
            onClick={() => building.move(id, 1)}
          />
          <Button class="quiet" onClick={() => building.remove(at)}>
            Remove
          </Button>
        </div>
      </div>
      <Warning about={id} />
      <p>
        {about}{" "}
        <Button class="link" onClick={() => building.setUp(item)}>
          Change the scenario
        </Button>
      </p>
      <div class="row fields">
        <KindMenu value={keys.exercise ?? ""} choose={(kind) => ask({ kind })} />
        <Field title="Points" name="points">
          {(box) => (
            <input
              id={box}
              type="text"
              inputMode="numeric"
              placeholder="1"
              value={keys.points ?? ""}
              onInput={({ currentTarget }) => building.set(id, "points", currentTarget.value)}
            />
          )}
        </Field>
        {hasOwnLabels && listsLabels(building.sourceOf(item)) && (
          <Checkbox
            title="Each student gets their own labels"
            checked={!listsLabels(keys)}
            toggle={(ownLabels) => ask({ ownLabels })}
          />
        )}
      </div>
      <Field
        title="Prompt"
        help={
          hasOwnNodes
            ? `To name a student's own node, write {P1} for their smallest label, up to {${nodes.at(-1)}} for their largest.`
            : undefined
        }
      >
        {(box) => (
          <textarea
            id={box}
            rows={2}
            class="prose"
            placeholder={question?.prompt}
            value={keys.prompt ?? ""}
            onInput={({ currentTarget }) => building.set(id, "prompt", currentTarget.value)}
          />
        )}
      </Field>
      <KindOptions
        kind={building.kinds.find((kind) => kind.id === keys.exercise)}
        values={keys}
        nodes={nodes}
        set={(key, value) => building.set(id, key, value)}
      />
      {keys.exercise === "program" && <Sources item={item} finding={finding} start={question?.start} />}
      {question && question.rules.length > 0 && (
        <details>
          <summary>What students are told</summary>
          <Requirements question={question} />
        </details>
      )}
      <div role="status" class="finding callout" data-tone={TONES[state]}>
        {refused?.keys === keys && <p class="bad">That change was not made. {refused.text}</p>}
        {!finding && <p class="hint">Checking…</p>}
        {finding?.refusal && (
          <p class="bad">
            <strong>Refused.</strong> <WithCode text={finding.refusal} />
          </p>
        )}
        {state === "ready" && (
          <p>
            <strong class="good">Ready.</strong> {finding?.example}
          </p>
        )}
        {state === "ready" && finding?.caveat && <p class="caveat">{finding.caveat}</p>}
      </div>
    </div>
  );
}

function NewQuestion(): JSX.Element {
  const lab = useLab();
  const building = lab.use(Building);
  const [refusal, setRefusal] = useState("");
  const said = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (refusal) said.current?.scrollIntoView({ block: "nearest" });
  }, [refusal]);
  const add = (kind: string): void => {
    try {
      setRefusal("");
      building.add(kind);
    } catch (error) {
      setRefusal((error as Error).message);
    }
  };
  return (
    <div class="panel entry new" role="group" aria-label="Add a question">
      <h3>Add a question</h3>
      <p>
        It will be about the playground's scenario: {useMemo(() => describe(lab, lab.keys), [lab.keys])}{" "}
        <Button class="link" onClick={() => building.setUp()}>
          Set up another
        </Button>
      </p>
      <div class="cards">
        {building.kinds.map(({ id, title, help }) => (
          <Button class="card" onClick={() => add(id)}>
            <strong>{title}</strong>
            <span>{help}</span>
          </Button>
        ))}
      </div>
      <Warning about={NEW} />
      <p ref={said} role="alert" class="bad">
        {refusal}
      </p>
    </div>
  );
}

/** Above the playground, while a question's scenario is being set up there. */
export function SettingUp(): JSX.Element | null {
  const lab = useLab();
  const building = lab.use(Building);
  const { draft } = building;
  const { editing } = building.place.value;
  const [kind, setKind] = useState(building.kinds[0]?.id ?? "");
  if (editing === undefined || !draft) return null;
  const at = draft.items.findIndex(({ id }) => id === editing);
  const own = draft.items[at]?.keys.exercise;
  return (
    <div class="alert setting-up">
      <span>
        Set up the scenario for question {own ? at + 1 : draft.items.length + 1} of{" "}
        <strong>{draft.title}</strong>.
      </span>
      <div class="row fields end">
        {!own && <KindMenu value={kind} choose={setKind} />}
        <Button class="primary" onClick={() => building.finishSetUp(own ?? kind)}>
          {own ? "Use this scenario" : "Add the question"}
        </Button>
        <Button onClick={() => building.finishSetUp()}>Cancel</Button>
      </div>
    </div>
  );
}
