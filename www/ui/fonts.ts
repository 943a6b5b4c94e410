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

/** An image cannot use the page's fonts, so a picture that becomes a PNG carries its own. */
export function withFont(svg: string): string {
  const rules = FACES.filter(({ family }) => svg.includes(family)).map(
    ({ family, weight, data }) =>
      `@font-face{font-family:"${family}";font-weight:${weight};src:url(data:font/woff2;base64,${data})}`,
  );
  return svg.replace(">", `><style>${rules.join("")}</style>`);
}
