// Write: the editor, its mistakes, Check, and that work is never lost.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { fromLink, toLink } from "../../dist/hustings.mjs";
import { root } from "../../scripts/tools.mjs";
import {
  address,
  enter,
  exported,
  field,
  heard,
  OUTCOME,
  press,
  save,
  scenario,
  shows,
  suite,
  until,
  withScript,
} from "./support.mjs";

const { site, it } = suite();
const example = (name) => readFileSync(join(root, `src/program/examples/${name}.py`), "utf8");
const PROGRAM = `class Mine(Node):
    def on_start(self):
        self.seen = []
        self.send(NEXT, self.label)

    def on_message(self, port, label):
        self.seen.append(label)
        print("got", label)
        if label > self.label:
            self.send(NEXT, label)
        elif label == self.label:
            self.win()
`;

const editor = (page) => page.getByRole("textbox", { name: "Python program" });
const text = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const marked = (page, kind) =>
  page
    .locator(".cm-line")
    .evaluateAll(
      (lines, name) => lines.flatMap((line, at) => (line.classList.contains(name) ? [at + 1] : [])),
      kind,
    );
const inAddress = (page) => fromLink(page.url());

async function open(page, keys = {}) {
  await page.goto(site.url + (await toLink({ program: PROGRAM, labels: [3, 2, 1], view: "write", ...keys })));
  await editor(page).waitFor();
}

async function replace(page, source) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

it("leaves a built-in algorithm alone until it is edited", async (page) => {
  await page.goto(`${site.url}#v=1&algorithm=franklin&labels=1,3,2`);
  await press(page, "Write");
  await until(() => text(page), /class Franklin/);
  assert.equal((await scenario(page)).algorithm, "franklin");
  await press(page, "Watch");
  await press(page, "Edit this algorithm");
  await until(async () => (await scenario(page)).program, example("franklin"));
  assert.deepEqual((await scenario(page)).labels, [1, 3, 2]);
});

it("steps through the lines, and shows fields and what is printed", async (page) => {
  await open(page);
  await shows(page, ".ending", /6 messages/);
  await press(page, "Step forward");
  await until(() => marked(page, "ran"), [3, 4]);
  for (let step = 0; step < 3; step++) await press(page, "Step forward");
  await until(() => marked(page, "ran"), [7, 8, 9, 10]);
  await shows(page, ".story li:last-child", /P2 receives 3 from P3, and sends 1 message\.\s+got 3/);
  await shows(page, ".node-fields", /P2.*seen \[3\]/s);
  await press(page, "Step back");
  await until(() => marked(page, "ran"), [3, 4]);
  await press(page, "Go to the end");
  await until(() => marked(page, "ran"), [7, 8, 9, 11, 12]);
  await press(page, "Nodes");
  await page.locator(".explain .body button").first().click();
  await shows(page, ".inspector", /seen\s+\[1, 2, 3\]/);
});

it("marks mistakes, and keeps text that cannot be loaded", async (page) => {
  await open(page);
  const misspelt = PROGRAM.replace("on_message", "on_mesage");
  await replace(page, misspelt);
  await shows(page, ".mistake", /Line 6: .*id you mean on_message/);
  await until(async () => (await inAddress(page)).draft, misspelt);
  await page.reload();
  await until(() => marked(page, "wrong"), [6]);
  assert.equal(await text(page), misspelt);
  await press(page, "Break");
  await press(page, "See why in Write");

  await replace(page, PROGRAM.replace("self.win()", "self.wim()"));
  await shows(page, ".mistake", /tick 3, on line 12.*win.*Go to line 12/s);
  await press(page, "Go to that moment");
  await until(() => marked(page, "ran"), [7, 8, 9, 11, 12]);
  await until(async () => "draft" in (await inAddress(page)), false);
});

it("ends endless programs with a message", async (page) => {
  await open(page);
  for (const [body, message] of [
    ["while True: pass", /line 3.*never ends/s],
    ["self.on_start()", /line 3.*200/s],
    ["pass\n        [0] * 10**10", /line 4.*very large list/s],
  ]) {
    await replace(page, `class A(Node):\n    def on_start(self):\n        ${body}\n`);
    await shows(page, ".mistake", message);
  }
});

it("Check opens the smallest failing run, and passes once it is corrected", async (page) => {
  await open(page, {
    program: PROGRAM.replace("label == self.label", "label < self.label"),
    topology: "ring:3",
  });
  await press(page, "Check");
  await shows(page, ".findings", /Check failed\. It fails on a ring of \d nodes/);
  assert.equal((await scenario(page)).view, "write");
  assert.doesNotMatch(await page.locator(".findings").innerText(), /none/);
  await press(page, "Go to the end");
  await page.locator(".verdict.bad").waitFor();
  await replace(page, PROGRAM.replace(/.*seen.*\n/g, ""));
  await editor(page).press("ControlOrMeta+Enter");
  await shows(page, ".findings", /Check passed.*every schedule/s);
  const { labels, limit } = await scenario(page);
  assert.deepEqual([labels, limit], [[3, 2, 1], undefined]);
});

