// Learn: the lessons, their figures and questions, and a lecturer's own lesson.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { toLink } from "../../dist/hustings.mjs";
import { lessons } from "../../scripts/lessons.mjs";
import {
  address,
  button,
  count,
  enter,
  field,
  frames,
  hostPage,
  press,
  save,
  scenario,
  seen,
  shows,
  suite,
  until,
  withScript,
} from "./support.mjs";

const { site, it } = suite();
const PROGRAM = readFileSync(new URL("../../src/program/examples/chang_roberts.py", import.meta.url), "utf8");
const TITLE = ".lesson h2";
const OWN = `# Falling labels

Which costs more &mdash; $n^2$ or $5 and $6?

- [ ] Rising
  > Too cheap.
- [x] Falling
  > Nothing stops them.

\`\`\`figure
topology=ring:6
Rising: labels=ascending
Falling: labels=descending
\`\`\`

> Now you know.
`;

const open = (page, lesson) => page.goto(`${site.url}#v=1&lesson=${lesson}`);
const openOwn = async (page, markdown) => page.goto(site.url + (await toLink({ markdown })));

/** Scrolls to a figure, and waits until it is drawn. */
async function figure(within, name) {
  const found = within.locator(`.live-figure[data-name="${name}"]`);
  await found.evaluate((element) => element.scrollIntoView());
  await found.locator("canvas, .plot svg").first().waitFor();
  return found;
}

/** Does something to the first message in flight that matches, as the keyboard would. */
async function interfere(within, message, action) {
  await button(within, "Nodes").press("Enter");
  await within.locator(".roster li button", { hasText: message }).first().press("Enter");
  await within.getByRole("button", { name: action }).click();
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
]) {
  it(
    `draws every figure of every lesson, and passes axe (${colorScheme}, ${width} pixels)`,
    async (page) => {
      const found = [];
      await page.goto(`${site.url}#v=1&view=learn`);
      await page.evaluate(axe.source);
      for (const [at, { id, title }] of lessons().entries()) {
        if (at > 0) await page.locator(".turn.next").click();
        await until(() => page.locator(TITLE).innerText(), title);
        for (const quiz of await page.locator(".quiz").all()) await quiz.getByRole("button").last().click();
        for (const each of await page.locator(".live-figure").all()) {
          await figure(page, await each.getAttribute("data-name"));
          const asks = button(each, "read the explanation now");
          // A chart takes its button away when it finishes, which may be in the middle of a real click.
          if ((await each.getAttribute("data-kind")) === "measure")
            await asks.evaluateAll((all) => all.forEach((ask) => ask.click()));
          else for (const ask of await asks.all()) await ask.click();
        }
        assert.deepEqual(await page.locator(".lesson .alert").allInnerTexts(), [], id);
        // Markdown that was not understood, or a formula that could not be typeset.
        assert.doesNotMatch(await page.locator(".lesson").innerText(), /<!--|-->|\$|\*\*|\[[ x]\]|\^/, id);
        assert.ok(await page.locator(".lab").evaluate((lab) => lab.scrollWidth <= lab.clientWidth), id);
        await page.mouse.move(0, 0);
        const options = { resultTypes: ["violations"], rules: { "target-size": { enabled: true } } };
        const { violations } = await page.evaluate((given) => globalThis.axe.run(given), options);
        for (const { id: rule, nodes } of violations)
          found.push(...nodes.map(({ html }) => `${id}: ${rule}: ${html.slice(0, 120)}`));
      }
      assert.deepEqual(found, []);
    },
    { colorScheme, viewport: { width, height: 720 } },
  );
}

it("turns pages, and keeps the reader's program, step and lesson", async (page) => {
  await page.goto(site.url + (await toLink({ program: PROGRAM, labels: [3, 1, 2], step: 1 })));
  await until(() => count(page), 4);
  const before = await scenario(page);
  await press(page, "Learn");
  await page.getByRole("link", { name: "4 Halving" }).click();
  await page.locator(".turn.next").click();
  await address(page, /lesson=directions/);
  assert.equal(await page.locator(".lab").evaluate((lab) => lab.scrollTop), 0);
  assert.ok(await page.locator(TITLE).evaluate((heading) => heading.matches(":focus")));
  await page.goBack();
  await shows(page, TITLE, /^Halving$/);
  await page.reload();
  await shows(page, TITLE, /^Halving$/);

  await press(page, "Share");
  assert.doesNotMatch(await field(page, "Link to this lesson").inputValue(), /program|labels/);
  await press(page, "Watch");
  await until(() => scenario(page), before);
  await press(page, "Learn");
  await shows(page, TITLE, /^Halving$/);
  await press(page, "Watch");
  await press(page, "Go to the start");
  await page.getByRole("button", { name: /lesson 1/ }).click();
  await shows(page, TITLE, /^The problem$/);
});

