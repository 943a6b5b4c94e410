// Clicks, results and settings that are easy to lose when one thing follows another.
import assert from "node:assert/strict";
import { experiment } from "../../dist/hustings.mjs";
import {
  address,
  button,
  count,
  enter,
  exported,
  field,
  frames,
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
const ENDLESS = "#v=1&view=measure&sizes=20,100&trials=10000000";
const LONG_SEARCH = "#v=1&topology=ring:30&labels=descending&view=break&reduce=false";
const results = (page) => exported(page, site.folder);

async function stopped(page, link = ENDLESS) {
  await page.goto(site.url + link);
  await shows(page, ".measure .status", /^[1-9].* left/);
  await press(page, "Stop");
  await shows(page, OUTCOME, /^Stopped/);
  return results(page);
}

it("runs a typed Trials value when Run again is clicked", async (page) => {
  await page.goto(`${site.url}#v=1&view=measure&sizes=100&trials=10`);
  await shows(page, OUTCOME, "Done.");
  await field(page, "Trials, or all").fill("30000");
  await press(page, "Run again");
  await shows(page, ".measure .status", "30,000 of 30,000 trials.");
  await shows(page, OUTCOME, "Done.");
});

it("searches typed labels when Search again is clicked", async (page) => {
  await page.goto(`${site.url}#v=1&labels=3,2,1&view=break`);
  await shows(page, ".outcome h2", "Holds");
  await field(page, "Labels").fill("3 1 3");
  await press(page, "Search again");
  await shows(page, ".outcome h2", "Violated");
});

it("stays stopped after a double click on Stop", async (page) => {
  for (const [link, selector, outcome] of [
    [ENDLESS, OUTCOME, /^Stopped/],
    [LONG_SEARCH, ".outcome", /Stopped/],
  ]) {
    await page.goto(site.url + link);
    await shows(page, ".content .status:not(.scrubber *)", /^[1-9]/);
    await button(page, "Stop").dblclick({ delay: 60 });
    await frames(page, 10);
    assert.match(await page.locator(selector).innerText(), outcome);
  }
});

it("keeps stopped results through other charts and refused values", async (page) => {
  const kept = await stopped(page);
  for (const chart of ["time", "ranks", "distribution", "messages"]) {
    await field(page, "Chart").selectOption(chart);
    await shows(page, OUTCOME, /^Stopped/);
    assert.deepEqual(await results(page), kept, chart);
  }
  for (const refused of ["many", "all"]) {
    await enter(page, "Trials, or all", refused);
    await shows(page, ".alert", new RegExp(refused));
    assert.deepEqual(await results(page), kept, refused);
  }
  await shows(page, OUTCOME, /previous settings/);
  await enter(page, "Trials, or all", "10000000");
  await shows(page, OUTCOME, /^Stopped/);
  assert.deepEqual(await results(page), kept);
});

it("gives a stopped experiment's numbers to whoever opens its link", async (page) => {
  const kept = await stopped(page);
  await address(page, /done=\d+,\d+$/);
  const friend = await page.context().newPage();
  await friend.goto(page.url());
  await shows(friend, OUTCOME, /^Stopped/);
  assert.deepEqual(await results(friend), kept);
  await enter(friend, "Values", "5");
  await address(friend, /sizes=5&trials=10000000$/);
});

it("continues a stopped experiment, to the same numbers", async (page) => {
  const kept = await stopped(page, "#v=1&view=measure&sizes=30,1000&trials=40000");
  assert.ok(kept[1].trials < 40000);
  await press(page, "Continue");
  await shows(page, OUTCOME, "Done.");
  await address(page, /trials=40000$/);
  const expected = await experiment({}, { sizes: [30, 1000], trials: 40000 });
  assert.deepEqual(
    (await results(page)).map(({ histogram }) => histogram),
    expected.map(({ histogram }) => histogram),
  );
});

it("takes a slow click on worst while the table changes, and Back returns", async (page) => {
  await page.goto(site.url + ENDLESS);
  await until(() => button(page, "worst").count(), 2);
  await button(page, "worst").last().hover();
  const before = await page.locator(".results tbody").innerText();
  await page.mouse.down();
  await until(async () => (await page.locator(".results tbody").innerText()) !== before);
  await page.mouse.up();
  await button(page, "Play").waitFor();
  await address(page, /ring:100&seed=\d+$/);
  await page.goBack();
  await shows(page, ".measure .status", /^[1-9].* of 20,000,000/);
  await page.goForward();
  await button(page, "Play").waitFor();
});

it("has a way back from a run that an embed has opened", async (page) => {
  for (const [keys, opener, view] of [
    [`view="measure" sizes="10"`, "worst", "Measure"],
    [`view="break" labels="3,1,3"`, "Watch the counterexample", "Break"],
  ]) {
    await page.goto(site.add(withScript(`<hustings-lab ${keys}></hustings-lab>`)));
    await button(page, opener).waitFor();
    const [before, entries] = [await scenario(page), await page.evaluate(() => history.length)];
    await press(page, opener);
    await press(page, "Go to the end");
    await press(page, `Back to ${view}`);
    await button(page, opener).waitFor();
    assert.deepEqual([await scenario(page), await page.evaluate(() => history.length)], [before, entries]);
  }
});

it("keeps the comparison through a preset and a change of algorithm", async (page) => {
  await page.goto(`${site.url}#v=1&compare=franklin,lelann`);
  await field(page, "Examples").selectOption({ index: 1 });
  await shows(page, ".note", /\w/);
  await shows(page, ".caption strong", "Chang-Roberts\nFranklin\nLeLann");
  await field(page, "Algorithm").selectOption("franklin");
  await shows(page, ".caption strong", "Franklin\nChang-Roberts\nLeLann");
  await field(page, "Algorithm").selectOption("hyperelect");
  await shows(page, ".alert", /^Chang-Roberts and LeLann cannot run here/);
  await press(page, "Undo");
  await field(page, "Algorithm").selectOption("peterson");
  await shows(page, ".caption strong", "Peterson\nChang-Roberts\nLeLann");
});

it("keeps a hand-made schedule through a new seed", async (page) => {
  await page.goto(`${site.url}#v=1&delay=uniform:1-3&schedule=2@9`);
  await press(page, "New seed");
  await address(page, /seed=\d+&schedule=2@9$/);
});

it("cuts a link now, in a race whose first run has ended", async (page) => {
  await page.goto(`${site.url}${WORST}&compare=hirschberg-sinclair&tab=nodes&step=14`);
  await page.getByRole("button", { name: /^P7:/ }).click();
  await press(page, "Cut link to P6");
  await address(page, /faults=link:1-2@15&.*step=14$/);
});

it("keeps the theme and the tab that were chosen before a cut", async (page) => {
  await page.goto(site.url + WORST);
  await press(page, "Use the dark theme");
  await press(page, "Nodes");
  await page.getByRole("button", { name: /^P7:/ }).click();
  await press(page, "Cut link to P6");
  await address(page, /faults=link:1-2&theme=dark&tab=nodes$/);
});

it("stays under Safari's limit on changes of address, and ends on the last edit", async (page) => {
  await page.goto(site.url + WORST);
  await address(page, /algorithm/);
  const times = await field(page, "Labels").evaluate(async (box) => {
    const [calls, replace] = [[], history.replaceState.bind(history)];
    history.replaceState = (...given) => (calls.push(performance.now()), replace(...given));
    for (let label = 10; label <= 130; label++) {
      box.value = `1,2,${label}`;
      box.dispatchEvent(new Event("change"));
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    return calls;
  });
  assert.ok(times.length > 1 && times.every((time, at) => at === 0 || time - times[at - 1] > 300));
  await address(page, /labels=1,2,130$/);
});

it("plays a scenario that a host sets and plays in one go", async (page) => {
  await page.goto(site.add(withScript(`<hustings-lab></hustings-lab>`)));
  await button(page, "Play").waitFor();
  await page.locator("hustings-lab").evaluate((lab) => {
    lab.scenario = { labels: [2, 1] };
    lab.play();
  });
  await until(() => count(page), 3);
});
