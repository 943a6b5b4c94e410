// The pages that are built into Help: every Markdown file in docs/ that is for users, in the README's order.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { root } from "./tools.mjs";

const FOR_DEVELOPERS = ["architecture.md", "contributing.md"];

const read = (...path) => readFileSync(join(root, ...path), "utf8").replaceAll("\r\n", "\n");

/** A page's id is its file's name or, for a README, its folder's. Pages in a folder are not listed in the contents. */
export function manual() {
  const paths = readdirSync(join(root, "docs"), { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".md") && !FOR_DEVELOPERS.includes(path));
  const inTable = [...read("README.md").matchAll(/^\| \[.*?\]\(docs\/(.+?)\)/gm)].map(([, path]) => path);
  const ordered = new Set([...inTable.filter((path) => paths.includes(path)), ...paths.toSorted()]);
  return [...ordered].map((path) => {
    const { dir, name } = posix.parse(path);
    const source = read("docs", path);
    const id = name === "README" ? dir : name;
    const title = /^# +(.+)/m.exec(source)?.[1].replaceAll("`", "") ?? id;
    return { id, path, title, parent: name === "README" ? "" : dir, source };
  });
}
