// Links, snippets, files and exercises.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { toLink } from "../../dist/hustings.mjs";
import {
  address,
  button,
  count,
  enter,
  field,
  frames,
  heard,
  hostPage,
  press,
  save,
  scenario,
  seen,
  shows,
  suite,
  until,
  withScript,
  WORST,
} from "./support.mjs";

const { site, it } = suite();
const MARKUP = `</script><img src=x onerror="throw 1"> & 'a' $& /* script */ <!-- 100%`;
const FEEDBACK = ".exercise [role=status]";
const tile = (page, label) => page.getByRole("button", { name: `Label ${label},` });

async function share(page, link) {
  await page.goto(site.url + link);
  await press(page, "Share");
}

it(
  "gives a link and snippets that open on this step, with the chosen parts",
  async (page) => {
    await share(page, `${WORST}&step=2`);
    await field(page, "Chart").uncheck();
    await field(page, "Theme").selectOption("dark");
    await press(page, "Copy the link to this step");
    await shows(page, ".share [role=status]", "Copied.");
    const link = await page.evaluate(() => navigator.clipboard.readText());
    const [iframe, element] = [
      await field(page, "Iframe snippet").inputValue(),
      await field(page, "Element snippet").inputValue(),
    ];
    await page.goto(site.add(hostPage(element + iframe)));
    for (const lab of [page, page.frameLocator("iframe")]) {
      await lab.locator(".lab[data-theme=dark]").waitFor();
      await until(() => count(lab), 21);
      assert.equal(await lab.locator(".plot:visible, .settings:visible").count(), 0);
    }
    await page.goto(link);
    await until(() => count(page), 21);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

it(
  "selects the text when the clipboard is refused",
  async (page) => {
    await page.goto(
      site.add(
        hostPage(
          `<iframe src="index.html" width="1000" height="700" allow="clipboard-write 'none'"></iframe>`,
        ),
      ),
    );
    const lab = page.frameLocator("iframe");
    await press(lab, "Share");
    await press(lab, "Copy the iframe snippet");
    await shows(lab, ".share [role=status]", /selected/);
    const whole = (box) =>
      box.matches(":focus") && box.selectionEnd - box.selectionStart === box.value.length;
    assert.ok(await field(lab, "Iframe snippet").evaluate(whole));
  },
  { expected: /permissions policy/i },
);

it("saves an offline page that opens on the scenario, and can save itself again", async (page) => {
  await share(page, `${WORST}&step=2`);
  await page.context().setOffline(true);
  for (const messages of [21, 36]) {
    const { path } = await save(page, "Offline page", site.folder);
    await page.goto("about:blank");
    await page.goto(pathToFileURL(path).href);
    await until(() => count(page), messages);
    await press(page, "Go to the end");
    await press(page, "Share");
  }
  await press(page, "Break");
  await shows(page, ".outcome h2", "Holds");
});

it("saves a scenario file and opens it again", async (page) => {
  await share(page, "#v=1&algorithm=refai-torus-2d&starters=0,3@2&faults=link:1-2@3-9&step=4.1");
  const before = await scenario(page);
  const { path, text } = await save(page, "Save the scenario", site.folder);
  assert.deepEqual(JSON.parse(text), before);
  await page.goto(site.url);
  await press(page, "Your work");
  await field(page, "Open a file").setInputFiles(path);
  await until(() => scenario(page), before);

  writeFileSync(join(site.folder, "cut.json"), text.slice(0, 40));
  await press(page, "Your work");
  await field(page, "Open a file").setInputFiles(join(site.folder, "cut.json"));
  await shows(page, ".alert", /cut.json could not be opened.*JSON/);
  assert.deepEqual(await scenario(page), before);
});

it("saves the picture as SVG and PNG", async (page) => {
  await share(page, "#v=1&labels=731,2,3&step=1");
  const { text } = await save(page, "SVG picture", site.folder);
  const read = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  assert.match(
    await page.evaluate(`(${read})(${JSON.stringify(text)}).querySelector("parsererror") ?? "sound"`),
    /sound/,
  );
  assert.match(text, />731</);
  const png = readFileSync((await save(page, "PNG picture", site.folder)).path);
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.ok(png.readUInt32BE(16) > 1000 && png.length > 20_000);
});

it("keeps markup as text in the page, the snippets and the offline page", async (page) => {
  const isText = async (lab) => {
    await until(() => lab.locator(".prompt").textContent(), MARKUP);
    assert.equal(await lab.locator("img").count(), 0);
  };
  await share(page, await toLink({ labels: [3, 1, 2], exercise: "count", prompt: MARKUP }));
  await isText(page);
  await enter(page, "Your answer", "<img src=x>");
  await shows(page, FEEDBACK, /<img/);
  const snippets =
    (await field(page, "Element snippet").inputValue()) + (await field(page, "Iframe snippet").inputValue());
  const { path } = await save(page, "Offline page", site.folder);
  await page.goto(site.add(hostPage(snippets)));
  await isText(page);
  await isText(page.frameLocator("iframe"));
  await page.goto(pathToFileURL(path).href);
  await isText(page);

  const markup = encodeURIComponent("<img src=x>");
  for (const key of ["algorithm", "topology", "labels", "faults", "step", "theme", "compare", markup]) {
    await page.goto("about:blank");
    await page.goto(`${site.url}#v=1&${key}=1,${markup}`);
    await shows(page, ".alert", /<img/);
    assert.equal(await page.locator("img").count(), 0);
  }
});

it("hides a prediction's answer until it is tried", async (page) => {
  await page.goto(`${site.url}${WORST}&exercise=count&step=end&view=measure&compare=franklin`);
  await field(page, "Your answer").waitFor();
  await page.locator("hustings-lab").evaluate((lab) => lab.play());
  await press(page, "Nodes");
  await frames(page, 10);
  assert.equal(await count(page), 0);
  assert.doesNotMatch(await page.locator(".lab").ariaSnapshot(), /36|leader|Play|Measure/);
  assert.deepEqual([await heard(page, "step"), await heard(page, "verdict")], [[], []]);
  await press(page, "Check");
  await shows(page, FEEDBACK, /Type an answer/);
  await enter(page, "Your answer", "lots");
  await shows(page, FEEDBACK, /lots/);
  assert.equal(await button(page, "Measure").count(), 0);

  await enter(page, "Your answer", "35");
  await shows(page, FEEDBACK, /^Not quite.*36 messages/);
  await enter(page, "Your answer", "36");
  await shows(page, FEEDBACK, /^Correct/);
  const marks = (await heard(page, "exercise")).map(({ correct, answer, attempt }) => [
    correct,
    answer,
    attempt,
  ]);
  assert.deepEqual(marks, [
    [false, "35", 1],
    [true, "36", 2],
  ]);
  await press(page, "Leave the exercise");
  await field(page, "Labels").waitFor();
});

it("does not count aloud in an exercise on a large network", async (page) => {
  await page.goto(`${site.url}#v=1&topology=ring:9000&exercise=count`);
  await shows(page, ".large", /^\s*This run/);
  assert.equal(await seen(page, "hired"), 0);
  await enter(page, "Your answer", "1");
  await shows(page, ".verdict", /elected/);
});

it("sets an exercise from Share, and tells the frame's host the mark", async (page) => {
  await share(page, "#v=1&labels=4,9,2&step=end");
  await field(page, "Exercise").selectOption("winner");
  await field(page, "Prompt").fill("Who takes it?");
  const snippet = await field(page, "Iframe snippet").inputValue();
  await page.goto(site.add(hostPage(snippet.replace("<iframe", `$& sandbox="allow-scripts"`))));
  const lab = page.frameLocator("iframe");
  await shows(lab, ".prompt", "Who takes it?");
  assert.equal(await count(lab), 0);
  await enter(lab, "Your answer", "9");
  await until(
    async () => (await heard(page, "message")).map(({ type, detail }) => [type, detail.correct]),
    [["hustings-exercise", true]],
  );
  await button(lab, "Play").waitFor();
});

it("arranges the worst case by dragging", async (page) => {
  await page.goto(`${site.url}#v=1&labels=1,4,3,2,5&exercise=worst`);
  await press(page, "Check");
  await shows(page, FEEDBACK, /^Not quite.*15/);
  await tile(page, 5).dragTo(tile(page, 1));
  await shows(page, FEEDBACK, "");
  await tile(page, 1).dragTo(tile(page, 2));
  await address(page, /labels=5,4,3,2,1/);
  await press(page, "Check");
  await shows(page, FEEDBACK, /^Correct/);
  assert.match((await heard(page, "exercise")).at(-1).link, /labels=5,4,3,2,1/);
});

it("arranges the best case by keyboard, or by typing", async (page) => {
  await page.goto(
    site.add(
      withScript(`<hustings-lab topology="ring:3" labels="descending" exercise="best"></hustings-lab>`),
    ),
  );
  await enter(page, "Your order", "1 2 2");
  await shows(page, FEEDBACK, /once/);
  await tile(page, 1).focus();
  await page.keyboard.press("ArrowLeft");
  assert.equal(await field(page, "Your order").inputValue(), "3, 1, 2");
  assert.ok(await tile(page, 1).evaluate((moved) => moved.matches(":focus")));
  await field(page, "Your order").press("Enter");
  await shows(page, FEEDBACK, /^Correct/);
  await enter(page, "Your order", "2 1 3");
  await shows(page, FEEDBACK, /^Not quite/);
  await shows(page, ".tiles button", "2\n1\n3");
  assert.deepEqual(
    (await heard(page, "exercise")).map((mark) => mark.attempt),
    [1, 2],
  );
});
