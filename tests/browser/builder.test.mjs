// The lecturer's side of homework: building a sheet, saving it, and marking in the page.
import assert from "node:assert/strict";
import axe from "axe-core";
import { writeHandIn, toLink } from "../../dist/hustings.mjs";
import { zip } from "../zips.mjs";
import { begin, changRoberts, question, SHEET } from "./students.mjs";
import { button, enter, field, press, save, shows, suite, until } from "./support.mjs";

const { site, it } = suite();
const assignment = JSON.stringify(SHEET);
const EDIT = await toLink({ view: "homework", assignment });
const kinds = (page) =>
  page
    .locator(".entry select")
    .evaluateAll((menus) =>
      menus.filter((menu) => menu.labels[0]?.textContent === "Kind").map(({ value }) => value),
    );
const fileOf = async (student, answers) => (await writeHandIn(SHEET, { student, answers })).file;

async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (given) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of given) transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]),
  );
  await page.locator(".homework, .canvases").first().dispatchEvent("drop", { dataTransfer });
}

it("refuses a question that hangs on a hidden draw, until its scenario is changed", async (page) => {
  await page.goto(`${site.url}#v=1&algorithm=bully&topology=complete:6&delay=uniform:1-10&view=homework`);
  await press(page, "New sheet");
  await page.getByRole("button", { name: /^Count/ }).click();
  await shows(page, ".finding", /^Refused/);
  await press(page, "Hand out");
  await shows(page, ".hand-out", /correct question 1/);
  for (const name of ["Offline page", "SCORM package", "Copy the link for students"])
    assert.equal(await button(page, name).getAttribute("aria-disabled"), "true");
  await press(page, "Build");
  await field(page, "Prompt").fill("Count them.");
  await press(page, "Change the scenario");
  await page.reload();
  await press(page, "More settings");
  await enter(page, "Delay", "unit");
  await press(page, "Use this scenario");
  await shows(page, ".finding", /^Ready/);
  assert.equal(await field(page, "Prompt").inputValue(), "Count them.");
  await field(page, "Points").fill("many");
  await shows(page, ".finding", /^Refused.*many/);
});

it("loses no work to a reload, a removal or another sheet", async (page) => {
  await page.goto(site.url + EDIT);
  await field(question(page, 2), "Prompt").pressSequentially("Worst, please");
  await press(question(page, 2), "Move up");
  await press(question(page, 3), "Remove");
  await shows(question(page, 3), ".asking", /answers to this question will no longer count/);
  await press(page, "Remove it anyway");
  assert.deepEqual(await kinds(page), ["worst", "count", "break", "program"]);
  await press(page, "Put it back");
  await page.reload();
  await until(() => kinds(page), ["worst", "count", "survivors", "break", "program"]);
  await press(page, "All sheets");
  assert.equal(await page.locator(".ready .card").count(), 9);
  await page.locator(".ready .card").first().click();
  await press(page, "Delete the sheet");
  await press(page, "Put it back");
  await press(page, "All sheets");
  await page.locator(".yours .card", { hasText: /Rings/ }).click();
  assert.equal(await field(question(page, 1), "Prompt").inputValue(), "Worst, please");
});

it("opens each form of a sheet again, and leaves the lecturer's program out of all", async (page) => {
  const program = changRoberts("label > self.label or 'secret' == 0");
  await page.goto(site.url + (await toLink({ program, topology: "ring:4", view: "homework" })));
  await press(page, "New sheet");
  await page.getByRole("button", { name: /^Write a program/ }).click();
  await press(page, "Hand out");
  const [offline, file] = [
    await save(page, "Offline page", site.folder),
    await save(page, "Sheet file", site.folder),
  ];
  const link = await field(page, "Link for students").inputValue();
  assert.doesNotMatch(file.text, /secret/);
  for (const reopen of [
    () => field(page, "Open a sheet").setInputFiles(file.path),
    () => field(page, "Open a sheet").setInputFiles(offline.path),
    () => enter(page, "Or paste a sheet's link", link),
  ]) {
    await press(page, "Build");
    await press(page, "Delete the sheet");
    await reopen();
    await press(page, "Hand out");
    assert.equal((await save(page, "Sheet file", site.folder)).text, file.text);
  }
});

