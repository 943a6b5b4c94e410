// The lessons that are built into the page: every Markdown file in lessons/, in the order of their names.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./tools.mjs";

/** `04-halving.md` has the id `halving`. Its title is its first heading. */
export function lessons(folder = join(root, "lessons")) {
  const files = readdirSync(folder).filter((name) => /^[^.].*\.md$/i.test(name));
  const ids = new Set();
  return files.toSorted(new Intl.Collator("en", { numeric: true }).compare).map((file) => {
    const text = readFileSync(join(folder, file), "utf8");
    const source = text.replace(/^\uFEFF/, "").replaceAll(/\r\n?/g, "\n");
    const name = file.toLowerCase().replace(/\.md$/, "");
    const id = name.replaceAll(/[ _-]+/g, "-").replace(/^\d+-/, "");
    if (ids.has(id)) throw new Error(`lessons/${file}: another lesson is already called ${id}.`);
    ids.add(id);
    return { id, title: /^# +(.+)/m.exec(source)?.[1].trim() ?? id, source };
  });
}
