// Watch, as a student uses it.
import assert from "node:assert/strict";
import { algorithms, run } from "../../dist/hustings.mjs";
import {
  address,
  button,
  count,
  enter,
  field,
  fileUrl,
  frames,
  press,
  scenario,
  shows,
  suite,
  until,
  WORST,
} from "./support.mjs";

const { site, it } = suite();
const TORUS = "#v=1&algorithm=refai-torus-2d&topology=torus:4x4&starters=0";
const goTo = (page, hash) => page.evaluate((link) => (location.hash = link), hash);

/** The first thing that can be clicked on a line from the middle of the canvas. */
async function aim(page, dx, dy) {
  await frames(page, 2);
  return page.locator(".canvases [role=img]").evaluate(
    (canvas, [right, down]) => {
      const box = canvas.getBoundingClientRect();
      for (let reach = 0; reach < box.height / 2; reach += 2) {
        const [x, y] = [box.x + box.width / 2 + right * reach, box.y + box.height / 2 + down * reach];
        canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y }));
        if (canvas.style.cursor === "pointer") return [x + 3 * right, y + 3 * down];
      }
      throw new Error("there is nothing to click");
    },
    [dx, dy],
  );
}

async function inspect(page, name) {
  await press(page, "Nodes");
  await page.locator(".roster").getByRole("button", { name }).first().click();
}

for (const place of ["http", "file"]) {
  it(`does the main job over ${place}`, async (page) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(place === "http" ? site.url : fileUrl("index.html"));
    const entries = await page.evaluate(() => history.length);
    await enter(page, "Labels", "100; 10; 9; 0; -4");
    await field(page, "Speed").selectOption("16");
    await press(page, "Play");
    await shows(page, ".verdict", /P100 is elected after 15 messages and 5 ticks/);
    assert.equal(await count(page), 15);
    await address(page, /labels=100,10,9,0,-4&step=end$/);
    await press(page, "Step back");
    await press(page, "Step back");
    await address(page, /step=3$/);
    assert.equal(await page.evaluate(() => history.length), entries);
    assert.equal(requests.filter((url) => /^(http|file)/.test(url)).length, 1);

    const friend = await page.context().newPage();
    await friend.goto(page.url());
    await until(() => count(friend), 14);
    await goTo(friend, `${WORST}&step=end`);
    await shows(friend, ".verdict", /36 messages/);
    assert.equal(await field(friend, "Labels").inputValue(), "8,7,6,5,4,3,2,1");
    await friend.goBack();
    await until(() => count(friend), 14);
  });
}

