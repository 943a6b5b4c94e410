// Your work: what the user has made in this browser, with the versions that something has replaced.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Lab } from "../state/lab.js";
import { reopened } from "../state/reopening.js";
import { documentsOf, MOST_VERSIONS, type Version } from "../state/work.js";
import { useLab } from "../ui/context.js";
import { Button } from "../ui/fields.js";
import { className, counted, when } from "../ui/format.js";
import { Building } from "../views/homework/building.js";
import { OpenAndSave } from "./share.js";

/** More cards than this are folded away, so that the drawer stays short. */
const FIRST_CARDS = 8;
/** Milliseconds in which a slow reader can read one line. */
const PUT_AWAY_SHOWN = 5000;

interface Card {
  id: string;
  kind: string;
  title: string;
  detail: string;
  time?: number;
  isOpen?: boolean;
  open(): void;
  remove?(): void;
}

function words({ kind, text, keys }: Version): Pick<Card, "kind" | "title" | "detail"> {
  const count = (list = ""): number => list.split(",").filter(Boolean).length;
  switch (kind) {
    case "program": {
      const lines = counted(text.trim().split("\n").length, "line");
      return { kind: "Program", title: className(text) ?? "No name", detail: lines };
    }
    case "network": {
      const { topology = "", labels = "", positions } = keys;
      const links = topology.split(",").filter((item) => /\d-\d/.test(item));
      const nodes = count(positions) / 2 || count(labels);
      const size = [nodes > 1 && counted(nodes, "node"), links.length > 0 && counted(links.length, "link")];
      const title = size.filter(Boolean).join(", ") || "One node";
      return { kind: "Network", title, detail: labels.slice(0, 200).replaceAll(",", ", ") || topology };
    }
    case "labels":
      return {
        kind: "Labels",
        title: counted(count(text), "label"),
        detail: text.slice(0, 200).replaceAll(",", ", "),
      };
    case "prompt":
      return { kind: "Prompt", title: text, detail: "" };
    case "sheet":
      return { kind: "Earlier sheet", title: keys.title ?? "No title", detail: keys.change ?? "" };
  }
}

function cardsOf(lab: Lab): Card[] {
  const { engine, work } = lab;
  const building = lab.use(Building);
  const inBuild = (action: () => void): void =>
    lab.history.together(() => {
      lab.show("homework");
      lab.attempt(action);
    });
  const inUse = documentsOf(engine, lab.state);
  const versions = (work?.versions.value ?? []).map((version) => ({
    ...words(version),
    id: version.id,
    time: version.time,
    isOpen: inUse.some(({ kind, text }) => kind === version.kind && text === version.text),
    open(): void {
      if (version.kind === "sheet") inBuild(() => building.restore(version.text));
      else lab.act((state) => reopened(engine, state, version, lab.shows("views")));
    },
    remove: () => work?.discard(version, lab.history),
  }));
  const sheets = building.drafts.value.map(({ id, title, items, edited }) => ({
    id: String(id),
    kind: "Sheet",
    title: title.trim() || "No title",
    detail: counted(items.length, "question"),
    time: edited,
    open: () => inBuild(() => building.go({ draft: id })),
  }));
  const all: Card[] = [...versions, ...sheets];
  const reachable = lab.shows("views")
    ? all
    : versions.filter((_, at) => work?.versions.value[at]?.kind !== "sheet");
  return reachable.toSorted((a, b) => (b.time ?? 0) - (a.time ?? 0));
}

export function YourWork({ close }: { close(): void }): JSX.Element {
  const lab = useLab();
  const [showsAll, setShowsAll] = useState(false);
  useLayoutEffect(() => {
    lab.work?.reload();
    lab.putAway.value = "";
  }, []);
  const cards = cardsOf(lab);
  const choose = (card: Card): void => {
    close();
    card.open();
  };
  return (
    <section class="section your-work">
      <OpenAndSave close={close} />
      <p class="hint">
        {cards.length === 0 ? "Nothing yet. " : ""}
        Programs, networks, labels and sheets are saved here as you make them, in this browser only. So is the
        old version, when something replaces one: up to {MOST_VERSIONS} of each kind.
      </p>
      {lab.work?.isUnkept.value && (
        <p class="caveat">This browser could not store all of it. Save what you need as a file.</p>
      )}
      <ul class="cards">
        {(showsAll ? cards : cards.slice(0, FIRST_CARDS)).map((card) => (
          <li key={card.id}>
            <Button class="card" onClick={() => choose(card)}>
              <small>
                {card.kind}
                {card.isOpen ? " · open now" : card.time && ` · ${when(card.time)}`}
              </small>
              <strong>{card.title}</strong>
              <span>{card.detail}</span>
            </Button>
            {card.remove && !card.isOpen && (
              <Button
                class="dismiss"
                aria-label={`Remove ${card.title}`}
                title="Remove"
                onClick={card.remove}
              />
            )}
          </li>
        ))}
      </ul>
      <div class="row">
        {!showsAll && cards.length > FIRST_CARDS && (
          <Button onClick={() => setShowsAll(true)}>Show all {cards.length}</Button>
        )}
        <Clear />
      </div>
    </section>
  );
}

/** Says for a moment that something has been put away. */
export function PutAway(): JSX.Element {
  const { putAway } = useLab();
  const text = putAway.value;
  useEffect(() => {
    const timer = setTimeout(() => (putAway.value = ""), PUT_AWAY_SHOWN);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <div class="put-away" aria-live="polite">
      {text && <span>{text}</span>}
    </div>
  );
}

function Clear(): JSX.Element {
  const lab = useLab();
  const [isAsking, setAsking] = useState(false);
  if (!isAsking)
    return (
      <Button class="link" onClick={() => setAsking(true)}>
        On a shared computer? Clear your work
      </Button>
    );
  return (
    <div class="alert asking" role="alert" data-tone="warn">
      <span>
        This removes all of the above from this browser, with your answers, your progress in lessons and any
        marks. It cannot be undone. The browser's own history still has the links that you opened.
      </span>
      <Button class="primary" onClick={() => lab.host.forget()}>
        Clear everything
      </Button>
      <Button onClick={() => setAsking(false)}>Cancel</Button>
    </div>
  );
}
