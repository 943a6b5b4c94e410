// The examples of every algorithm.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Cards } from "../ui/cards.js";
import { useLab } from "../ui/context.js";

export function Gallery({ close }: { close(): void }): JSX.Element {
  const lab = useLab();
  const offers = useMemo(() => lab.engine.offers(false), []);
  return (
    <Cards
      offers={offers}
      choose={({ link, note }) => {
        close();
        lab.visit(link, {}, note);
      }}
    />
  );
}
