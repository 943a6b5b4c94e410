// A homework sheet as a student has it, and the new kinds of exercise as practice.
import assert from "node:assert/strict";
import { writeHandIn, mark, questions, toLink } from "../../dist/hustings.mjs";
import { answerAll, begin, changRoberts, line, question, SHEET, writeProgram } from "./students.mjs";
import {
  address,
  button,
  enter,
  field,
  fileUrl,
  heard,
  hostPage,
  press,
  save,
  shows,
  suite,
  until,
  withScript,
  WORST,
} from "./support.mjs";

const { site, it } = suite();
const LINK = await toLink({ assignment: JSON.stringify(SHEET) });
const FEEDBACK = ".exercise .outcome-of-check";
const answer = (within) => field(question(within, 1), "Your answer");

it("gives nothing away, and keeps every kind of answer through a reload of a file", async (page) => {
  await page.goto(`${fileUrl("index.html")}${LINK}&step=end&view=measure&controls=share,views,settings`);
  await press(page, "Start");
  await shows(page, ".start [role=alert]", /id/);
  await begin(page, "s1001");
  const link = page.url();
  const words = async () => (await page.locator(".lab").innerText()).replace(/\s+/g, " ");
  await answer(page).fill("1");
  const whenWrong = await question(page, 1).innerText();
  await answerAll(page);
  assert.equal(await question(page, 1).innerText(), whenWrong);
  for (const number of [4, 5]) await press(question(page, number), "Go to the end");
  assert.doesNotMatch(await words(), /Correct|Not quite|Safety:|Share|Measure/);
  assert.equal(await page.locator(".verdict, .chart").count(), 0);
  for (const number of [1, 2, 3]) assert.equal(await button(question(page, number), "Play").count(), 0);
  assert.equal(page.url(), link);
  for (const type of ["step", "verdict", "exercise"]) assert.deepEqual(await heard(page, type), []);

  const before = await line(page);
  await page.reload();
  await until(() => line(page), before);
  await shows(page, ".cm-content", /label > self.label/);
  assert.equal((await mark(SHEET, before)).score, 10);
  assert.equal((await mark(SHEET, (await save(page, "Save the hand-in", site.folder)).text)).score, 10);
  await answer(page).fill("many");
  await shows(page, ".hand-in", /question 1 cannot be read[^]*changed your answers since/);
});

it("keeps each student's answers apart, and carries them to another computer", async (page) => {
  await page.goto(site.url + LINK);
  await begin(page, "s1001");
  await answer(page).fill("11");
  const first = await line(page);
  await press(page, "Change the id");
  await begin(page, "s1002");
  assert.equal(await answer(page).inputValue(), "");
  await page.getByText("Working on more than one computer?").click();
  await enter(page, "Or paste its line", first);
  await shows(page, ".elsewhere", /belongs to s1001/);
  await press(page, "Change the id");
  await begin(page, " S 1001");
  assert.equal(await answer(page).inputValue(), "11");

  // Another tab asks for the id again, and then follows this one.
  const other = await page.context().newPage();
  await other.goto(site.url + LINK);
  await begin(other, "s1001");
  await answer(other).fill("12");
  await until(() => answer(page).inputValue(), "12");
  await other.close();

  await press(page, "Remove my answers from this browser");
  await enter(page, "Or paste its line", first);
  await until(() => answer(page).inputValue(), "11");

  // The lecturer corrects a prompt and adds a question.
  const asked = [{ exercise: "winner" }, { ...SHEET.questions[0], prompt: "<b>Count</b> them." }];
  await page.goto(site.url + (await toLink({ assignment: JSON.stringify({ ...SHEET, questions: asked }) })));
  await shows(question(page, 2), ".prompt", "<b>Count</b> them.");
  assert.equal(await field(question(page, 2), "Your answer").inputValue(), "11");
  assert.equal(await answer(page).inputValue(), "");
});

it("shows every fault and slow link that a prediction hangs on", async (page) => {
  const asked = { algorithm: "bully", labels: [4, 9, 6], slow: "P4-P9:7", timeout: 20, exercise: "count" };
  await page.goto(
    site.url + (await toLink({ assignment: JSON.stringify({ title: "Bully", questions: [asked] }) })),
  );
  await begin(page, "s1001");
  await shows(page, ".asked", /Time-out\s+20[^]*between P4 and P9 takes 7/);
});

it("refuses a change that a break question does not allow, and keeps the answer", async (page) => {
  await page.goto(site.url + LINK);
  await begin(page, "s1001");
  const [box, { labels }] = [question(page, 4), (await questions(SHEET, "s1001"))[3]];
  const same = labels.map(() => labels[0]);
  assert.deepEqual(await box.locator(".work label:visible").allInnerTexts(), ["Labels"]);
  await box.getByText("Other ways to answer").click();
  await enter(box, "Or paste a link", site.url + (await toLink({ labels: same })));
  await until(() => field(box, "Labels").inputValue(), same.join());
  const before = await line(page);
  await enter(box, "Or paste a link", await toLink({ labels, faults: "crash:1" }));
  await shows(box, ".work > [role=alert]", /crash nodes/);
  assert.equal(await line(page), before);
  await press(box, "Start again");
  await until(() => line(page), (await writeHandIn(SHEET, { student: "s1001", answers: [] })).line);
  await press(box, "Undo");
  await until(() => line(page), before);
});

