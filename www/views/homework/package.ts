// A sheet as a SCORM 1.2 package, and the way back from any file that a sheet is saved as.
import type { Sheet } from "../../../build/bindings.js";
import type { Engine } from "../../engine/instance.js";

/** The engine writes the page under this name. */
const PAGE = "index.html";
const MAX_TITLE = 200;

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
  if (sheet.scormRefusal) throw new Error(sheet.scormRefusal);
  const marked = page.replace("-lab page", "-lab page data-scorm");
  return engine.writePackage(manifest(engine, sheet), marked) as Uint8Array<ArrayBuffer>;
}

/** The sheet's text or link, if this is a sheet file, an offline page of a sheet, or a package. */
export function sheetIn(engine: Engine, bytes: Uint8Array): string | undefined {
  if (engine.recogniseHomework(bytes) === "assignment") return engine.fileText(bytes);
  const link = /<hustings-lab page(?: data-scorm)? link="([^"]*)"/.exec(engine.pageIn(bytes) ?? "")?.[1];
  return link?.includes("assignment=") ? link : undefined;
}
