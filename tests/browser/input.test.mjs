// Labels and networks as people bring them: pasted, opened as a file, or dropped on the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/tools.mjs";
import { address, button, dist, field, press, scenario, shows, suite, until, WORST } from "./support.mjs";

const { site, it } = suite();
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
/** A count, the ids, and a 0/1 matrix. */
const MATRIX = "4\n41 17 66 23\n0 1 0 0\n1 0 1 1\n0 1 0 1\n0 1 1 0\n";
const labels = async (page) => (await scenario(page)).labels;

async function pasteAtEnd(page, name, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await field(page, name).press("End");
  await page.keyboard.press("ControlOrMeta+V");
}

async function openFile(page, name, content) {
  await button(page, "More settings").waitFor();
  if (!(await field(page, "Open a file").count())) await press(page, "Your work");
  await field(page, "Open a file").setInputFiles({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(content),
  });
}

async function playsMatrix(page) {
  await shows(page, ".alert", /4 nodes and 4 links.*41, 17, 66.*Chang-Roberts cannot run/);
  await field(page, "Speed").selectOption("16");
  await press(page, "Play");
  await shows(page, ".verdict.good", /66.* is elected after 16 messages/);
}

it("opens a count-and-matrix file, says how it was read, and plays its election", async (page) => {
  await page.goto(site.url + WORST);
  await openFile(page, "input.txt", MATRIX.replaceAll("\n", "\r\n"));
  await playsMatrix(page);
  await press(page, "Undo");
  assert.deepEqual(await labels(page), [8, 7, 6, 5, 4, 3, 2, 1]);
});

it("opens a file that is dropped on the page", async (page) => {
  await page.goto(site.url + WORST);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "input.txt"));
    return transfer;
  }, MATRIX);
  await page.locator(".canvases").dispatchEvent("drop", { dataTransfer });
  await playsMatrix(page);
});

it("opens files of labels, and those that networkx and Graphviz write", async (page) => {
  await page.goto(site.url + WORST);
  await openFile(page, "ring.txt", "5\n14 3 27 9 21\n");
  await until(() => labels(page), [14, 3, 27, 9, 21]);
  for (const name of ["networkx.graphml", "networkx.gml", "laid-out.gv", "node-link.json"]) {
    await page.evaluate((link) => (location.hash = link), WORST);
    await shows(page, ".alert", "");
    await openFile(page, name, readFileSync(join(root, "tests/networks", name)));
    await shows(page, ".alert[data-kind=note]", /^Read as .* nodes and .* links/);
    await address(page, /topology=graph/);
    await press(page, "Go to the end");
    await page.locator(".verdict.good").waitFor();
  }
});

it("reads UTF-16 and Windows-1252, and keeps the scenario if a file is not text", async (page) => {
  await page.goto(site.url + WORST);
  await openFile(page, "unicode.txt", Buffer.from("\uFEFF3\r\n1\r\n2\r\n", "utf16le"));
  await until(() => labels(page), [3, 1, 2]);
  await openFile(page, "latin.csv", Buffer.from("Numéro\n7\n1\n2\n", "latin1"));
  await shows(page, ".alert", /Read 3 labels.*Skipped the line "Numéro"/);
  await openFile(page, "photo.png", Buffer.from([0x89, 0x50, 0, 0]));
  await shows(page, ".alert", /^photo.png could not be opened.*not text/);
  assert.deepEqual(await labels(page), [7, 1, 2]);
});

it(
  "takes a network that is pasted in the Size box, or in the Labels box",
  async (page) => {
    await page.goto(site.url + WORST);
    await pasteAtEnd(page, "Size", MATRIX);
    await playsMatrix(page);
    await press(page, "Undo");
    await pasteAtEnd(page, "Labels", MATRIX);
    await press(page, "Open it as a network");
    await playsMatrix(page);
  },
  CLIPBOARD,
);

it(
  "replaces the ring with a column or a row that is pasted at the end of Labels",
  async (page) => {
    await page.goto(site.url + WORST);
    await pasteAtEnd(page, "Labels", "30\r\n10\r\n40\r\n");
    await until(() => labels(page), [30, 10, 40]);
    await pasteAtEnd(page, "Labels", "5, 9, 7");
    await until(() => labels(page), [5, 9, 7]);
    await pasteAtEnd(page, "Labels", ",11,12");
    await page.keyboard.press("Enter");
    await until(() => labels(page), [5, 9, 7, 11, 12]);
  },
  CLIPBOARD,
);

it(
  "offers both readings of an ambiguous column, pasted or in a file",
  async (page) => {
    const column = "3\n7\n8\n9\n";
    const found = [];
    for (const [reading, bring] of [
      [0, () => pasteAtEnd(page, "Labels", column)],
      [1, () => openFile(page, "ring.txt", column)],
    ]) {
      await page.goto(site.url + WORST);
      await bring();
      await until(() => page.locator(".alert button").count(), 2);
      assert.equal((await labels(page)).length, 8);
      await page.locator(".alert button").nth(reading).click();
      found.push((await labels(page)).join());
      assert.equal(await field(page, "Labels").inputValue(), found.at(-1));
      await address(page, new RegExp(`labels=${found.at(-1)}`));
    }
    assert.deepEqual(found.toSorted(), ["3,7,8,9", "7,8,9"]);
  },
  CLIPBOARD,
);

it("does not take a cache-busting ?v= for a format", async (page) => {
  await page.goto(`${site.url}index.html?v=20270101${WORST}&step=end`);
  await shows(page, ".verdict", /36 messages/);
  const saved = readFileSync(join(dist, "index.html"), "utf8").replace("-lab page", `$& link="#labels=2,1"`);
  for (const query of ["?v=20270101", "?v=2"]) {
    await page.goto(site.add(saved) + query);
    await until(async () => (await scenario(page))?.labels, [2, 1]);
  }
  await page.goto(`${site.url}index.html?v=1&labels=3,2,1`);
  await until(async () => (await scenario(page))?.labels, [3, 2, 1]);
});
