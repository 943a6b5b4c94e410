// A sheet as a SCORM 1.2 package, and the way back from any file that a sheet is saved as.
import { strToU8, unzipSync, zipSync } from "fflate";
import type { Sheet } from "../../../build/bindings.js";
import type { Engine } from "../../engine/instance.js";

const [MANIFEST, PAGE] = ["imsmanifest.xml", "index.html"];
const MAX_TITLE = 200;
const MAX_PAGE_BYTES = 32 << 20;

/** It gives no mastery score, with which Moodle would overwrite the status. */
function manifest(engine: Engine, { title, seed }: Sheet): string {
  const legal = [...title.replaceAll(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ")];
  const name = `<title>${engine.escaped(legal.slice(0, MAX_TITLE).join(""))}</title>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="hustings-${seed}" version="1"
  xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
  xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="homework">
    <organization identifier="homework">
      ${name}
      <item identifier="sheet" identifierref="page">
        ${name}
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="page" type="webcontent" adlcp:scormtype="sco" href="${PAGE}">
      <file href="${PAGE}"/>
    </resource>
  </resources>
</manifest>
`;
}

/** `page` is the sheet's offline page. */
export function scormPackage(engine: Engine, sheet: Sheet, page: string): Uint8Array<ArrayBuffer> {
  const marked = page.replace("-lab page", "-lab page data-scorm");
  const files = { [MANIFEST]: strToU8(manifest(engine, sheet)), [PAGE]: strToU8(marked) };
  // Most of the page is compressed already, so a higher level gains little.
  return zipSync(files, { level: 1 }) as Uint8Array<ArrayBuffer>;
}

function pageInPackage(bytes: Uint8Array): Uint8Array | undefined {
  try {
    const files = unzipSync(bytes, {
      filter: ({ name, originalSize }) => [MANIFEST, PAGE].includes(name) && originalSize <= MAX_PAGE_BYTES,
    });
    return files[MANIFEST] && files[PAGE];
  } catch {
    return undefined;
  }
}

/** The sheet's text or link, if this is a sheet file, an offline page of a sheet, or a package. */
export function sheetIn(engine: Engine, bytes: Uint8Array): string | undefined {
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
  const text = new TextDecoder().decode(isZip ? pageInPackage(bytes) : bytes);
  const link = /<hustings-lab page(?: data-scorm)? link="([^"]*)"/.exec(text)?.[1];
  if (link) return link.includes("assignment=") ? link : undefined;
  return !isZip && engine.recogniseHomework(bytes) === "assignment" ? text : undefined;
}
