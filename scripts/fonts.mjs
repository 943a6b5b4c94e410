// The fonts that are built into the page. www/style/base.css and src/view/draw/picture.rs name their families.
import { readFileSync } from "node:fs";

/** The families have names of their own, so that they never replace a font of a host page. */
const FACES = [
  { family: "Hustings Sans", source: "inter", weight: "400", style: "normal" },
  { family: "Hustings Sans", source: "inter", weight: "600", style: "normal" },
  { family: "Hustings Serif", source: "source-serif-4", weight: "400", style: "normal" },
  { family: "Hustings Serif", source: "source-serif-4", weight: "400", style: "italic" },
  { family: "Hustings Serif", source: "source-serif-4", weight: "600", style: "normal" },
  { family: "Hustings Mono", source: "source-code-pro", weight: "400", style: "normal" },
];

const fileOf = ({ source, weight, style }) =>
  `node_modules/@fontsource/${source}/files/${source}-latin-${weight}-${style}.woff2`;

export const fontFiles = FACES.map(fileOf);

/** Each face, with its file in Base64. */
export const fonts = () =>
  FACES.map((face) => {
    const { family, weight, style } = face;
    return { family, weight, style, data: readFileSync(fileOf(face), "base64") };
  });
