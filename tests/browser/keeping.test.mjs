// What a user has typed or measured is not lost.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { experiment } from "../../dist/hustings.mjs";
import {
  button,
  enter,
  exported,
  field,
  OUTCOME,
  heard,
  press,
  scenario,
  shows,
  suite,
  until,
} from "./support.mjs";

const { site, it } = suite();

it("keeps a stopped experiment while another view is shown", async (page) => {
  await page.goto(`${site.url}#v=1&view=measure&sizes=100&trials=10000000`);
  await shows(page, ".measure .status", /^[1-9].* left/);
  await press(page, "Stop");
  const kept = await exported(page, site.folder);
  await press(page, "worst");
  await button(page, "Play").waitFor();
  await press(page, "Measure");
  await shows(page, OUTCOME, /Stopped/);
  assert.deepEqual(await exported(page, site.folder), kept);
});

it("carries an experiment on from where it was left, to the same numbers", async (page) => {
  await page.goto(`${site.url}#v=1&view=measure&sizes=1000&trials=40000`);
  await shows(page, ".measure .status", /^[1-9]/);
  await press(page, "Watch");
  await press(page, "Measure");
  assert.match(await page.locator(".measure .status").innerText(), /^[1-9]/);
  await shows(page, OUTCOME, "Done.");
  const [[found], [expected]] = [
    await exported(page, site.folder),
    await experiment({}, { sizes: [1000], trials: 40000 }),
  ];
  assert.deepEqual(found.histogram, expected.histogram);
});

it("keeps the author's prompt while Share is closed, and warns of a solved exercise", async (page) => {
  await page.goto(`${site.url}#v=1&labels=3,2,1`);
  await press(page, "Share");
  await field(page, "Exercise").selectOption("worst");
  await shows(page, ".caveat", /already a solution/);
  await field(page, "Prompt").fill("Make it costly.");
  await press(page, "Share");
  await press(page, "Share");
  assert.equal(await field(page, "Prompt").inputValue(), "Make it costly.");
  assert.match(await field(page, "Link to this step").inputValue(), /exercise=worst&prompt=Make/);
});

it("undoes whatever replaced typed work", async (page) => {
  await page.goto(`${site.url}#v=1&algorithm=floodmax&topology=graph:0-1,1-2&labels=30,10,40`);
  await button(page, "Play").waitFor();
  const typed = await scenario(page);
  assert.ok(await button(page, "Undo").isDisabled());
  await press(page, "New seed");
  await shows(page, ".alert", /now random/);
  await field(page, "Algorithm").selectOption("hyperelect");
  await shows(page, ".alert", /^Network.*Undo/);
  await press(page, "Undo");
  await press(page, "Undo");
  assert.deepEqual(await scenario(page), typed);
  assert.ok(await button(page, "Undo").isDisabled());
});

it("keeps the ring's size when a new seed replaces its labels", async (page) => {
  await page.goto(`${site.url}#v=1&labels=3,1,2`);
  await press(page, "New seed");
  await until(async () => (await scenario(page)).topology, "ring:3");
  await enter(page, "Size", "20");
  await until(async () => (await scenario(page)).topology, "ring:20");
});

it("keeps side by side the algorithms that fit", async (page) => {
  await page.goto(`${site.url}#v=1&compare=bully,franklin,peterson`);
  await shows(page, ".alert", /leaves out Bully/);
  await shows(page, ".caption strong", "Chang-Roberts\nFranklin\nPeterson");
});

it("opens a file that is too long for a link, with no error", async (page) => {
  const path = join(site.folder, "long.json");
  writeFileSync(path, JSON.stringify({ labels: Array.from({ length: 200_000 }, (_, at) => at) }));
  await page.goto(site.url);
  await press(page, "Your work");
  await field(page, "Open a file").setInputFiles(path);
  await shows(page, ".alert[data-kind=note]", /as a file/);
  assert.deepEqual(await heard(page, "error"), []);
});

it("lists the settings in force and the user's work, and clears it for the next person", async (page) => {
  await page.goto(`${site.url}#v=1&algorithm=floodmax&topology=graph:0-1,1-2&loss=0.1`);
  await press(page, "Remove the setting Loss");
  assert.equal((await scenario(page)).loss, undefined);
  await press(page, "Gallery");
  await page.locator(".card").first().click();
  await page.reload();
  await press(page, "Your work");
  await page.locator(".your-work .card").click();
  assert.equal((await scenario(page)).topology, "graph:0-1,1-2");
  await press(page, "Your work");
  await press(page, "On a shared computer? Clear your work");
  await press(page, "Clear everything");
  await shows(page, ".alert", /has been removed/);
  assert.equal((await scenario(page)).algorithm, "chang-roberts");
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
  assert.ok(await button(page, "Undo").isDisabled());
});

it("steps by remote control in projector mode, whatever was clicked last", async (page) => {
  await page.goto(site.url);
  await press(page, "Projector mode");
  await press(page, "Gallery");
  await page.locator(".card").first().click();
  for (const [step, before] of [
    [0, () => {}],
    [1, () => press(page, "Events")],
    [2, () => field(page, "Algorithm").focus()],
  ]) {
    await before();
    await page.keyboard.press("PageDown");
    await until(async () => String((await scenario(page)).step), String(step));
  }
  assert.equal((await scenario(page)).algorithm, "chang-roberts");
});
