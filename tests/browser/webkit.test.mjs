// The main job, workers, keys and a sandboxed embed in WebKitGTK, which stands in for Safari.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, describe, test } from "node:test";
import { experiment } from "../../dist/hustings.mjs";
import { findBrowser, lacks } from "../../scripts/programs.mjs";
import { fileUrl, hostPage, OUTCOME, serve, until, WORST } from "./support.mjs";

const [ENTER, RIGHT] = ["\uE007", "\uE014"];
let driver, site, endpoint;

/** One WebDriver command. */
async function command(path, body, method = "POST") {
  const response = await fetch(endpoint + path, { method, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  assert.ok(response.ok, `${path}: ${JSON.stringify(value)}`);
  return value;
}

const evaluate = (action, ...args) =>
  command("/execute/sync", { script: `return (${action})(...arguments)`, args });
const inLab = (selector) => document.querySelector("hustings-lab").shadowRoot?.querySelector(selector);
const find = (selector, then = "") => evaluate(`(selector) => (${inLab})(selector)${then}`, selector);
const shows = (selector, pattern) =>
  until(async () => (await find(selector, "?.textContent")) ?? "", pattern);
const address = (pattern) => until(() => evaluate(() => location.hash), pattern);
const act = (source) => command("/actions", { actions: [source] });

async function open(url) {
  await command("/url", { url: "about:blank" });
  await command("/url", { url });
}

async function click(selector) {
  await until(async () => Boolean(await find(selector, "?.tagName")));
  const { x, y, width, height } = await find(selector, ".getBoundingClientRect().toJSON()");
  const move = { type: "pointerMove", x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  const press = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
  await act({ type: "pointer", id: "mouse", actions: [move, ...press] });
}

function typeKeys(text) {
  const actions = [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
  return act({ type: "key", id: "keyboard", actions });
}

describe("WebKitGTK", { skip: lacks("webkit") }, () => {
  before(async () => {
    site = await serve();
    // The driver cannot choose a free port, so it takes one that a server has just given up.
    const spare = await serve();
    spare.close();
    endpoint = spare.url.slice(0, -1);
    const args = ["--auto-servernum", "--server-args=-screen 0 1400x1000x24", findBrowser("webkit")];
    // In a group of its own, so that the display and the browser end with it.
    driver = spawn("xvfb-run", [...args, `--port=${new URL(endpoint).port}`], {
      detached: true,
      stdio: "ignore",
    });
    await until(() =>
      fetch(`${endpoint}/status`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    endpoint += `/session/${(await command("/session", { capabilities: {} })).sessionId}`;
    await command("/window/rect", { width: 1280, height: 900 });
  });
  after(async () => {
    site.close();
    await command("", undefined, "DELETE").catch(() => {});
    process.kill(-driver.pid);
    await once(driver, "exit");
  });

  for (const place of ["http", "file"]) {
    test(`does the main job over ${place}`, async () => {
      await open(place === "http" ? site.url : fileUrl("index.html"));
      await click("[name=labels]");
      await find("[name=labels]", ".select()");
      await typeKeys(`100 10 9${ENTER}`);
      await address(/labels=100,10,9$/);
      await click(".play");
      await shows(".verdict", /P100 is elected after 6 messages/);
      await address(/labels=100,10,9&step=end$/);
    });
  }

  test("steps with the arrow keys when a click has not focused the button, as in Safari", async () => {
    await open(site.url + WORST);
    await shows(".play", "Play");
    // WebKitGTK does focus buttons. Safari gives the focus to the nearest ancestor that takes it.
    await evaluate(
      `() => (${inLab})(".forward").addEventListener("mousedown", (event) => {
        event.preventDefault();
        event.target.parentElement.closest("[tabindex]").focus();
      })`,
    );
    await click(".forward");
    await typeKeys(RIGHT);
    await address(/step=1$/);
  });

  test("measures in workers what Node measures, and searches", async () => {
    await open(`${fileUrl("index.html")}#v=1&view=measure&sizes=10,30&trials=200`);
    await shows(OUTCOME, "Done.");
    const options = { trials: 200, sizes: [10, 30], workers: 2 };
    const found = await evaluate(
      (given) => globalThis.Hustings.experiment({}, given).then(JSON.stringify),
      options,
    );
    assert.deepEqual(JSON.parse(found), await experiment({}, options));
    await open(`${site.url}#v=1&labels=3,1,3&view=break`);
    await shows(".outcome h2", "Violated");
  });

  test("ends on the last of many quick edits", async () => {
    await open(site.url);
    await shows(".play", "Play");
    await evaluate(`async () => {
      const box = (${inLab})("[name=labels]");
      for (let label = 10; label <= 150; label++) {
        box.value = "1,2," + label;
        box.dispatchEvent(new Event("change"));
        await null;
      }
    }`);
    await address(/labels=1,2,150$/);
  });

  test("runs in a sandboxed frame, and tells its host", async () => {
    const listen = `<script>addEventListener("message", ({ data }) => (window.told = data))</script>`;
    await open(
      site.add(
        hostPage(`${listen}<iframe sandbox="allow-scripts" src="index.html${WORST}&step=end"></iframe>`),
      ),
    );
    await until(() => evaluate(() => globalThis.told?.detail.messages), 36);
  });
});