it("opens a figure in the playground as it stands, and comes back to the same place", async (page) => {
  await page.goto(site.url + (await toLink({ program: PROGRAM, lesson: "halving" })));
  await press(page, "No");
  const race = await figure(page, "race");
  await race.locator(".variants button").last().click();
  await press(race, "Go to the end");
  await shows(race, ".verdict", /300 messages/);
  await button(race, "Open in the playground").scrollIntoViewIfNeeded();
  const top = (await race.boundingBox()).y;
  await press(race, "Open in the playground");
  await address(page, /topology=ring:24&labels=descending&compare=franklin&step=end$/);
  await field(page, "Labels").waitFor();

  await press(page, "Back to Learn");
  await shows(race, ".verdict", /300 messages/);
  await until(async () => Math.abs((await race.boundingBox()).y - top) < 2);
  await shows(page, ".feedback", /Right\./);
  assert.equal((await scenario(page)).program, PROGRAM);
});

it("gives feedback on each choice, and explains a figure once it has been played", async (page) => {
  await openOwn(page, OWN);
  await shows(page, ".quiz > p", /^Which costs more — [^]*or \$5 and \$6\?$/);
  assert.equal(await page.locator(".quiz math msup").count(), 1);
  await press(page.locator(".quiz"), "Rising");
  await shows(page, ".feedback", /^Not quite\.\s+Too cheap\.$/);
  await press(page.locator(".quiz"), "Falling");
  await shows(page, ".feedback", /^Right\.\s+Nothing stops them\.$/);

  const rings = await figure(page, "");
  await press(rings, "Go to the end");
  await shows(rings, "figcaption", /^Play “Falling” to the end/);
  await press(rings, "Falling");
  await press(rings, "Go to the end");
  await shows(rings, ".verdict", /21 messages/);
  await shows(rings, "figcaption", /^Now you know\.$/);

  const picture = () => rings.locator("[role=img]").evaluate((canvas) => canvas.toDataURL());
  await frames(page, 2);
  const light = await picture();
  await page.emulateMedia({ colorScheme: "dark" });
  await until(async () => (await picture()) !== light);
});

it("lets the reader be the adversary, and then the search", async (page) => {
  await open(page, "safety");
  const lose = await figure(page, "lose");
  await interfere(lose, / 1, P/, "Lose it");
  await press(lose, "Go to the end");
  await shows(lose, "figcaption", /^Leave it with no leader/);
  await press(lose, "Start again");
  await interfere(lose, / 4, P/, "Lose it");
  await press(lose, "Go to the end");
  await shows(lose, "figcaption", /^There is no leader/);

  const overtake = await figure(page, "overtake");
  await interfere(overtake, / 3, P/, "Lose it");
  await shows(overtake, ".alert", /does not let you.*lose messages/);
  await interfere(overtake, / 3, P/, "Hold back");
  await press(overtake, "Go to the end");
  await shows(overtake, "figcaption", /^You broke safety/);

  const search = await figure(page, "search");
  await press(search, "Try every schedule");
  await shows(search, ".search p", /^It holds/);
  await press(search, "LeLann, overtaking");
  await press(search, "Try every schedule");
  await button(search, "Pause").waitFor();
  await press(search, "Go to the end");
  await shows(search, ".verdict", /2 leaders/);

  await page.reload();
  await shows(await figure(page, "lose"), "figcaption", /^Only the label/);
});

it("marks an exercise, and checks a program", async (page) => {
  await open(page, "3");
  const worst = await figure(page, "worst");
  await enter(worst, "Your order", "6 5 4 3 2 1");
  await shows(worst, "figcaption", /^In descending order/);

  await page.getByRole("link", { name: "10 Write your own" }).click();
  const finish = await figure(page, "finish");
  await press(finish, "Check");
  await shows(finish, ".findings", /Check failed/);
  await finish.locator(".cm-content").fill(PROGRAM);
  await press(finish, "Check");
  await shows(finish, "figcaption", /^Pass a larger label on/);
  await page.locator(".turn.previous").click();
  await page.locator(".turn.next").click();
  await shows(await figure(page, "finish"), ".cm-content", /class ChangRoberts/);
  await address(page, /lesson=write/);
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await shows(await figure(page, "finish"), ".cm-content", /class ChangRoberts/);
});

it("spends nothing on a figure that is off screen", async (page) => {
  const filler = "Text.\n\n".repeat(80);
  const blocks = ["run\ntopology=ring:200", "chart\nview=measure&sizes=1000&trials=100000000"];
  await openOwn(
    page,
    `# Long\n\n${blocks.map((block) => `${filler}\`\`\`figure ${block}\n\`\`\`\n\n`).join("")}`,
  );
  const isStill = async () => {
    const before = [await seen(page, "frames"), await page.locator(".lesson").innerText()];
    await frames(page, 20);
    return String(before) === String([await seen(page, "frames"), await page.locator(".lesson").innerText()]);
  };
  await shows(page, TITLE, /Long/);
  await until(isStill);
  assert.deepEqual([await page.locator("canvas, .plot").count(), await seen(page, "hired")], [0, 0]);

  await press(await figure(page, "run"), "Play");
  await shows(await figure(page, "chart"), ".status", /Running: [1-9]/);
  await page.locator(TITLE).scrollIntoViewIfNeeded();
  await until(() => seen(page, "workers"), 0);
  await until(isStill);
});

it("shows one node's view in Watch, and in its link", async (page) => {
  await page.goto(`${site.url}#v=1&labels=3,1,2&tab=nodes&step=end`);
  await page.locator(".roster button").nth(2).click();
  await press(page, "See only what it sees");
  await address(page, /viewpoint=.*step=end/);
  await page.reload();
  await press(page, "Events");
  await shows(
    page,
    ".story span",
    /^P2 wakes.*\nP2 receives 1, and sends nothing\.\nP2 receives 3, and sends 3\.$/,
  );
  assert.equal(await page.locator(".verdict, .chart, .roster").count(), 0);
  await press(page, "Show the whole network");
  await shows(page, ".verdict", /is elected/);
});

