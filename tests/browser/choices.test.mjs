// The author's choices in Share, and what they do to links, files and pictures.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import {
  address,
  button,
  field,
  frames,
  press,
  save,
  shows,
  suite,
  until,
  withScript,
  WORST,
} from "./support.mjs";

const { site, it } = suite();
const link = (page) => field(page, "Link to this step").inputValue();
const picture = async (page) => (await save(page, "SVG picture", site.folder)).text;

it("offers nothing to copy or save while its choices are refused", async (page) => {
  await page.goto(`${site.url}#v=1&labels=3,1,3`);
  await press(page, "Share");
  await field(page, "Exercise").selectOption("worst");
  await shows(page, ".share [role=status]", /exercise/);
  const names = [
    "Copy the link to this step",
    "Copy the iframe snippet",
    "Offline page",
    "Save the scenario",
  ];
  for (const name of names) assert.ok(await button(page, name).isDisabled(), name);
  await button(page, names[0]).click({ force: true });
  await shows(page, ".share [role=status]", /exercise/);
  await field(page, "Exercise").selectOption("");
  for (const name of names) assert.ok(await button(page, name).isEnabled(), name);
});

it("keeps the lecturer's prompt through a reload, a preset and a new link", async (page) => {
  await page.goto(site.url + WORST);
  await press(page, "Share");
  await field(page, "Prompt").pressSequentially("Who wins? Why?");
  await address(page, /prompt=Who%20wins.*Why/);
  await field(page, "Examples").selectOption({ index: 1 });
  assert.match(await link(page), /prompt=Who%20wins/);
  await page.evaluate(() => (location.hash = "v=1&labels=1,2&prompt=Another"));
  await until(() => link(page), /labels=1,2&prompt=Another$/);
  await field(page, "Prompt").fill("Last");
  await address(page, /prompt=Last$/);
  await page.reload();
  await press(page, "Share");
  assert.equal(await field(page, "Prompt").inputValue(), "Last");
});

it("follows the page's theme until the author chooses one", async (page) => {
  await page.goto(`${site.url}${WORST}&theme=dark`);
  await press(page, "Share");
  await press(page, "Use the light theme");
  assert.match(await link(page), /theme=light/);
  await field(page, "Theme").selectOption("");
  assert.doesNotMatch(await link(page), /theme/);
});

it("draws pictures with its own theme and panels", async (page) => {
  await page.goto(`${site.url}${WORST}&step=end`);
  await press(page, "Share");
  const light = await picture(page);
  assert.match(light, /is elected[^]*Worst case/);
  assert.doesNotMatch(light, /#1a1e26|Space-time/i);
  await field(page, "Theme").selectOption("dark");
  for (const panel of ["Chart", "Verdict"]) await field(page, panel).uncheck();
  await field(page, "Space-time").check();
  const dark = await picture(page);
  assert.match(dark, /#1a1e26[^]*Space-time/i);
  assert.doesNotMatch(dark, /is elected|Worst case/);
  await page.locator(".lab[data-theme=light]").waitFor();
});

it("keeps an untried exercise's chart out of its picture", async (page) => {
  await page.goto(`${site.url}${WORST}&exercise=count`);
  await press(page, "Share");
  assert.doesNotMatch(await picture(page), /Worst case|is elected/);
});

it("saves the whole playground from an embed, with its licences", async (page) => {
  await page.goto(
    site.add(withScript(`<hustings-lab labels="3,2,1" panels="network" controls="share"></hustings-lab>`)),
  );
  await press(page, "Share");
  const { path, text } = await save(page, "Offline page", site.folder);
  assert.match(text, /Hustings is under the MIT licence[^]*It includes preact/);
  await page.goto(pathToFileURL(path).href);
  assert.equal(await field(page, "Labels").inputValue(), "3,2,1");
  await button(page, "Measure").waitFor();
});

it("shares the open tab and the 3D view", async (page) => {
  const drawing = async (within) => {
    await frames(within, 3);
    return within
      .locator(".canvases canvas")
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  };
  await page.goto(`${site.url}#v=1&algorithm=refai-torus-3d&step=3`);
  await press(page, "Events");
  let before = await drawing(page);
  for (const change of [() => press(page, "Turn left"), () => field(page, "Layers").check()]) {
    await change();
    const sent = await drawing(page);
    assert.notEqual(sent, before);
    before = sent;
    await press(page, "Share");
    const friend = await page.context().newPage();
    await friend.goto(await link(page));
    await shows(friend, ".explain [aria-pressed=true]", "Events");
    await until(async () => (await drawing(friend)) === sent);
    await friend.close();
    await press(page, "Share");
  }
});
