// A browser, a server for dist/ and for host pages, and the actions that the tests share.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findBrowser, lacks } from "../../scripts/programs.mjs";
import { root } from "../../scripts/tools.mjs";

export const dist = join(root, "dist");
export const fileUrl = (name) => pathToFileURL(join(dist, name)).href;
/** Chang-Roberts takes 36 messages and 8 ticks on this ring. */
export const WORST = "#v=1&labels=8,7,6,5,4,3,2,1";
/** Where Measure says that it has finished or stopped. */
export const OUTCOME = ".measure [role=status]";
/** How long to wait for something before the test fails, in milliseconds. */
export const PATIENCE = Number(process.env.PATIENCE ?? 30_000);

/** Serves dist/ under any folder, and whatever pages are added. */
export async function serve() {
  const pages = [];
  const server = createServer(({ url }, response) => {
    const name = url.split("?")[0].split("/").at(-1) || "index.html";
    const built = readdirSync(dist).includes(name);
    const [body, headers] = built ? [readFileSync(join(dist, name))] : (pages[parseInt(name)] ?? [""]);
    const type = name.endsWith("js") ? "text/javascript" : "text/html";
    response.writeHead(200, { "content-type": `${type}; charset=utf-8`, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  return {
    url,
    add: (body, headers) => `${url}${pages.push([body, headers]) - 1}.html`,
    close: () => server.close().closeAllConnections(),
  };
}

export const hostPage = (body) =>
  `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Course</title>${body}`;
export const withScript = (body) => hostPage(`<script src="hustings.js" defer></script>${body}`);

/** Runs in every frame before its scripts, and keeps in `seen` what a test cannot otherwise see. */
function spy() {
  const seen = (globalThis.seen = { compiled: 0, instances: [], hired: 0, workers: 0, frames: 0, heard: [] });
  const { compile, instantiate } = WebAssembly;
  WebAssembly.compile = (bytes) => (seen.compiled++, compile(bytes));
  WebAssembly.instantiate = async (...given) => {
    const { exports } = await instantiate(...given);
    const copy = { ...exports };
    seen.instances.push(copy);
    return Object.create(WebAssembly.Instance.prototype, { exports: { value: copy } });
  };
  globalThis.Worker = class extends Worker {
    constructor(url) {
      super(url);
      seen.hired++;
      seen.workers++;
    }
    terminate() {
      seen.workers--;
      super.terminate();
    }
  };
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (draw) => (seen.frames++, request(draw));
  /** Resolves after `count` frames, without being counted. */
  globalThis.afterFrames = async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(request);
  };
  for (const type of ["change", "step", "verdict", "exercise", "error"])
    addEventListener(`hustings-${type}`, ({ detail }) => seen.heard.push({ type, detail }));
  addEventListener("message", ({ data }) => seen.heard.push({ type: "message", detail: data }));
}

/** Starts Chromium and a server for one test file. Each `it` gets a fresh page, whose errors fail it. */
export function suite() {
  const site = { folder: mkdtempSync(join(tmpdir(), "hustings-")) };
  let browser;
  before(async () => {
    Object.assign(site, await serve());
    const chromiumSandbox = process.getuid?.() !== 0;
    browser = await chromium.launch({ executablePath: findBrowser("chromium"), chromiumSandbox });
  });
  after(async () => {
    await browser?.close();
    site.close();
    rmSync(site.folder, { recursive: true });
  });
  const it = (name, body, { expected = /^$/, needs, ...options } = {}) =>
    test(name, { skip: needs && lacks(needs) }, async () => {
      const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
      const errors = [];
      context.setDefaultTimeout(PATIENCE);
      context.on("weberror", (error) => errors.push(String(error.error().stack)));
      context.on("console", (line) => line.type() === "error" && errors.push(line.text()));
      await context.addInitScript(spy);
      try {
        await body(await context.newPage());
      } finally {
        await context.close();
        assert.deepEqual(
          errors.filter((error) => !expected.test(error)),
          [],
        );
      }
    });
  return { site, it };
}

/** Waits until `read` gives what is expected: a match for a pattern, or else an equal value. */
export async function until(read, expected = true) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + PATIENCE; ;) {
    const found = await read();
    try {
      check(found, expected);
      return found;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const press = (within, name) => button(within, name).first().click();
export const field = (within, name) => within.getByLabel(name, { exact: true });
export const shows = (within, selector, pattern) =>
  until(async () => (await within.locator(selector).allInnerTexts()).join("\n"), pattern);
export const address = (page, pattern) => until(() => page.evaluate(() => location.hash), pattern);
export const scenario = (within) => within.locator("hustings-lab").evaluate((lab) => lab.scenario);
export const seen = (page, name) => page.evaluate((key) => globalThis.seen[key], name);
export const heard = async (page, type) =>
  (await seen(page, "heard")).filter((event) => event.type === type).map((event) => event.detail);
export const frames = (page, count) => page.evaluate((wanted) => globalThis.afterFrames(wanted), count);

export async function enter(within, name, text) {
  await field(within, name).fill(text);
  await field(within, name).press("Enter");
}

/** The messages so far, as a screen reader is told. */
export async function count(within) {
  const label = await within.locator(".canvases [role=img]").first().getAttribute("aria-label");
  return Number(/([\d,]+) messages? so far/.exec(label)[1].replaceAll(",", ""));
}

/** Presses a button that saves a file, and keeps the file in `folder`. */
export async function save(page, name, folder, within = page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(within, name)]);
  const path = join(folder, download.suggestedFilename());
  await download.saveAs(path);
  return { path, text: readFileSync(path, "utf8") };
}

/** Measure's results, as it exports them. */
export const exported = async (page, folder) =>
  JSON.parse((await save(page, "Export JSON", folder)).text).results;
