// The classic script: defines <hustings-lab>, and offers the API as `Hustings`.
import * as api from "./api.js";
import { HustingsLab } from "./element.js";

// A page may hold several snippets, each with its own script tag.
if (!customElements.get("hustings-lab")) {
  Object.assign(globalThis, { Hustings: api });
  customElements.define("hustings-lab", HustingsLab);
}
