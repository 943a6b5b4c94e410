// Hustings inside somebody else's page.
import assert from "node:assert/strict";
import {
  button,
  count,
  field,
  fileUrl,
  frames,
  heard,
  hostPage,
  press,
  scenario,
  seen,
  serve,
  shows,
  suite,
  until,
  withScript,
  WORST,
} from "./support.mjs";

const { site, it } = suite();
const LAB = `<hustings-lab labels="8,7,6,5,4,3,2,1"></hustings-lab>`;
const TALL = `<div style="height: 3000px"></div>`;
const open = (page, body) => page.goto(site.add(withScript(body)));
const frame = (src, more = "") =>
  `<iframe src="${src}" title="Lab" width="100%" height="640" ${more}></iframe>`;

async function plays(within, messages = 36) {
  await field(within, "Speed").selectOption("16");
  await press(within, "Play");
  await shows(within, ".verdict", new RegExp(`${messages} messages`));
}

for (const [name, more] of [
  ["an iframe", ""],
  ["a sandbox", `sandbox="allow-scripts"`],
]) {
  it(`works in ${name}, from another origin and under a sub-path`, async (page) => {
    const other = await serve();
    try {
      const host = site.add(hostPage(frame(`${other.url}course/week3/index.html${WORST}`, more)));
      await page.goto(host);
      const entries = await page.evaluate(() => history.length);
      const lab = page.frameLocator("iframe");
      await plays(lab);
      await until(
        async () => (await heard(page, "message")).map(({ type, detail }) => [type, detail.messages]),
        [["hustings-verdict", 36]],
      );
      await press(lab, "Measure");
      await shows(lab, ".measure [role=status]", "Done.");
      assert.ok((await seen(page.frames()[1], "hired")) > 0);
      assert.deepEqual([page.url(), await page.evaluate(() => history.length)], [host, entries]);

      await page.goto(site.add(hostPage(`<script src="${other.url}a/b/hustings.js"></script>${LAB}`)));
      await plays(page);
    } finally {
      other.close();
    }
  });
}

for (const place of ["http", "file"]) {
  it(`runs the sample course page over ${place}, with one compiled module`, async (page) => {
    await page.goto(place === "http" ? `${site.url}notes/course-page.html` : fileUrl("course-page.html"));
    await plays(page.locator("#figure"), "\\d+");
    assert.equal(await count(page.locator("#race")), 0);
    await field(page, "Your order").fill("5 4 3 2 1");
    await press(page, "Check");
    await shows(page, "#score", "Solved at attempt 1.");
    await page.locator("iframe").scrollIntoViewIfNeeded();
    await shows(page.frameLocator("iframe"), ".measure [role=status]", "Done.");
    assert.equal(await seen(page, "compiled"), 1);
  });
}

it("survives one script tag for each snippet", async (page) => {
  await open(page, `${LAB}<script src="hustings.js" defer></script>${LAB}`);
  await plays(page.locator("hustings-lab").last());
  assert.equal(await seen(page, "compiled"), 1);
});

it("follows its attributes and its property, and sends events", async (page) => {
  await open(page, LAB);
  const lab = page.locator("hustings-lab");
  const set = (name, value) => lab.evaluate((element, pair) => element.setAttribute(...pair), [name, value]);
  await press(page, "Step forward");
  await until(async () => (await heard(page, "step")).at(-1), { step: "0", messages: 8 });
  await set("title", "Figure 2");
  await set("theme", "dark");
  await page.locator(".lab[data-theme=dark]").waitFor();
  assert.equal(await count(page), 8);

  await set("labels", "3,2,1");
  await until(async () => (await heard(page, "change")).at(-1).scenario.labels, [3, 2, 1]);
  await lab.evaluate((element) => element.play());
  await until(
    async () => (await heard(page, "verdict")).map((report) => report.leaders),
    [[{ node: 0, label: 3 }]],
  );
  await set("labels", "3,2,oops");
  await until(async () => (await heard(page, "error")).at(-1)?.message ?? "", /labels.*oops/);
  assert.equal(await count(page), 6);

  await lab.evaluate((element) => (element.scenario = { labels: [2, 1], step: "end" }));
  await until(() => count(page), 3);
  await lab.evaluate((element) => document.body.append(element));
  await shows(page, ".verdict", /3 messages/);
});

it("takes a scenario that was set before its script ran", async (page) => {
  const early = `document.querySelector("hustings-lab").scenario = { labels: [2, 1], step: "end" }`;
  await open(page, `<hustings-lab></hustings-lab><script>${early}</script>`);
  await shows(page, ".verdict", /3 messages/);
});

it("shows only the parts that the author chose", async (page) => {
  await open(page, `<hustings-lab panels="rules" controls="timeline"></hustings-lab>`);
  await page.locator(".rules").waitFor();
  assert.equal(
    await page.locator("canvas:visible, .plot:visible, .play:visible, .settings:visible").count(),
    0,
  );
  assert.ok(await field(page, "Timeline").isVisible());
});

it("neither leaks its styles nor inherits damage", async (page) => {
  const looks = (selector) =>
    page.locator(selector).evaluate((element) => {
      const style = getComputedStyle(element);
      return [
        "font",
        "color",
        "letterSpacing",
        "textTransform",
        "direction",
        "whiteSpace",
        "borderRadius",
      ].map((name) => style[name]);
    });
  const own = `<button id="own" class="primary">Own</button>`;
  await page.goto(site.add(hostPage(own)));
  const plain = await looks("#own");
  await open(page, own + LAB);
  const before = [await looks(".play"), await looks(".conventions")];
  assert.deepEqual(await looks("#own"), plain);
  await page.addStyleTag({
    content: `* { font: italic 40px/3 cursive !important; color: red !important; letter-spacing: 5px;
      text-transform: uppercase; direction: rtl; white-space: pre; --ink: red; --paper: red }`,
  });
  assert.deepEqual([await looks(".play"), await looks(".conventions")], before);
});

