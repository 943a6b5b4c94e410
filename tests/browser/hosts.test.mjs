// Old browsers, strict policies, slide decks, and the manual's snippets.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/tools.mjs";
import {
  address,
  button,
  dist,
  field,
  heard,
  hostPage,
  OUTCOME,
  press,
  scenario,
  shows,
  suite,
  until,
  withScript,
  WORST,
} from "./support.mjs";

const { site, it } = suite();
const PAGE = readFileSync(join(dist, "index.html"));
const withPolicy = (body, policy) => site.add(body, { "content-security-policy": policy });

it("measures without what Safari 16.4 lacks", async (page) => {
  await page.addInitScript(() => {
    for (const [owner, name] of [
      [AbortSignal, "any"],
      [Promise, "withResolvers"],
      [Object, "groupBy"],
      [Map, "groupBy"],
      [URL, "canParse"],
      [globalThis, "Iterator"],
      [globalThis, "requestIdleCallback"],
    ])
      delete owner[name];
  });
  await page.goto(`${site.url}#v=1&view=measure&sizes=10`);
  await shows(page, OUTCOME, "Done.");
});

for (const [missing, message] of [
  ["DecompressionStream", /too old.*Safari 16\.4/],
  ["WebAssembly", /WebAssembly.*turned off/],
]) {
  it(`says so if the browser has no ${missing}`, async (page) => {
    await page.addInitScript((name) => delete globalThis[name], missing);
    await page.goto(site.url);
    await shows(page, "[role=alert]", message);
  });
}

it(
  "says so if a policy blocks wasm or the script",
  async (page) => {
    await page.goto(withPolicy(PAGE, "script-src 'unsafe-inline'"));
    await shows(page, "[role=alert]", /must allow 'wasm-unsafe-eval'/);
    assert.equal((await heard(page, "error")).length, 1);

    await page.goto(withPolicy(PAGE, "script-src 'none'"));
    await shows(page, "body", /download this file[^]*blocked/);
    await until(() => page.locator(".fallback").evaluate((text) => getComputedStyle(text).opacity), "1");

    await page.goto(site.url + WORST);
    assert.equal(await page.locator(".fallback").isVisible(), false);
    await press(page, "Share");
    const snippet = await field(page, "Element snippet").inputValue();
    await page.goto(withPolicy(hostPage(snippet), "script-src 'none'"));
    await shows(page, "body", /script is blocked/);
    await page.getByRole("link").click();
    await until(async () => (await scenario(page))?.labels, [8, 7, 6, 5, 4, 3, 2, 1]);
  },
  { expected: /Content Security Policy/ },
);

it("steps with the arrow keys after a click on the drawing", async (page) => {
  await page.goto(site.url + WORST);
  await page.locator(".canvases").click({ position: { x: 5, y: 5 } });
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await address(page, /step=1$/);
});

it("keeps typed keys from a slide deck, but not the Page keys", async (page) => {
  const deck = `<script>window.keys = []; for (const type of ["keydown", "keypress", "keyup"])
    document.addEventListener(type, ({ key }) => keys.push(key))</script>`;
  await page.goto(site.add(withScript(`${deck}<hustings-lab controls="play,settings"></hustings-lab>`)));
  await field(page, "Labels").selectText();
  await page.keyboard.type("bit-reversal \n");
  await press(page, "Step forward");
  for (const key of ["ArrowRight", "Space", "PageDown"]) await page.keyboard.press(key);
  await until(async () => (await scenario(page)).step, 2);
  assert.deepEqual(await page.evaluate(() => globalThis.keys), ["PageDown", "PageDown"]);
});

it("lets Copy work in the iframe snippet", async (page) => {
  await page.goto(site.url);
  await press(page, "Share");
  assert.match(await field(page, "Iframe snippet").inputValue(), / allow="clipboard-write; fullscreen"/);
});

it("shows Play in the manual's mystmd frame, whose height is 60% of its width", async (page) => {
  const [, link] = /:::\{iframe\} \S+?(#\S+)/.exec(readFileSync(join(root, "docs/lecturers.md"), "utf8"));
  for (const width of [900, 700, 560, 360]) {
    await page.setViewportSize({ width, height: 0.6 * width });
    await page.goto(site.url + link);
    const { y, height } = await button(page, "Play").boundingBox();
    assert.ok(y + height <= 0.6 * width, `at ${width} pixels`);
  }
});
