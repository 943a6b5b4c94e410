// Measure, Papers and Break.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { experiment, run } from "../../dist/hustings.mjs";
import {
  address,
  button,
  count,
  dist,
  enter,
  exported,
  field,
  OUTCOME,
  frames,
  press,
  save,
  scenario,
  seen,
  shows,
  suite,
  until,
} from "./support.mjs";

const { site, it } = suite();
const SWEEP = "#v=1&view=measure&sizes=10,40,90&trials=300";
const expected = await experiment({}, { sizes: [10, 40, 90], trials: 300 });
const numbers = (results) =>
  results.map(({ n, mean, variance, histogram }) => [n, mean, variance, histogram]);

it("sweeps, charts and exports", async (page) => {
  await page.goto(site.url);
  await press(page, "Measure");
  await enter(page, "Values", "10 40 90");
  await enter(page, "Trials, or all", "300");
  await shows(page, ".measure .status", "900 of 900 trials.");
  await shows(page, OUTCOME, "Done.");
  await address(page, /view=measure&sizes=10,40,90&trials=300$/);
  assert.ok((await seen(page, "hired")) > 0);
  assert.deepEqual(numbers(await exported(page, site.folder)), numbers(expected));
  const rows = (await save(page, "Export CSV", site.folder)).text.trim().split("\n");
  assert.equal(rows.length, 4);
  assert.match(rows[0], /mean/);
  for (const chart of ["time", "distribution", "tail", "ranks", "messages"]) {
    await field(page, "Chart").selectOption(chart);
    await shows(page, OUTCOME, "Done.");
    assert.match((await save(page, "Export SVG", site.folder)).text, /^<svg[^]*<text[^]*<\/svg>\s*$/);
  }
});

it("opens the worst trial from the table, and the worst ring found from the chart", async (page) => {
  await page.goto(site.url + SWEEP);
  await shows(page, OUTCOME, "Done.");
  await button(page, "worst").last().click();
  await press(page, "Go to the end");
  assert.equal(await count(page), expected[2].max);

  await press(page, "Measure");
  await shows(page, OUTCOME, "Done.");
  await frames(page, 2);
  const spot = await page.locator(".plot").evaluate((plot) => {
    const { left, right, top, bottom } = plot.getBoundingClientRect();
    for (let clientY = top; clientY < bottom; clientY += 10)
      for (let clientX = right; clientX > left; clientX -= 10) {
        plot.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        if (plot.style.cursor === "pointer") return [clientX, clientY + 4];
      }
    throw new Error("no trial can be clicked");
  });
  await page.mouse.move(...spot);
  await shows(page, ".tip", /^Worst found for Chang-Roberts, n = 90: 4,095 messages/);
  await page.mouse.click(...spot);
  await press(page, "Go to the end");
  assert.equal(await count(page), (90 * 91) / 2);
});

it("finds a program's cost in Write, plays its worst ring, and forgets it after an edit", async (page) => {
  const program = readFileSync(join(dist, "../src/program/examples/chang_roberts.py"), "utf8");
  await page.goto(
    `${site.url}#v=1&view=write&sizes=2-7&topology=ring:6&program=${encodeURIComponent(program)}`,
  );
  await press(page, "Cost");
  const summary = "Worst: n(n + 1)/2. Mean: nHₙ. Best: 2n − 1.";
  await shows(page, ".cost [role=status]", summary);
  await enter(page, "Your curve", "n^2/2");
  await shows(page, ".cost .plot", /Your curve/);
  await press(page, "Play the worst ring");
  await until(async () => (await count(page)) > 0);
  await press(page, "Go to the end");
  assert.equal(await count(page), 21);
  await press(page, "Cost");
  assert.equal(await page.locator(".cost [role=status]").textContent(), summary);
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("# changed");
  await page.locator(".cost").waitFor({ state: "detached" });
});

it("stops, and keeps what was measured", async (page) => {
  await page.goto(`${site.url}#v=1&view=measure&sizes=100&trials=10000000`);
  await shows(page, ".measure .status", /^[1-9].* left/);
  await press(page, "Stop");
  await shows(page, OUTCOME, /Stopped/);
  const [kept] = await exported(page, site.folder);
  assert.ok(kept.trials > 0 && kept.trials < 1e7);
  await frames(page, 10);
  assert.deepEqual(await exported(page, site.folder), [kept]);
});

it("shows failed elections, and opens one", async (page) => {
  await page.goto(`${site.url}#v=1&view=measure&faults=link:0-1&sizes=6&trials=20`);
  await shows(page, OUTCOME, /20 elections failed/);
  await press(page, "failed");
  await press(page, "Go to the end");
  await page.locator(".verdict.bad").waitFor();
});

it("explains a request that could not finish, instead of starting it", async (page) => {
  for (const keys of ["sizes=30&trials=all", "labels=descending&sizes=1000000"]) {
    await page.goto("about:blank");
    await page.goto(`${site.url}#v=1&view=measure&${keys}`);
    await shows(page, OUTCOME, "Not started.");
    await shows(page, ".alert", /30|1,?000,?000/);
    assert.equal(await seen(page, "hired"), 0);
  }
  await enter(page, "Values", "10");
  await shows(page, OUTCOME, "Done.");
  await shows(page, ".alert", "");
});