it("works in the element, and in a sandboxed frame that has no storage", async (page) => {
  const assignment = JSON.stringify(SHEET).replaceAll('"', "&quot;");
  await page.goto(site.add(withScript(`<hustings-lab assignment="${assignment}"></hustings-lab>`)));
  await begin(page, "s1001");
  await answer(page).fill("11");
  await page.reload();
  await until(() => answer(page).inputValue(), "11");
  assert.deepEqual(await page.evaluate(() => [location.hash, window.name, document.title]), [
    "",
    "",
    "Course",
  ]);

  const frame = `<iframe sandbox="allow-scripts" src="${site.url}${LINK}" width="1000" height="700"></iframe>`;
  await page.goto(site.add(hostPage(frame)));
  const sheet = page.frameLocator("iframe");
  await begin(sheet, "s1001");
  await shows(sheet, ".keeping", /a reload can lose your answers/);
  await answer(sheet).fill("12");
  const inner = page.frames()[1];
  await Promise.all([inner.waitForNavigation(), inner.evaluate(() => location.reload())]);
  await until(() => answer(sheet).inputValue(), "12");
  assert.deepEqual(await heard(page, "message"), []);
});

it("marks survivors, a broken run and a program as practice", async (page) => {
  await page.goto(`${site.url}#v=1&algorithm=franklin&labels=5,0,4,2,3,1&exercise=survivors`);
  for (const label of ["5", "4", "3"]) await press(page.locator(".survivors").first(), label);
  await press(page.locator(".survivors").last(), "5");
  await press(page, "Check");
  await shows(page, FEEDBACK, /^Correct/);

  await page.goto(`${site.url}#v=1&labels=3,1,2&exercise=break&allow=repeats,labels`);
  await enter(page, "Labels", "1,3,2");
  await press(page, "Check");
  await shows(page, FEEDBACK, /^Not quite/);
  const first = await address(page, /draft=/);
  await enter(page, "Labels", "3,1,3");
  await until(() => page.evaluate((before) => location.hash !== before, first));
  await until(async () => (await page.reload(), field(page, "Labels").inputValue()), "3,1,3");
  await press(page, "Check");
  await shows(page, FEEDBACK, /^Correct/);
  await press(page, "Leave the exercise");
  await address(page, /^#v=1&[^#]*labels=3,1,3$/);

  await page.goto(`${site.url}#v=1&topology=ring:4&exercise=program`);
  await writeProgram(page, "class (");
  await shows(page, ".mistake", /Line 1/);
  await writeProgram(page, changRoberts("label < self.label"));
  await press(page, "Check");
  await shows(page, FEEDBACK, /^Not quite[^]*now on show/);
  await press(page, "Go to the end");
  await page.locator(".verdict.bad").waitFor();
  await writeProgram(page, changRoberts());
  await press(page, "Check");
  await shows(page, FEEDBACK, /^Correct/);
  await press(page, "Leave the exercise");
  await shows(page, ".write .cm-content", /label > self.label/);
});

it("puts a typed order in the link at once", async (page) => {
  await page.goto(`${site.url}#v=1&labels=1,4,3,2&exercise=worst`);
  await press(page, "Share");
  await field(page, "Your order").fill("");
  await field(page, "Your order").pressSequentially("4 3 2 1");
  await address(page, /labels=4,3,2,1/);
  assert.equal(await field(page, "Your order").inputValue(), "4 3 2 1");
  assert.match(await field(page, "Link to this step").inputValue(), /labels=4,3,2,1/);
  await shows(page, ".share .caveat", "");
});

it("keeps the answer out of everything that Share makes of an exercise", async (page) => {
  await page.goto(`${site.url}${WORST}&step=end&compare=lelann`);
  await page.locator(".verdict").first().waitFor();
  await press(page, "Share");
  const saved = async (name) => (await save(page, name, site.folder)).text;
  assert.match(await saved("SVG picture"), /36 messages/);
  await field(page, "Exercise").selectOption("count");
  const words = (await saved("SVG picture")).replaceAll(/<[^>]*>/g, " ");
  assert.match(words, /at the start/);
  assert.doesNotMatch(words, /36|elected/);
  assert.doesNotMatch(await saved("TikZ picture"), /leader|defeated/);
  assert.doesNotMatch(await saved("Save the scenario"), /step/);

  await page.goto(site.url + (await toLink({ program: changRoberts(), view: "write" })));
  await page.locator(".cm-content").waitFor();
  await press(page, "Share");
  await field(page, "Exercise").selectOption("program");
  await field(page, "Most messages").fill("n(n+1)/2");
  const file = JSON.parse(await saved("Save the scenario"));
  assert.deepEqual([file.exercise, file.bound], ["program", "n(n+1)/2"]);
  assert.doesNotMatch(JSON.stringify(file), /label > self.label/);
});

it("keeps a change that is still being typed, and says where one was refused", async (page) => {
  const assignment = JSON.stringify({ questions: [{ exercise: "break", labels: [3, 1, 2] }] });
  await page.goto(site.url + (await toLink({ assignment })));
  await begin(page, "s1001");
  await field(page, "Faults").fill("crash:P3");
  await page.reload();
  await until(() => field(page, "Faults").inputValue(), "crash:P3");
  await enter(page, "Faults", "crash:zz");
  await shows(page, ".hand-in", /last change in question 1 was not taken/);
  await enter(page, "Faults", "crash:P2");
  await until(async () => (await page.locator(".hand-in").innerText()).includes("not taken"), false);
});
