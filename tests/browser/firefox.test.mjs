// The main job, workers and a sandboxed embed, in Firefox.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { launch } from "puppeteer-core";
import { experiment } from "../../dist/hustings.mjs";
import { findBrowser } from "../../scripts/programs.mjs";
import { address, fileUrl, hostPage, serve, until, WORST } from "./support.mjs";

let browser, site, page, errors;
before(async () => {
  site = await serve();
  browser = await launch({ browser: "firefox", executablePath: findBrowser("firefox"), timeout: 90_000 });
});
after(async () => {
  await browser?.close();
  site.close();
});
beforeEach(async () => {
  errors = [];
  page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 800 });
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
});
afterEach(async () => {
  await page.close();
  assert.deepEqual(errors, []);
});

const textOf = (selector) =>
  page.evaluate(
    (wanted) => document.querySelector("hustings-lab").shadowRoot?.querySelector(wanted)?.textContent ?? "",
    selector,
  );
const shows = (selector, pattern) => until(() => textOf(selector), pattern);
const find = async (selector) => {
  await shows(".play", /lay/);
  return page.$(`hustings-lab >>> ${selector}`);
};

for (const place of ["http", "file"]) {
  test(`does the main job over ${place}`, async () => {
    await page.goto(place === "http" ? site.url : fileUrl("index.html"));
    const labels = await find("[name=labels]");
    const entries = await page.evaluate(() => history.length);
    await labels.click();
    await labels.evaluate((box) => box.select());
    await page.keyboard.type("100 10 9\n");
    await (await find(".play")).click();
    await shows(".verdict", /P100 is elected after 6 messages/);
    await address(page, /labels=100,10,9&step=end$/);
    assert.equal(await page.evaluate(() => history.length), entries);
    await page.reload();
    await shows(".verdict", /6 messages/);
    await page.evaluate((link) => (location.hash = link), `${WORST}&step=end`);
    await shows(".verdict", /36 messages/);
  });
}

test("measures in workers what Node measures", async () => {
  await page.goto(`${fileUrl("index.html")}#v=1&view=measure&sizes=10,30&trials=200`);
  await shows(".measure [role=status]", "Done.");
  const options = { trials: 200, sizes: [10, 30], workers: 2 };
  const found = await page.evaluate((given) => globalThis.Hustings.experiment({}, given), options);
  assert.deepEqual(found, await experiment({}, options));
});

test("runs in a sandboxed frame, and tells its host", async () => {
  const listen = `<script>addEventListener("message", ({ data }) => (window.told = data))</script>`;
  const frame = `<iframe sandbox="allow-scripts" src="index.html${WORST}&step=end"></iframe>`;
  await page.goto(site.add(hostPage(listen + frame)));
  await until(() => page.evaluate(() => globalThis.told?.detail.messages), 36);
});
