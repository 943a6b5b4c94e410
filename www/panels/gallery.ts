// Ready scenarios, each with a line on what to notice.
import type { Offer } from "../../build/bindings.js";
import { h } from "../dom.js";
import type { Lab, View } from "../lab.js";

export function cards(offers: Offer[], choose: (offer: Offer) => void): HTMLElement {
  const card = (offer: Offer): HTMLElement =>
    h(
      "button",
      { type: "button", class: "card", click: () => choose(offer) },
      h("small", {}, offer.algorithm),
      h("strong", {}, offer.name),
      h("span", {}, offer.note),
    );
  return h("div", { class: "cards" }, ...offers.map(card));
}

export function gallery(lab: Lab, close: () => void): View {
  const choose = (offer: Offer): void => {
    close();
    lab.visit(offer.link, {}, offer.note);
  };
  const element = h(
    "section",
    { class: "panel" },
    h("h2", {}, "Gallery"),
    cards(lab.engine.offers(false), choose),
  );
  return { element, update() {} };
}
