// A sheet with tests and a text, from the builder to the student and back to the marks.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { fromLink } from "../../dist/hustings.mjs";
import { begin, changRoberts, line, question, writeProgram } from "./students.mjs";
import { button, field, press, save, shows, suite } from "./support.mjs";

const { site, it } = suite();
const HIDDEN =
  "from hustings.testing import *\n@test\ndef secret_test(): assert run(labels=[1, 2]).messages == 3";
const SOLUTION = changRoberts("label > self.label or 'secret_solution' == 0");

it("keeps hidden tests and the solution from students, and marks with the tests and by hand", async (page) => {
  await page.goto(`${site.url}#v=1&topology=ring:4&view=homework`);
  await press(page, "New sheet");
  await page.getByRole("button", { name: /^Write a program/ }).click();
  await field(page, "Points").fill("8");
  await field(page, "PREV (a one-way ring)").check();
  await field(page, "Who starts").selectOption("Some nodes, at random");
  await field(page, "Number of starters").fill("3");
  await field(page, "Who starts").selectOption("All nodes, at once");
  await press(page, "Tests");
  await press(page, "Add tests");
  await press(page, "Hidden tests");
  await press(page, "Add hidden tests");
  await field(page, "Hidden tests").fill(`${HIDDEN}\n`);
  await page.keyboard.type("run().mess");
  await shows(page, ".cm-tooltip-autocomplete", /messages/);
  await field(page, "Hidden tests").fill(HIDDEN);
  await press(page, "Your solution");
  await field(page, "Your solution").fill(SOLUTION);
  await shows(page, ".results", /1\/1[^]*2\/2[^]*hidden[^]*1\/1/);
  await page.getByRole("button", { name: /^Explain in words/ }).click();
  await field(question(page, 2), "Prompt").fill("Why does {P4} win?");

  await press(page, "Hand out");
  await shows(page, ".hand-out", /Keep the sheet file[^]*SCORM cannot keep the hidden tests/);
  assert.equal(await button(page, "SCORM package").getAttribute("aria-disabled"), "true");
  const own = await save(page, "Sheet file", site.folder);
  assert.deepEqual(own.text.match(/secret\w+/g), ["secret_test"]);
  const offline = await save(page, "Offline page", site.folder);
  const texts = [/-lab page link="[^"]*"/.exec(offline.text)[0]];
  for (const name of ["Link for students", "Iframe snippet", "Element snippet"])
    texts.push(await field(page, name).inputValue());
  for (const text of texts) {
    const { assignment } = await fromLink(/#v=[^"]*/.exec(text)[0]);
    assert.match(assignment, /is_always_right/);
    assert.doesNotMatch(text + assignment, /secret/);
  }
  assert.doesNotMatch(offline.text, /secret_/);

  const student = await page.context().newPage();
  await student.goto(pathToFileURL(offline.path).href);
  await begin(student, "s1");
  await shows(question(student, 2), ".prompt", /^Why does P\d\d+ win\?$/);
  await writeProgram(student, changRoberts().replace("self.win()", "self.label < 5000 and self.win()"));
  await press(student, "Run the tests");
  await shows(student, ".tests", /Passed 1 of 2[^]*assert check\(\)\.holds/);
  await press(student, "Play this run");
  await shows(question(student, 1), ".labels", /\d{4}/);
  await field(student, "Your answer").fill("It is the largest.");

  await press(page, "Mark");
  await field(page, "Or paste a column of hand-ins").fill(await line(student));
  await press(page, "Mark them");
  await shows(page, ".marks", /s1\s+4\s+\?\s+4 \/ 9 so far/);
  await press(page, "Read and mark");
  await field(page, "Points, of 1").fill("0,5");
  await field(page, "Comment").fill("Say why.");
  const { text } = await save(page, "Save the CSV", site.folder);
  assert.match(text, /marked,4\.5,9,.*0\.5 of 1, marked by hand\. Say why\./);
});
