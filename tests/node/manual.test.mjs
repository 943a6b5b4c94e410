// The pages of Help: every link to one, from another page or from the playground, leads to a heading that is there.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { marked } from "marked";
import { manual } from "../../scripts/manual.mjs";
import { root } from "../../scripts/tools.mjs";

const pages = manual();
const letters = (text) => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, "");

function tokensOf({ source }, type) {
  const found = [];
  void marked.walkTokens(marked.lexer(source), (token) => void (token.type === type && found.push(token)));
  return found;
}

const hasSection = (page, section) =>
  !section || tokensOf(page, "heading").some(({ text }) => letters(text) === letters(section));

test("each page has an id of its own", () => {
  assert.ok(pages.length > 30);
  assert.equal(new Set(pages.map(({ id }) => id)).size, pages.length);
});

test("each link between the pages leads to a heading that is there", () => {
  const broken = [];
  for (const from of pages) {
    for (const { href } of tokensOf(from, "link")) {
      const [file, section] = href.split("#");
      const path = file ? posix.join(posix.dirname(from.path), file) : from.path;
      // Help leaves a link to the web, or to a developers' file, to the browser or as text.
      if (href.includes("//") || !path.endsWith(".md") || /^(\.\.|architecture)/.test(path)) continue;
      const page = pages.find((each) => each.path === path);
      if (!page || !hasSection(page, section)) broken.push(`${from.path}: ${href}`);
    }
  }
  assert.deepEqual(broken, []);
});

test("each link from the playground, and each view's Help button, leads to a page", () => {
  const files = readdirSync(join(root, "www"), { recursive: true }).filter((name) => name.endsWith(".tsx"));
  const code = files.map((name) => readFileSync(join(root, "www", name), "utf8")).join("\n");
  const links = [...code.matchAll(/<HelpLink\s+page="(.+?)"(?:\s+section="(.+?)")?/g)];
  const ofViews = [.../PAGE_OF_VIEW[^{]*\{([^}]*)\}/.exec(code)[1].matchAll(/"(.+?)"/g)];
  assert.ok(links.length > 0 && ofViews.length > 0);
  for (const [, id, section] of [...links, ...ofViews]) {
    const page = pages.find((each) => each.id === id);
    assert.ok(page && hasSection(page, section), `${id}#${section}`);
  }
});
