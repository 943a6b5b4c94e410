// Networks drawn by hand, and saved as TikZ and DOT.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import axe from "axe-core";
import {
  address,
  button,
  enter,
  field,
  press,
  save,
  scenario,
  shows,
  suite,
  until,
  withScript,
} from "./support.mjs";

const { site, it } = suite();
const PATH = "#v=1&algorithm=floodmax&topology=graph:0-1,1-2&labels=5,6,7&positions=48,48,160,160,272,48";
const node = (page, label) => page.getByRole("button", { name: `Node ${label},` });
const click = (page, x, y) => page.locator(".board").click({ position: { x, y } });

async function openEditor(page, link = "") {
  await page.goto(site.url + link);
  await press(page, "Draw");
}

it("draws a network from nothing with the mouse, and plays it", async (page) => {
  await openEditor(page);
  await press(page, "Clear");
  for (const x of [96, 200, 304]) await click(page, x, 96);
  await node(page, 2).dragTo(page.locator(".board"), { targetPosition: { x: 200, y: 240 } });
  await enter(page, "Label", "9");
  await press(page, "Links");
  await node(page, 1).dragTo(node(page, 9));
  await enter(page, "Weight", "4");
  await shows(page, ".graph-editor [role=status]", /2 parts/);
  for (const label of [9, 3]) await node(page, label).click();
  await address(page, /floodmax&topology=graph:0-1:4,1-2:1&labels=1,9,3&positions=96,96,200,240,304,96$/);
  await press(page, "Done");
  await field(page, "Timeline").press("End");
  await shows(page, ".verdict", /9/);
});

it("undoes each stroke, and keeps what was there when a value is refused", async (page) => {
  await openEditor(page, `${PATH}&starters=2`);
  const before = await scenario(page);
  await node(page, 5).click();
  await enter(page, "Label", "five");
  await shows(page, ".alert", /whole number/);
  await press(page, "Delete the node");
  await address(page, /graph:0-1&labels=6,7&starters=1&/);
  await node(page, 6).dragTo(page.locator(".board"), { targetPosition: { x: 400, y: 200 } });
  await press(page, "Clear");
  await press(page, "Undo");
  await node(page, 6).waitFor();
  await press(page, "Clear");
  await click(page, 96, 96);
  for (let step = 0; step < 4; step++) await press(page, "Undo");
  assert.deepEqual(await scenario(page), before);
});

it("draws by keyboard alone, and passes axe", async (page) => {
  const { keyboard } = page;
  const keys = async (names) => {
    for (const name of names.split(" ")) await keyboard.press(name);
  };
  await page.goto(site.url + PATH);
  await button(page, "Draw").press("Enter");
  await node(page, 5).waitFor();
  await keys("Tab Enter Tab Enter");
  await node(page, 1).waitFor();
  await keys("Tab Tab Tab ArrowDown Tab Tab Tab Enter");
  await address(page, /graph:0-1,0-3,1-2&labels=5,6,7,1&positions=48,64,/);
  await keys("Tab");
  await keyboard.type("8\n");
  await address(page, /0-3:8/);
  await page.evaluate(axe.source);
  const rules = { "target-size": { enabled: true } };
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`[data-theme=${colorScheme}]`).waitFor();
    assert.deepEqual((await page.evaluate((given) => globalThis.axe.run(given), { rules })).violations, []);
  }
  await keys("Shift+Tab Shift+Tab Delete");
  await address(page, /labels=5,6,1&/);
  await keys("Control+z");
  await address(page, /labels=5,6,7,1&/);
  await keys("Escape");
  await until(() => button(page, "Draw").evaluate((draw) => draw.matches(":focus")));
});

it(
  "draws by touch, in an element on a phone",
  async (page) => {
    await page.goto(site.add(withScript(`<hustings-lab link="${PATH}" controls="settings"></hustings-lab>`)));
    await button(page, "More settings").tap();
    await button(page, "Draw").tap();
    await page.locator(".board").tap({ position: { x: 56, y: 240 } });
    await button(page, "Links").tap();
    for (const label of [1, 7]) await node(page, label).tap();
    await button(page, "Nodes").tap();
    const [{ x, y }, touch] = [
      await page.locator(".board").boundingBox(),
      await page.context().newCDPSession(page),
    ];
    for (const [type, down] of [["touchStart", 48], ["touchMove", 80], ["touchMove", 120], ["touchEnd"]])
      await touch.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: down ? [{ x: x + 48, y: y + down }] : [],
      });
    await until(async () => (await scenario(page)).positions, [48, 120, 160, 160, 272, 48, 56, 240]);
    assert.equal((await scenario(page)).topology, "graph:0-1,1-2,2-3");
    assert.ok(await page.locator(".lab").evaluate((lab) => lab.scrollWidth <= lab.clientWidth));
  },
  { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true },
);