it("brings work back after a template, a file or another algorithm", async (page) => {
  await open(page);
  const template = async () => {
    await field(page, "Start from").selectOption("template");
    await until(() => text(page), example("template"));
  };
  for (const undo of [
    () => press(page, "Undo"),
    () => editor(page).press("ControlOrMeta+z"),
    async () => {
      await press(page, "Your work");
      await page.locator(".your-work .card", { hasText: "Mine" }).click();
    },
  ]) {
    await template();
    await until(async () => (await inAddress(page)).program, example("template"));
    await undo();
    await until(() => text(page), PROGRAM);
    await until(async () => (await inAddress(page)).program, PROGRAM);
  }
  await field(page, "Algorithm").selectOption("peterson");
  await until(() => text(page), /class Peterson/);
  await field(page, "Algorithm").selectOption("Your program");
  await until(() => text(page), PROGRAM);

  const saved = await save(page, "Save", site.folder);
  assert.deepEqual([saved.path.endsWith("mine.py"), saved.text], [true, PROGRAM]);
  await template();
  const choose = (name, content) =>
    field(page, "Open a Python file").setInputFiles({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    });
  await choose("windows.py", `\uFEFF${PROGRAM.replaceAll("\n", "\r\n")}`);
  await until(() => text(page), PROGRAM);
  await choose("large.py", "#".repeat(50_001));
  await shows(page, ".alert", /large\.py could not be opened.*50,000 bytes/);
  assert.equal(await text(page), PROGRAM);
});

it("is written by keyboard, which can leave it again, and passes axe", async (page) => {
  await open(page);
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.type("class A(Node):\ndef on_start(self):\nif self.label == 3:\nself.wi");
  await page.locator(".cm-tooltip-autocomplete").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type("()");
  assert.equal(
    await text(page),
    "class A(Node):\n    def on_start(self):\n        if self.label == 3:\n            self.win()",
  );
  await shows(page, ".ending", /elected after 0 messages/);
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.locator(".cm-content:focus").count(), 0);

  await open(page, { step: "1", draft: PROGRAM.replace("elif", "else if") });
  await page.evaluate(axe.source);
  for (const theme of ["dark", "light"]) {
    await press(page, `Use the ${theme} theme`);
    await page.locator(".wrong").waitFor();
    await page.mouse.move(0, 0);
    const { violations } = await page.evaluate(() => globalThis.axe.run());
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      [],
    );
  }
});

it("runs a program in a race, with faults, in Measure, in Break and offline", async (page) => {
  await open(page, { labels: [4, 3, 2, 1], compare: "lelann", step: "end" });
  await press(page, "Watch");
  await shows(page, ".verdict", /Your program: .* 10 messages.*LeLann: .* 16 messages/s);
  await shows(page, ".listing .ran", /self\.win/);
  await press(page, "Share");
  const offline = await save(page, "Offline page", site.folder);
  await press(page, "More settings");
  await enter(page, "Faults", "link:0-1");
  await press(page, "Go to the end");
  await shows(page, ".verdict.bad", /Your program/);

  await page.goto(
    site.url +
      (await toLink({
        program: PROGRAM,
        view: "measure",
        sizes: [4],
        trials: "all",
        compare: "chang-roberts",
      })),
  );
  await shows(page, OUTCOME, "Done.");
  await until(
    async () => (await exported(page, site.folder)).map(({ exactMean }) => exactMean),
    ["25/3", "25/3"],
  );
  await enter(page, "Size", "ring:4");
  await press(page, "Break");
  await shows(page, ".outcome h2", /Holds/);

  await page.goto(pathToFileURL(offline.path).href);
  await press(page, "Write");
  await until(() => text(page), PROGRAM);
  await address(page, /program=/);
});

it(
  "edits the program inside an element, on a phone",
  async (page) => {
    const indented = PROGRAM.replaceAll(/^(?=.)/gm, "    ");
    const element = `<hustings-lab view="write" labels="3,2,1"><script type="text/python">\n${indented}  </script></hustings-lab>`;
    await page.goto(site.add(withScript(element)));
    await until(() => text(page), PROGRAM);
    assert.equal(await page.locator(".lab").evaluate((lab) => lab.scrollWidth - lab.clientWidth), 0);
    await page.locator(".cm-line").nth(11).tap();
    await press(page, "Indent less");
    await shows(page, ".mistake", /line 1[12]/);
    await press(page, "Undo in the editor");
    await replace(page, `${PROGRAM}# Mine.`);
    await until(async () => (await heard(page, "change")).at(-1).scenario.program, `${PROGRAM}# Mine.`);
    await page
      .locator("hustings-lab script")
      .evaluate((script, source) => (script.textContent = source), example("lelann"));
    await until(() => text(page), /class LeLann/);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);

it("keeps a program that another algorithm has replaced through a reload", async (page) => {
  const program = "class Mine(Node):\n    def on_start(self): self.lose()";
  await page.goto(`${site.url}#v=1&view=write&program=${encodeURIComponent(program)}`);
  await field(page, "Algorithm").selectOption("franklin");
  await address(page, /algorithm=franklin/);
  await page.reload();
  await field(page, "Algorithm").selectOption("program");
  await shows(page, ".cm-content", /class Mine/);
});

it("keeps what is typed in a counterexample, through the way back and the Back button", async (page) => {
  const wrong = PROGRAM.replace("self.win()", "pass");
  await open(page, { program: wrong, view: "write" });
  await press(page, "Break");
  await press(page, "Watch the counterexample");
  await press(page, "Write");
  await replace(page, PROGRAM);
  await press(page, "Back to Break");
  await shows(page, ".outcome h2", "Holds");
  await page.goBack();
  await until(() => text(page), PROGRAM);
  assert.equal(await page.getByRole("button", { name: /^Undo/ }).count(), 1);
});

it("checks a built-in algorithm that has no Python version, and leaves it chosen", async (page) => {
  await page.goto(`${site.url}#v=1&algorithm=hyperelect&view=write`);
  await press(page, "Check");
  await shows(page, ".findings", /about the built-in HyperElect/);
  assert.equal((await scenario(page)).algorithm, "hyperelect");
});