it("starts paused, and leaves its host's focus, scroll, address and history alone", async (page) => {
  const labs = ["", `view="measure" sizes="10"`, `exercise="worst"`, `panels="story,rules" step="3"`].map(
    (keys) => `<hustings-lab ${keys}></hustings-lab>`,
  );
  const host = `${site.add(withScript(`<input autofocus>${labs.join("")}${frame(`index.html${WORST}`)}`))}#k=2`;
  await page.goto(host);
  const state = () =>
    page.evaluate(() => [document.activeElement.tagName, scrollY, location.href, history.length]);
  await button(page.frameLocator("iframe"), "Play").waitFor();
  await page.locator(".tiles").waitFor();
  await frames(page, 20);
  const before = await state();
  assert.deepEqual(before.slice(0, 3), ["INPUT", 0, host]);
  assert.equal(await count(page), 0);
  assert.equal(await count(page.frameLocator("iframe")), 0);
  await page.evaluate(() => document.querySelectorAll("hustings-lab").forEach((lab) => lab.play()));
  await until(async () => (await count(page)) > 8);
  assert.deepEqual(await state(), before);
});

it("rests off screen, and carries on when it is back", async (page) => {
  await open(
    page,
    `<hustings-lab topology="ring:40"></hustings-lab>${TALL}<hustings-lab view="measure"></hustings-lab>`,
  );
  await press(page, "Play");
  await until(async () => (await count(page)) > 0);
  await page.evaluate(() => scrollTo(0, 1500));
  await frames(page, 5);
  const resting = await seen(page, "frames");
  await frames(page, 20);
  assert.equal(await seen(page, "frames"), resting);
  assert.ok((await seen(page, "hired")) === 0, "the experiment below has not started");
  const messages = await count(page);
  await page.evaluate(() => scrollTo(0, 0));
  await until(async () => (await count(page)) > messages);
});

it("pauses when a slide deck leaves its slide", async (page) => {
  await page.goto(site.add(hostPage(frame("index.html#v=1&topology=ring:40"))));
  const lab = page.frameLocator("iframe");
  await press(lab, "Play");
  await button(lab, "Pause").waitFor();
  await page.evaluate(() => window[0].postMessage("slide:stop", "*"));
  await button(lab, "Play").waitFor();
});

it(
  "fits 320 pixels in every view",
  async (page) => {
    const fits = async (what) => {
      await frames(page, 3);
      const spill = await page.locator(".lab").evaluate((lab) => lab.scrollWidth - lab.clientWidth);
      assert.equal(spill, 0, what);
    };
    for (const keys of [
      "compare=franklin&step=end",
      "algorithm=refai-torus-3d&step=9",
      "topology=ring:50000",
      "view=measure&sizes=10",
      "view=break",
      "view=papers",
      "topology=ring:20&exercise=worst",
    ]) {
      await page.goto(`${site.url}#v=1&${keys}`);
      await until(async () => Boolean(await scenario(page)));
      await fits(keys);
    }
    await page.goto(site.url + WORST);
    for (const name of ["Nodes", "More settings", "Compare", "Gallery", "Your work", "Share", "Help"]) {
      await press(page, name);
      await fits(name);
    }
  },
  { viewport: { width: 320, height: 640 } },
);

it("keeps the network and Play inside a box of fixed height", async (page) => {
  for (const [width, height] of [
    [900, 380],
    [700, 640],
    [500, 480],
    [320, 480],
  ]) {
    await open(page, `<hustings-lab style="width: ${width}px; height: ${height}px"></hustings-lab>`);
    await button(page, "Play").waitFor();
    const box = await page.locator("hustings-lab").boundingBox();
    assert.equal(box.height, height);
    const [network, play] = [
      await page.locator(".canvases").boundingBox(),
      await button(page, "Play").boundingBox(),
    ];
    assert.ok(
      network.height > 140 && network.y + network.height <= play.y,
      `the network at ${width}x${height}`,
    );
    assert.ok(play.y + play.height <= box.y + height, `Play at ${width}x${height}`);
  }
});

it(
  "has the network and Play on a phone's first screen",
  async (page) => {
    await page.goto(site.url);
    const [network, play] = [
      await page.locator(".canvases").boundingBox(),
      await button(page, "Play").boundingBox(),
    ];
    assert.ok(network.height > 200 && network.y + network.height <= play.y && play.y + play.height <= 700);
    await button(page, "Play").tap();
    await until(async () => (await count(page)) > 0);
  },
  { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true },
);

it("frees its workers when it is removed", async (page) => {
  for (const keys of [`view="measure" sizes="100" trials="10000000"`, `topology="ring:9000"`]) {
    await open(page, `<hustings-lab ${keys}></hustings-lab>`);
    await shows(page, ".status, .verdict", /^[1-9].* trials|elected/m);
    assert.ok((await seen(page, "workers")) > 0);
    await page.locator("hustings-lab").evaluate((lab) => lab.remove());
    await until(() => seen(page, "workers"), 0);
  }
});
