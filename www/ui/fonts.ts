// The bundled fonts. They are given as bytes, which no content security policy can refuse.
import FACES from "../../build/fonts.js";
import { fromBase64 } from "../engine/module.js";

let loaded: Promise<unknown> | undefined;

/** A canvas is not painted again when a font arrives, so the page waits for this. It never rejects. */
export function loadFonts(): Promise<unknown> {
  const load = async ({ family, weight, style, data }: (typeof FACES)[number]): Promise<void> => {
    document.fonts.add(await new FontFace(family, fromBase64(data), { weight, style }).load());
  };
  // A browser that forbids web fonts has the stylesheet's other fonts.
  return (loaded ??= Promise.allSettled(FACES.map(load)));
}