it("previews any student's sheet, and marks the lecturer's answers", async (page) => {
  await page.goto(site.url + EDIT);
  await press(page, "Preview");
  await enter(page, "Preview as student", "s1042");
  const labels = await page.locator(".labels").first().innerText();
  await field(question(page, 1), "Your answer").fill("1");
  await press(page, "Mark my answers");
  await shows(question(page, 1), ".mark", /messages/);
  await page.goto(site.url + (await toLink({ assignment })));
  await begin(page, "s1042");
  assert.equal(await page.locator(".labels").first().innerText(), labels);
  assert.equal(await field(question(page, 1), "Your answer").inputValue(), "");
});

it("marks what is dropped, can be stopped, and lets no hand-in replace the sheet", async (page) => {
  await page.goto(site.url);
  await page.locator(".canvases").waitFor();
  const zipped = zip({ "a/one.json": await fileOf("s1001", ["1"]), "b/one.json": "?" });
  await drop(page, { "sheet.json": assignment, "class.zip": zipped });
  await shows(page, ".marks", /s1001[^\n]*0 \/ 10/);
  assert.equal(await page.locator(".marks tbody tr").count(), 2);

  const easier = JSON.stringify({ ...SHEET, title: "Easy", questions: [{ labels: [1], exercise: "count" }] });
  await drop(page, { "late.json": await fileOf("=1+1", ["1"]), "mine.json": easier });
  await shows(page, ".homework", /mine.json is another sheet[^]*=1\+1[^\n]*0 \/ 10/);
  assert.doesNotMatch((await save(page, "Save the CSV", site.folder)).text, /^"?=/m);

  const slow = {};
  for (let at = 0; at < 200; at++)
    slow[`${at}.json`] = await fileOf(`t${at}`, [
      "",
      "",
      "",
      "",
      changRoberts(`label + ${at} > self.label + ${at}`),
    ]);
  await drop(page, slow);
  await shows(page, ".outcome-line", /\d+ of \d+/);
  await press(page, "Stop");
  await shows(page, ".outcome-line", /^Stopped/);
  assert.equal(await page.locator(".marks").count(), 0);
});

for (const colorScheme of ["light", "dark"]) {
  it(
    `passes axe in the ${colorScheme} theme, and fits a phone`,
    async (page) => {
      const found = [];
      const audit = async (place, selector) => {
        await page.locator(selector).first().waitFor();
        await page.mouse.move(0, 0);
        if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
        const options = { resultTypes: ["violations"], rules: { "target-size": { enabled: true } } };
        const { violations } = await page.evaluate((given) => globalThis.axe.run(given), options);
        for (const { id, nodes } of violations)
          found.push(...nodes.map(({ html }) => `${place}: ${id}: ${html.slice(0, 120)}`));
        if (await page.locator(".lab").evaluate((lab) => lab.scrollWidth > lab.clientWidth))
          found.push(`${place}: too wide`);
      };
      await page.goto(`${site.url}#v=1&view=homework`);
      await audit("all sheets", ".ready");
      await page.goto(site.url + EDIT);
      await audit("Build", ".entry[data-state=ready]");
      await press(page, "Hand out");
      await audit("Hand out", ".hand-out");
      await press(page, "Mark");
      await drop(page, { "one.json": await fileOf("s1001", ["1", "", "", "", "x = 1\n"]), "two.txt": "?" });
      await press(page, "s1001");
      await audit("Mark", ".reasons");
      await page.goto(site.url + (await toLink({ assignment })));
      await audit("the id", ".start");
      await begin(page, "s1001");
      await page.locator(".survivors button").first().click();
      await audit("a sheet", ".cm-content");
      await page.goto(`${site.url}#v=1&labels=3,1,2&exercise=break`);
      await audit("practice", ".exercise .form");
      assert.deepEqual(found, []);
    },
    { colorScheme, ...(colorScheme === "dark" && { viewport: { width: 390, height: 720 } }) },
  );
}

it("adds no question from a refused field, and then shows the one that it has added", async (page) => {
  await page.goto(site.url + EDIT);
  await press(page, "Set up another");
  await field(page, "Size").fill("ring:x");
  await field(page, "Size").blur();
  await press(page, "Add the question");
  await shows(page, ".alert[role=alert]", /^Network = ring:x/);
  await enter(page, "Size", "ring:9");
  await press(page, "Add the question");
  await shows(question(page, 6), "p > strong", /ring:9/);
  await until(async () => (await question(page, 6).boundingBox()).y < 700);
  await press(page, "All sheets");
  await shows(page, ".yours small", /^6 questions · edited /);
});