it("embeds a lesson alone, as an element and in a sandboxed frame", async (page) => {
  await page.goto(site.add(withScript(`<hustings-lab lesson="symmetry"></hustings-lab>`)));
  await shows(page, TITLE, /^Symmetry$/);
  assert.equal(await page.locator(".contents, .header .tabs").count(), 0);
  await page.locator(".turn.previous").click();
  await until(async () => Math.abs((await page.locator(TITLE).boundingBox()).y) < 100);
  await press(await figure(page, "two"), "Open in the playground");
  await field(page, "Labels").waitFor();
  await until(async () => (await button(page, "Back to Learn").boundingBox()).y > 0);
  await press(page, "Back to Learn");
  await shows(page, TITLE, /^The problem$/);

  const frame = `<iframe sandbox="allow-scripts" width="640" height="640" src="index.html#v=1&lesson=4&controls=none">`;
  await page.goto(site.add(hostPage(frame)));
  const inside = page.frameLocator("iframe");
  await press(await figure(inside, "ring"), "Open in the playground");
  await press(inside, "Go to the end");
  await press(inside, "Back to Learn");
  await shows(inside, TITLE, /^Halving$/);
  assert.equal(await inside.locator(".turn, .contents").count(), 0);
});

it("takes a lecturer's lesson from a child script or a file, and shares it", async (page) => {
  const indented = OWN.replaceAll(/^/gm, "      ");
  await page.goto(
    site.add(withScript(`<hustings-lab><script type="text/markdown">\n${indented}</script></hustings-lab>`)),
  );
  await figure(page, "");
  await shows(page, ".quiz button", /^Rising\nFalling$/);

  await open(page, "nonsense");
  await shows(page, ".lesson [role=alert]", /no lesson “nonsense”/);
  const choose = (buffer) =>
    page.locator(".own-lesson input").setInputFiles({ name: "a.md", mimeType: "text/markdown", buffer });
  await choose(Buffer.from(`\uFEFF${OWN.replaceAll("\n", "\r\n")}`));
  await figure(page, "");
  for (const [buffer, reason] of [
    [Buffer.from(" \n"), /empty/],
    [Buffer.from(OWN, "utf16le"), /not text/],
    [Buffer.from("a".repeat(50_001)), /at most 50,000 bytes/],
  ]) {
    await choose(buffer);
    await shows(page, ".notices .alert", reason);
    await shows(page, TITLE, /^Falling labels$/);
  }
  await press(page, "Share");
  await page.goto(pathToFileURL((await save(page, "Offline page", site.folder)).path).href);
  await shows(page, TITLE, /^Falling labels$/);
});

it("keeps a stranger's lesson as text, and names a figure's mistake", async (page) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const picture = `${site.url}picture.png`;
  await openOwn(
    page,
    [
      "# <b>Title</b>",
      `<img src="${picture}" onerror="window.ran = 1">`,
      "<script>window.ran = 1</script>",
      `[a](javascript:window.ran=1) [b]( JaVaScRiPt:window.ran=1) [c](data:text/html,x) <javascript:window.ran=1> ![d](${picture})`,
      "$<b>x</b>$ &lt;i&gt; _<u>node</u>_",
      "```figure\nlabls=1,2\n```",
      "```figure\ngoal: victory\n```",
    ].join("\n\n"),
  );
  await shows(page, TITLE, /^<b>Title<\/b>$/);
  await shows(
    page,
    ".lesson .alert",
    /labls.*Did you mean labels[^]*victory: use safety, liveness or no leader/,
  );
  assert.equal(await page.locator(".lesson :is(img, script, b, i, u)").count(), 0);
  assert.deepEqual(await page.locator(".lesson a").evaluateAll((links) => links.map(({ href }) => href)), [
    picture,
  ]);
  assert.deepEqual([await page.evaluate(() => window.ran), requests.includes(picture)], [undefined, false]);
  for (const levels of [100, 20_000]) {
    await page.goto("about:blank");
    await openOwn(page, `${">".repeat(levels)} deep`);
    await shows(page, ".lesson", /nested too deeply/);
  }
  await openOwn(page, `# Formula\n\n$${"(".repeat(20_000)}n${")".repeat(20_000)}$`);
  await shows(page, TITLE, /^Formula$/);
});