it(
  "takes a pasted spreadsheet column at once",
  async (page) => {
    await page.goto(site.url);
    await page.evaluate(() => navigator.clipboard.writeText("id\r\n9\r\n10\r\n100\r\n\r\n"));
    await field(page, "Labels").selectText();
    await page.keyboard.press("ControlOrMeta+V");
    await address(page, /labels=9,10,100$/);
    assert.equal(await field(page, "Labels").inputValue(), "9,10,100");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

it("takes the click that leaves a field", async (page) => {
  await page.goto(site.url);
  await field(page, "Labels").fill("3 2 1");
  await press(page, "Break");
  await address(page, /labels=3,2,1&view=break$/);
});

it("follows a new step in the address while playing", async (page) => {
  await page.goto(`${site.url}#v=1&topology=ring:500&labels=descending`);
  await field(page, "Speed").selectOption("0.25");
  await press(page, "Play");
  await goTo(page, "#v=1&topology=ring:500&labels=descending&step=400");
  await button(page, "Play").waitFor();
  await shows(page, ".scrubber .status", /tick 400 /);
});

it("names a mistake in a field, and keeps the last good scenario", async (page) => {
  await page.goto(`${site.url}${WORST}&step=end`);
  await press(page, "More settings");
  for (const [name, text, cause] of [
    ["Labels", "1,2,x,4", /^Labels.*x/],
    ["Network", "ring:99999999999", /^Network.*ring:9/],
    ["Faults", "link:8-4", /^Faults.*P8 is linked to P7 and P1/],
  ]) {
    await enter(page, name, text);
    await shows(page, ".alert", cause);
    assert.equal(await field(page, name).getAttribute("aria-invalid"), "true");
    assert.equal(await count(page), 36);
  }
  await enter(page, "Faults", "");
  await shows(page, ".alert", "");
});

it("names what is wrong with a link, and does not show another run as that link", async (page) => {
  await page.goto(`${site.url}#v=2&labels=1,2,3`);
  await shows(page, ".alert", /v=2.*newer/);
  assert.equal(await page.locator("canvas").count(), 0);
  await press(page, "Open the example");
  await goTo(page, `${WORST}&step=end`);
  await shows(page, ".verdict", /36 messages/);
  for (const [link, cause] of [
    ["#v=1&lables=1,2", /lables.*labels/],
    ["#v=1&algorithm=chang-robert", /chang-roberts/],
    ["#v=1&labels=1,2&ste", /cut short/],
  ]) {
    await goTo(page, link);
    await shows(page, ".alert", cause);
    await shows(page, ".alert", /previous one is still shown/);
    assert.equal(await count(page), 36);
  }
});

it("counts the same at a tick, however it is reached", async (page) => {
  const link = "#v=1&algorithm=franklin&topology=ring:7&delay=uniform:1-3&seed=5";
  const { messages, time } = await run(link);
  await page.goto(site.url + link);
  const timeline = field(page, "Timeline");
  const counts = [];
  for (let tick = 0; tick <= time; tick++) {
    await timeline.fill(String(tick));
    counts.push(await count(page));
  }
  assert.equal(counts.at(-1), messages);
  const agrees = async () => {
    await frames(page, 1);
    const [tick, label] = await page
      .locator(".scene")
      .evaluate((scene) => [
        scene.querySelector("[type=range]").value,
        scene.querySelector("[role=img]").ariaLabel,
      ]);
    assert.match(label, new RegExp(`: ${counts[tick] ?? 0} messages`), `at tick ${tick}`);
  };
  for (const name of ["Step back", "Step back", "Play", "Go to the start", "Step forward", "Step forward"]) {
    await press(page, name);
    await agrees();
  }
  await field(page, "Size of a step").selectOption("event");
  await timeline.fill("3");
  for (const name of ["Step forward", "Step back"]) for (let n = 0; n < 5; n++) await press(page, name);
  assert.equal(await count(page), counts[3]);
  await press(page, "Play");
  for (const speed of ["4", "0.25", "2", "16"]) {
    await field(page, "Speed").selectOption(speed);
    await agrees();
  }
  await shows(page, ".verdict", new RegExp(`${messages} messages`));
});

it("explains a step by rule, sentence, diagram and data", async (page) => {
  await page.goto(`${site.url}${WORST}&step=1.1`);
  await shows(page, ".rules [aria-current]", /Forward|Discard/);
  await press(page, "Events");
  await shows(page, ".story li:last-child", /tick 2\s+Label \d reaches P\d/);
  await page.getByText("Data", { exact: true }).click();
  await shows(page, ".data table", /36/);
  await press(page, "Space-time");
  await frames(page, 2);
  const diagram = page.locator(".explain canvas");
  await diagram.click({ position: { x: (await diagram.boundingBox()).width * 0.7, y: 60 } });
  await address(page, /step=[4-7]$/);
});

it("cuts a link on a click, and mends it on another", async (page) => {
  await page.goto(`${site.url}#v=1&labels=4,3,2,1`);
  await page.mouse.click(...(await aim(page, 0.7, -0.7)));
  await address(page, /faults=link:0-1$/);
  await field(page, "Timeline").fill("0");
  await press(page, "Go to the end");
  await shows(page, ".verdict.bad", /link/);
  await press(page, "Go to the start");
  await page.mouse.click(...(await aim(page, 0.7, -0.7)));
  await address(page, /labels=4,3,2,1$/);
  await page.mouse.click(...(await aim(page, 0, -1)));
  await shows(page, ".inspector", /P4/);
});

it("makes a node a detector, or the deposed leader", async (page) => {
  await page.goto(`${site.url}${TORUS}&labels=ascending`);
  await inspect(page, /^P6:/);
  await press(page, "Make it a detector now");
  await address(page, /starters=0,5/);
  await inspect(page, /^P7:/);
  await press(page, "Make it the deposed leader");
  await address(page, /deposed=6/);
  await press(page, "Go to the end");
  await shows(page, ".verdict.good", (await run(page.url())).verdict);
});

it("delivers, holds or loses a message, and the link replays it", async (page) => {
  for (const [act, schedule] of [
    ["Deliver next", /schedule=/],
    ["Hold back", /schedule=\d+@\d+/],
    ["Lose it", /schedule=\d+@lost/],
  ]) {
    await page.goto(`${site.url}${WORST}&delay=uniform:4-9&step=0`);
    await address(page, /4-9&step=0$/);
    await inspect(page, /^Message \d+: .*P8 to P7/);
    await press(page, act);
    await address(page, schedule);
    const { verdict, ok } = await run(page.url());
    assert.equal(ok, act !== "Lose it");
    await press(page, "Go to the end");
    await shows(page, ".verdict", verdict);
  }
});

it("runs up to four algorithms side by side", async (page) => {
  await page.goto(site.url + WORST);
  await press(page, "Compare");
  for (const name of ["Franklin", "Peterson", "LeLann"]) await field(page, name).check();
  await press(page, "Go to the end");
  await address(page, /compare=franklin,peterson,lelann&step=end$/);
  const { messages } = await run(`${WORST}&algorithm=franklin`);
  await shows(
    page,
    ".verdict",
    new RegExp(`36 messages.*\nFranklin.* ${messages} messages.*\n.*\nLeLann.* 64 `),
  );
  await field(page, "Hirschberg-Sinclair").click();
  await shows(page, ".alert", /at most 4 algorithms/);
  assert.equal(await page.locator(".lane").count(), 4);
  assert.equal(await count(page), 36);
});

it("gives counts and a chart for a network too large to animate", async (page) => {
  const link = "#v=1&topology=ring:50000";
  await page.goto(site.url + link);
  const { verdict, messages } = await run(link);
  await shows(page, ".verdict", verdict);
  await shows(page, ".large", new RegExp(`^${messages.toLocaleString("en")} messages\\s+.*too large`));
  await page.locator(".plot svg").waitFor();
});

it("opens every gallery entry and every algorithm, and ends as the API does", async (page) => {
  await page.goto(site.url);
  const ends = async () => {
    await press(page, "Go to the end");
    await shows(page, ".verdict", (await run(await scenario(page))).verdict);
    await shows(page, ".alert[data-kind=error]", "");
  };
  for (const { id } of await algorithms()) {
    await field(page, "Algorithm").selectOption(id);
    assert.equal((await scenario(page)).algorithm, id);
    await ends();
  }
  for (let at = 0, cards = 1; at < cards; at++) {
    await press(page, "Gallery");
    cards = await page.locator(".card").count();
    await page.locator(".card").nth(at).click();
    await shows(page, ".note", /\w/);
    await ends();
  }
});

it("offers the worst ring as a preset, and a new seed", async (page) => {
  await page.goto(site.url);
  await field(page, "Examples").selectOption("Worst case");
  await press(page, "Go to the end");
  assert.equal(await count(page), 36);
  await press(page, "New seed");
  await address(page, /seed=\d+$/);
  assert.equal((await scenario(page)).labels ?? "random", "random");
});

it("makes a network from a kind and a size, and lists a fault in words until it is removed", async (page) => {
  await page.goto(site.url);
  await press(page, "Larger network");
  await address(page, /topology=ring:9/);
  await field(page, "Kind of network").selectOption("2D torus");
  await address(page, /algorithm=refai-torus-2d&topology=torus:3x3/);
  await shows(page, ".alert", /Chang-Roberts cannot run on this network/);
  await enter(page, "Size", "5");
  await address(page, /topology=torus:5x5/);
  assert.equal(await field(page, "Size").inputValue(), "5 × 5");

  await goTo(page, `${WORST}&faults=crash:3@9&step=0`);
  await inspect(page, /^Message \d+: .*P8 to P7/);
  await press(page, "Lose it");
  await shows(page, ".in-force li", "P5 is down from tick 9\nMessage 1 is lost");
  await press(page, "Remove: Message 1 is lost");
  await address(page, /faults=crash:3@9&tab=nodes$/);
});

it("opens Help from Write's Reference, follows its links, and goes Back", async (page) => {
  await page.goto(`${site.url}${WORST}&view=write&tab=rules`);
  await page.locator(".reference-link a").click();
  await address(page, /view=help&topic=programs/);
  const link = page.locator(".manual a[href*='topic='][href*=':']:not([href*='topic=programs'])").first();
  const section = /:([^:]+)$/.exec(await link.getAttribute("href"))[1];
  await link.click();
  const heading = page.locator(`[data-anchor="${section.replaceAll("-", "")}"]:focus`);
  await until(async () => (await heading.boundingBox()).y < 800);
  await page.goBack();
  await address(page, /topic=programs/);
  await page.goBack();
  await address(page, /labels=8,7,6,5,4,3,2,1&view=write/);
});
