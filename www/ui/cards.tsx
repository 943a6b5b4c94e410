import type { JSX } from "preact";
import type { Offer } from "../../build/bindings.js";
import { Button } from "./fields.js";
import { Prose } from "./prose.js";

/** Ready scenarios, each with a line on what to notice. */
export function Cards({ offers, choose }: { offers: Offer[]; choose(offer: Offer): void }): JSX.Element {
  return (
    <div class="cards">
      {offers.map((offer) => (
        <Button class="card" onClick={() => choose(offer)}>
          <small>{offer.algorithm}</small>
          <strong>{offer.name}</strong>
          <Prose text={offer.note} plain />
        </Button>
      ))}
    </div>
  );
}