const PROMPT = String.raw`\stop 100% {of} $x_1^2$ & #3 ~<b>|"q" -- \N &lt; é ð ≤ 选 🙂 \end{document} }`;

/** Compiles a saved picture. TeX lists what it has typeset, one character to a line. */
function typeset({ path }) {
  const traced = String.raw`\tracingoutput=1 \showboxdepth=99 \showboxbreadth=9999 \input{${path}}`;
  const flags = ["-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "-jobname=picture"];
  execFileSync("pdflatex", [...flags, traced], { cwd: site.folder });
  const log = readFileSync(`${site.folder}/picture.log`, "latin1");
  assert.doesNotMatch(log, /Missing character|Overfull/);
  return [...log.matchAll(/^\.+\\OT1\S+ (\S+)$/gm)].map((match) => match[1]).join("");
}

it(
  "saves TikZ that compiles, with the author's words as text",
  async (page) => {
    const program = 'class A(Node):\n  def on_start(self):\n    self.send(0, "\\\\x{%$")';
    const cases = [
      [
        `${PATH.replace("0-1,1-2", "0-1:-3,1-2:8")}&faults=link:1-2&step=0`,
        /\(n0\) -- node\[weight\] \{\$-3\$\} \(n1\);\n {2}\\draw\[cut\]/,
      ],
      [
        "#labels=3,1,2&step=end",
        /\\node\[leader\] \(n0\).*\{3\};[^]*\\draw\[link, ->\] \(n2\) to\[bend left=60\] \(n0\)/,
      ],
      ["#labels=4&step=0", /loop above\] node\[message/],
      ["#algorithm=ghs&step=end", /\\draw\[tree.*node\[weight\]/],
      ["#algorithm=refai-torus-2d&step=1", /\\node\[deposed\]/],
      [`#program=${encodeURIComponent(program)}&topology=ring:2&step=0`, /node\[message/],
    ];
    for (const [at, [link, pattern]] of cases.entries()) {
      await page.goto(`${site.url}?${at}${link}`);
      await press(page, "Share");
      if (at === 0) await field(page, "Prompt").fill(PROMPT);
      await until(async () => (await save(page, "TikZ picture", site.folder)).text, pattern);
      const printed = typeset(await save(page, "TikZ picture", site.folder));
      if (at > 0) continue;
      for (const text of [
        "\\stop100%",
        '$x1^2$&#3~<b>|"q"--\\N&lt;',
        "[U+9009][U+1F642]\\enddocument",
        "567",
      ])
        assert.ok(printed.includes(text), `${text} is not in ${printed}`);
    }
  },
  { needs: "tex" },
);

it(
  "saves DOT that Graphviz draws, and that opens as the same network",
  async (page) => {
    await page.goto(
      `${site.url}${PATH.replace("0-1,1-2", "0-1:-3,1-2:8")}&prompt=${encodeURIComponent(PROMPT)}`,
    );
    await press(page, "Share");
    const [{ path }, saved] = [await save(page, "DOT network", site.folder), await scenario(page)];
    const drawn = JSON.parse(execFileSync("dot", ["-Tjson", path], { encoding: "utf8" }));
    const words = ({ _ldraw_: marks }) => marks.find(({ op }) => op === "T").text;
    assert.deepEqual([drawn, ...drawn.objects, ...drawn.edges].map(words), [
      PROMPT,
      "5",
      "6",
      "7",
      "-3",
      "8",
    ]);
    const [left, middle] = drawn.objects.map(({ pos }) => pos.split(",").map(Number));
    assert.deepEqual([middle[0] - left[0], middle[1] - left[1]].map(Math.round), [112, -112]);

    await page.goto(`${site.url}?again`);
    await press(page, "Your work");
    await field(page, "Open a file").setInputFiles(path);
    await until(async () => (await scenario(page)).topology, saved.topology);
    assert.deepEqual((await scenario(page)).labels, saved.labels);
  },
  { needs: "graphviz" },
);