it(
  "gives the same numbers where the host refuses workers",
  async (page) => {
    const policy = { "content-security-policy": "worker-src 'none'" };
    await page.goto(site.add(readFileSync(join(dist, "index.html")), policy) + SWEEP);
    await shows(page, OUTCOME, "Done.");
    assert.equal(await seen(page, "workers"), 0);
    assert.deepEqual(numbers(await exported(page, site.folder)), numbers(expected));
    await press(page, "Break");
    await shows(page, ".outcome h2", "Holds");
  },
  { expected: /worker-src/ },
);

it("searches for the survey's claim only when asked, and can stop and go on", async (page) => {
  await page.goto(`${site.url}#v=1&view=papers`);
  const card = page.locator("[data-claim=resilience]");
  const press = (name) => card.getByRole("button", { name, exact: true }).click();
  await press("Run the searches");
  await shows(card, ".finding", /[2-5] of 6 searches/);
  await press("Stop");
  await shows(card, ".status", /^$/);
  await press("Run the searches");
  await shows(card, ".finding", /[3-6] of 6 searches/);
  await card.getByText("More numbers").click();
  await shows(card, "details table", /first\s*0\s*holds.*first\s*1\s*violated.*second\s*1\s*holds/s);
});

it("hunts on other workers where Break cannot finish", async (page) => {
  await page.goto(`${site.url}#v=1&view=break&algorithm=itai-rodeh&topology=ring:2&range=1000000000`);
  await shows(page, ".outcome", /Incomplete.*No failure was found in [\d,]+ random run/s);
  const runs = async () =>
    Number(/([\d,]+) random run/.exec(await page.locator(".outcome").innerText())[1].replaceAll(",", ""));
  const before = await runs();
  await page.getByRole("button", { name: "Try ten times as many runs" }).click();
  await shows(page, ".outcome", new RegExp(`found in (?!${before} )`));
  assert.ok((await runs()) >= 10 * before);
  assert.ok(await page.evaluate(() => seen.hired > 1 || navigator.hardwareConcurrency === 1));
});

it("rules on every claim in Papers", async (page) => {
  await page.goto(`${site.url}#v=1&view=papers`);
  const cards = page.locator(".claim");
  await cards.first().waitFor();
  assert.ok((await cards.count()) >= 15);
  for (const card of await cards.all()) {
    await shows(card, ".ruling", /^(confirmed|holds as a bound|not reproduced|misprint|not settled)$/);
    await shows(card, ".finding", /Measured now: \S/);
    await card.getByRole("img", { name: /^The claim .* against the measurements$/ }).waitFor();
  }
  const sized = cards.filter({ has: field(page, "Nodes, N") }).first();
  await sized.getByText("More numbers").click();
  const before = await sized.locator("table").innerText();
  await enter(sized, "Nodes, N", "many");
  await shows(sized, "[role=alert]", /N=many/);
  assert.equal(await sized.locator("table").innerText(), before);
  await enter(sized, "Nodes, N", "729");
  await shows(sized, ".finding", /on 729 nodes/);
  assert.notEqual(await sized.locator("table").innerText(), before);

  await cards.last().locator(".links button").first().click();
  await page.locator(".measure, .watch").waitFor();
  assert.equal(await page.locator(".lab").evaluate((lab) => lab.scrollTop), 0);
});

it("finds each lesson's counterexample, and plays it", async (page) => {
  await page.goto(`${site.url}#v=1&labels=3,2,1&view=break`);
  const lessons = page.locator(".card");
  await shows(page, ".outcome h2", "Holds");
  const total = await lessons.count();
  assert.ok(total >= 6);
  for (let at = 0; at < total; at++) {
    await lessons.nth(at).click();
    await shows(page, ".outcome h2", "Violated");
    const lesson = await scenario(page);
    await press(page, "Watch the counterexample");
    await press(page, "Go to the end");
    const { ok, verdict } = await run(await scenario(page));
    assert.equal(ok, false);
    await shows(page, ".verdict.bad", verdict);
    await press(page, "Break");
    assert.deepEqual(await scenario(page), lesson);
  }
});

it("says what holds, and plays the schedule with the most messages", async (page) => {
  await page.goto(`${site.url}#v=1&labels=1,2,3,4&view=break`);
  await field(page, "Every arrangement of labels").check();
  await address(page, /vary=labels/);
  await press(page, "Watch the most: 10 messages");
  await press(page, "Go to the end");
  assert.equal(await count(page), 10);
});

it("stops a search without claiming that it holds", async (page) => {
  await page.goto(`${site.url}#v=1&topology=ring:30&labels=descending&view=break&reduce=false`);
  await shows(page, ".break .status", /states/);
  await press(page, "Stop");
  await shows(page, ".outcome", /Incomplete[^]*nothing is proved/);
  await until(() => seen(page, "workers"), 0);
});
