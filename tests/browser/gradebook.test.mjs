// The lecturer's job, from Moodle's downloads to the file that goes back.
import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { root } from "../../scripts/tools.mjs";
import { field, press, save, shows, suite } from "./support.mjs";

const { site, it } = suite();
const given = (...names) => names.map((name) => join(root, "tests/moodle", name));
const grades = (csv) => [...csv.matchAll(/,([\d.]*),100\.00,Yes/g)].map(([, grade]) => grade).join();

it("fills in Moodle's worksheet, with marks by hand that outlast the tab and the hand-ins", async (page) => {
  await page.goto(`${site.url}#view=homework`);
  await field(page, "Open a sheet").setInputFiles(given("sheet.json"));
  await press(page, "Mark");
  await field(page, "Choose files").setInputFiles(given("moodle-submissions.zip", "worksheet.csv"));
  await shows(page, ".outcome-line", "5 rows: 4 marked, 1 missing.");
  const saved = async () => (await save(page, "Save the gradebook", site.folder)).text;
  assert.equal(grades(await saved()), "100.00,66.67,100.00,100.00,");

  await press(page, "20270002");
  await shows(page, ".reasons", /Answer: \d+/);
  const points = field(page, "Points, of 2");
  await points.fill("3");
  await shows(page, ".by-hand", /from 0 to 2/);
  await points.fill("1,5");
  await field(page, "Comment").first().fill("=Nearly.");
  assert.match(await saved(), /,91\.67,.*Q1: 1\.5 of 2, marked by hand\. =Nearly\./);
  await page.evaluate(axe.source);
  assert.deepEqual((await page.evaluate(() => globalThis.axe.run("hustings-lab"))).violations, []);

  await page.reload();
  await shows(page, ".marks", /20270002[^\n]*5\.5 \/ 6/);
  await press(page, "Clear");
  await press(page, "Bring the marks back");
  assert.equal(grades(await saved()), "100.00,91.67,100.00,100.00,");

  // A correction of the sheet needs none of the files again.
  await press(page, "Build");
  await field(page, "Points").nth(1).fill("5");
  await press(page, "Mark");
  await shows(page, ".marks", /20270002[^\n]*9\.5 \/ 10/);

  assert.doesNotMatch(await page.evaluate(() => `${Object.keys(localStorage)}${window.name}`), /marks/);
  const other = await page.context().newPage();
  await other.goto(`${site.url}#view=homework`);
  await press(other, "Mark");
  assert.equal(await other.locator(".marks").count(), 0);
  await field(other, "Choose files").setInputFiles(given("moodle-submissions.zip", "worksheet.csv"));
  await shows(other, ".marks", /20270002[^\n]*9\.5 \/ 10/);
});
