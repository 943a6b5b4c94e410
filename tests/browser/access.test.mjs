// Screen readers, keyboards and reduced motion.
import assert from "node:assert/strict";
import axe from "axe-core";
import { address, count, enter, field, frames, press, shows, suite, until, WORST } from "./support.mjs";

const { site, it } = suite();
const focusName = (page) =>
  page
    .locator("hustings-lab")
    .evaluate(({ shadowRoot: { activeElement: element } }) =>
      element ? (element.ariaLabel ?? element.labels?.[0]?.textContent ?? element.textContent) : "",
    );

async function tabTo(page, name, key = "Tab") {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press(key);
    if ((await focusName(page)).startsWith(name)) return;
  }
  assert.fail(`${key} never reaches ${name}`);
}

for (const colorScheme of ["light", "dark"]) {
  it(
    `passes axe in the ${colorScheme} theme`,
    async (page) => {
      const found = [];
      const audit = async (place) => {
        await page.mouse.move(0, 0);
        if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() =>
          globalThis.axe.run({
            iframes: false,
            resultTypes: ["violations"],
            rules: { "target-size": { enabled: true } },
          }),
        );
        found.push(
          ...violations.flatMap(({ id, nodes }) =>
            nodes.map(({ html }) => `${place}: ${id}: ${html.slice(0, 120)}`),
          ),
        );
      };
      const visit = async (keys, selector) => {
        await page.goto(`${site.url}#v=1&${keys}`);
        await page.locator(selector).first().waitFor();
      };
      await visit("v=9", ".alert button");
      await audit("a broken link");
      await visit("algorithm=refai-torus-3d&starters=0&step=3", ".rules [aria-current]");
      await press(page, "More settings");
      await enter(page, "Seed", "x");
      await audit("the settings");
      // The colours of the other drawers are those of the settings.
      for (const name of colorScheme === "light" ? ["Share", "Compare", "Gallery"] : []) {
        await press(page, name);
        await audit(name);
      }
      for (const name of ["Close the drawer", "Nodes"]) await press(page, name);
      await page.locator(".roster button").first().click();
      await audit("the inspector");
      await visit("labels=3,1,3&compare=lelann&step=end", ".verdict");
      await press(page, "Space-time");
      await page.getByText("Data", { exact: true }).click();
      await audit("side by side");
      await visit("topic=write", ".manual h3");
      await audit("Help");
      await visit("view=measure&sizes=10,20", "text=Done.");
      await audit("Measure");
      await visit("labels=3,1,3&view=break", "text=Violated");
      await audit("Break");
      await visit("labels=3,1,2&exercise=best", ".tiles");
      await press(page, "Check");
      await page.locator(".exercise .good").waitFor();
      await audit("an exercise");
      await visit("view=papers", ".claim");
      for (const card of await page.locator(".claim").all()) await shows(card, ".finding", /Measured/);
      await audit("Papers");
      await page.goto(`${site.url}course-page.html`);
      await page.locator("#race canvas").first().waitFor();
      await audit("the course page");
      assert.deepEqual(found, []);
    },
    { colorScheme },
  );
}

it("does the main job, and cuts a link, by keyboard alone", async (page) => {
  const { keyboard } = page;
  await page.goto(site.url);
  await page.locator(".play").waitFor();
  await tabTo(page, "Labels");
  await keyboard.press("ControlOrMeta+A");
  await keyboard.type("3 2 1\n");
  await tabTo(page, "Play");
  await keyboard.press("ArrowRight");
  await address(page, /labels=3,2,1&step=0$/);
  await tabTo(page, "Timeline");
  await keyboard.press("End");
  await shows(page, ".announcer", /P3 is elected after 6 messages/);
  await keyboard.press("Home");

  await tabTo(page, "Nodes");
  await keyboard.press("Enter");
  await tabTo(page, "P2:");
  await keyboard.press("Enter");
  await tabTo(page, "Cut link to P1");
  await keyboard.press("Enter");
  await address(page, /faults=link:1-2/);
  assert.equal(await focusName(page), "Mend link to P1");
  await keyboard.press("Escape");
  assert.equal(await focusName(page), "Nodes");

  await tabTo(page, "Gallery", "Shift+Tab");
  await keyboard.press("Enter");
  await tabTo(page, "Chang-Roberts");
  await keyboard.press("Escape");
  assert.equal(await focusName(page), "Gallery");
  await keyboard.press("Enter");
  await tabTo(page, "LeLann");
  await keyboard.press("Enter");
  await address(page, /lelann/);
  await tabTo(page, "Play");
});

it("reaches Play from the first Tab stop, and tells a screen reader the whole election", async (page) => {
  const { keyboard } = page;
  await page.goto(`${site.url}#v=1&labels=3,1,2`);
  await page.locator(".play").waitFor();
  await keyboard.press("Tab");
  assert.equal(await focusName(page), "Skip to Play");
  await keyboard.press("Enter");
  assert.equal(await focusName(page), "Play");

  const spoken = ".announcer[aria-live=polite]";
  await keyboard.press("ArrowRight");
  await shows(page, spoken, /^P3 .*\. P1 .*\. P2 .*\. Tick 0\. 3 candidates\. 3 messages so far\.$/);
  await page.goto(`${site.url}#v=1&algorithm=bully&labels=1,2,3&faults=crash:2@0-20`);
  await page.locator(spoken).evaluate((region) => {
    globalThis.said = [];
    const hear = () => globalThis.said.push(region.textContent);
    new MutationObserver(hear).observe(region, { childList: true, characterData: true, subtree: true });
  });
  await field(page, "Speed").selectOption("4");
  await press(page, "Play");
  await shows(page, spoken, /P3 is elected/);
  assert.match(
    await page.evaluate(() => globalThis.said.join("\n")),
    /P2 is now the leader[^]*P2 steps down/,
  );
});

it("lets the keyboard pass through an embed", async (page) => {
  await page.goto(`${site.url}course-page.html`);
  await page.locator("#race .play").waitFor();
  const inFrame = () => page.evaluate(() => document.activeElement.tagName === "IFRAME");
  for (let presses = 0; presses < 150 && !(await inFrame()); presses++) await page.keyboard.press("Tab");
  assert.ok(await inFrame());
});

for (const reducedMotion of ["reduce", "no-preference"]) {
  it(
    `draws between ticks only if motion is welcome (${reducedMotion})`,
    async (page) => {
      await page.goto(`${site.url}${WORST}&step=0`);
      await until(() => count(page), 8);
      await frames(page, 2);
      await press(page, "Play");
      const [pictures, counts] = await page.locator(".canvases [role=img]").evaluate(async (canvas) => {
        const [looks, labels] = [new Set(), new Set()];
        for (let frame = 0; frame < 12; frame++) {
          await globalThis.afterFrames(1);
          looks.add(canvas.toDataURL());
          labels.add(canvas.ariaLabel);
        }
        return [looks.size, labels.size];
      });
      assert.equal(pictures <= counts, reducedMotion === "reduce");
    },
    { reducedMotion },
  );
}
