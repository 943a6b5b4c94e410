// The first screen: what it says, its formulas and glossary, and what it calls a node.
import assert from "node:assert/strict";
import { address, enter, field, press, shows, suite } from "./support.mjs";

const { site, it } = suite();
const RING = "#v=1&labels=1,7,8,3,5,6,4,2";
const TIP = "[role=tooltip]";

it("states the problem, with four rules and three formulas, one step from Learn", async (page) => {
  await page.goto(site.url);
  await shows(page, ".introduction", /^These 8 nodes must elect one leader[^.]*\.$/);
  await shows(page, ".idea", /travels clockwise/);
  assert.deepEqual(await page.locator(".rules strong").allTextContents(), [
    "Send",
    "Forward",
    "Discard",
    "Win",
  ]);
  await page.locator(".typeset math").nth(2).waitFor();
  const formulas = await page.locator(".typeset math").allTextContents();
  assert.deepEqual(formulas.map((text) => text.replaceAll("\u2062", "")).toSorted(), [
    "2n−1=15",
    "n(n+1)/2=36",
    "nHn=21.74",
  ]);
  const [base, script] = await page
    .locator(".typeset msub > *")
    .evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().bottom));
  assert.ok(script > base, "a subscript is lowered");
  await press(page, "New to this? Start with lesson 1");
  await address(page, /view=learn/);
});

it("explains a formula on hover, and a term on focus until Escape", async (page) => {
  await page.goto(site.url);
  await page.locator(".typeset .formula", { has: page.locator("msub") }).hover();
  await shows(page, TIP, /number of nodes.*harmonic number/s);
  await press(page, "Conventions");
  const term = page.locator(".conventions .term", { hasText: "unit delays" });
  await term.focus();
  await shows(page, TIP, /exactly one tick/);
  assert.equal(await term.getAttribute("aria-describedby"), await page.locator(TIP).getAttribute("id"));
  await page.keyboard.press("Escape");
  await page.locator(TIP).waitFor({ state: "hidden" });
});

it(
  "explains a term on a tap, inside a phone's screen",
  async (page) => {
    await page.goto(site.url);
    await page.locator(".introduction .term", { hasText: "leader" }).tap();
    await shows(page, TIP, /wins the election/);
    const { x, width } = await page.locator(TIP).boundingBox();
    assert.ok(x >= 0 && x + width <= 390);
    await page.locator(".header h1").tap();
    await page.locator(TIP).waitFor({ state: "hidden" });
  },
  { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true },
);

it("shows a link's places as labels, and reads a typed number as a label", async (page) => {
  await page.goto(`${site.url}${RING}&starters=2&faults=link:0-1@30`);
  await press(page, "More settings");
  assert.equal(await field(page, "Starters").inputValue(), "P8");
  assert.equal(await field(page, "Faults").inputValue(), "link:P1-P7@30");
  await enter(page, "Starters", "2");
  await address(page, /starters=P2&/);
  assert.equal(await field(page, "Starters").inputValue(), "P2");
  await press(page, "Go to the end");
  await shows(page, ".verdict", /^P8 is elected/);
});

it("says why the quadratic algorithm wins a race, and offers a ring on which it loses", async (page) => {
  await page.goto(`${site.url}${RING}&compare=franklin`);
  await page.locator(".play").waitFor();
  assert.equal(await page.locator(".remark").count(), 0, "the result is not given away");
  await press(page, "Go to the end");
  await shows(page, ".remark", /Why is Chang-Roberts cheaper than Franklin/);
  await page.locator(".remark button").click();
  await address(page, /ring:64&labels=descending/);
  await press(page, "Go to the end");
  await shows(page, ".line", /2,080 messages.*256 messages/s);
  assert.equal(await page.locator(".remark").count(), 0);
});

it("leaves the thousands on an axis as numbers", async (page) => {
  await page.goto(`${site.url}#v=1&view=measure&sizes=2000&trials=2`);
  await shows(page, ".measure .plot", /^10k$/m);
});
