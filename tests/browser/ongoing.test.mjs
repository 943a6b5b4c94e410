// Elections that go on: Watch's gestures, each preset, and Raft in Measure and Break.
import assert from "node:assert/strict";
import { experiment, explore, run } from "../../dist/hustings.mjs";
import {
  address,
  enter,
  exported,
  field,
  frames,
  OUTCOME,
  press,
  scenario,
  shows,
  suite,
  until,
} from "./support.mjs";

const { site, it } = suite();
const RAFT = "#v=1&algorithm=raft&topology=complete:5&delay=15";
const CALM = `${RAFT}&until=500`;

async function inspect(page, place) {
  await press(page, "Nodes");
  await page.locator(".roster button").nth(place).click();
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

/** The first thing that can be clicked on a line through the canvas, and a little further in. */
async function firstOn(page, [x1, y1], [x2, y2]) {
  await frames(page, 2);
  return page.locator(".canvases [role=img]").evaluate(
    (canvas, [left, top, right, bottom]) => {
      const box = canvas.getBoundingClientRect();
      const at = (share) => [
        box.x + box.width * (left + (right - left) * share),
        box.y + box.height * (top + (bottom - top) * share),
      ];
      for (let share = 0; share < 1; share += 0.005) {
        const [clientX, clientY] = at(share);
        canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        if (canvas.style.cursor === "pointer") return at(share + 0.03);
      }
      throw new Error("there is nothing to click");
    },
    [x1, y1, x2, y2],
  );
}

for (const algorithm of ["bully", "ring-list"]) {
  it(`elects again when the leader of ${algorithm} is crashed at the end`, async (page) => {
    await page.goto(`${site.url}#v=1&algorithm=${algorithm}&labels=1,2,3&step=end`);
    await inspect(page, 2);
    await press(page, "Crash");
    await shows(page, ".inspector", /crashed/);
    await address(page, /faults=crash:2@\d+&elections=0@/);
    await field(page, "Speed").selectOption("16");
    await press(page, "Play");
    await shows(page, ".verdict.good", /^P2 is elected/);
    await inspect(page, 1);
    await press(page, "Start an election now");
    await address(page, /elections=0@\d+,1@/);
    assert.ok((await run(page.url())).ok);
  });
}

it("partitions with a drag, heals with a button, and moves until on", async (page) => {
  await page.goto(`${site.url}${CALM}&step=399`);
  await frames(page, 2);
  const { x, y, width, height } = await page.locator(".canvases [role=img]").boundingBox();
  await drag(page, [x + 5, y + 0.6 * height], [x + width - 5, y + 0.6 * height]);
  await address(page, /faults=partition:2\.3@400&until=1400/);
  await inspect(page, 2);
  await press(page, "Move to the other side");
  await address(page, /faults=partition:3@400&/);
  await press(page, "Close the inspector");
  await field(page, "Timeline").fill("899");
  await press(page, "Mend all links");
  await address(page, /faults=partition:3@400-900&until=1900/);
  await press(page, "Go to the end");
  await shows(page, ".verdict", (await run(page.url())).verdict);
});

it("cuts a link one way with a drag, and mends it from the inspector", async (page) => {
  await page.goto(`${site.url}#v=1&algorithm=raft&topology=complete:4&labels=ascending&delay=15`);
  await drag(page, await firstOn(page, [0.5, 0], [0.5, 1]), await firstOn(page, [0.5, 1], [0.5, 0]));
  await address(page, /faults=oneway:0-2$/);
  await inspect(page, 0);
  await press(page, "Mend one way to P3");
  await address(page, /15&tab=nodes$/);
});

it("times a node out, restarts it, and shows each at once", async (page) => {
  await page.goto(`${site.url}${CALM}&step=20`);
  await inspect(page, 1);
  await shows(page, ".inspector dl", /term\s+0\s+vote\s+none\s+timer\s+ticks 0–\d+/);
  await press(page, "Time out now");
  await address(page, /schedule=t2@21/);
  await shows(page, ".inspector dl", /candidate\s+term\s+1\s+voted for/);
  await press(page, "Restart");
  await address(page, /faults=crash:1@22-23/);
  await shows(page, ".inspector dl", /follower\s+term\s+1\s+voted for/);
});

it("plays each preset to the verdict that the API gives", async (page) => {
  for (const algorithm of ["raft", "omega", "ring-list"]) {
    await page.goto(`${site.url}#v=1&algorithm=${algorithm}`);
    await until(() => field(page, "Algorithm").inputValue(), algorithm);
    const presets = (await field(page, "Examples").locator("option").allInnerTexts()).slice(1);
    assert.ok(presets.length >= 3);
    for (const label of presets) {
      await field(page, "Examples").selectOption({ label });
      await press(page, "Go to the end");
      const { verdict, safety, liveness } = await run(await scenario(page));
      await shows(page, ".verdict", verdict);
      await shows(page, ".properties", new RegExp(`Safety: ${safety}\\s+Liveness: ${liveness}`));
      assert.equal(safety === "violated", label === "A forgotten vote", label);
    }
  }
});

it("says that a run was stopped too early to tell", async (page) => {
  await page.goto(site.url + RAFT);
  await press(page, "More settings");
  await enter(page, "Stop at", "100");
  await press(page, "Go to the end");
  await shows(page, ".properties", /Safety: holds\s+Liveness: undecided/);
});

it("plays through a very long wait, and through the run after it", async (page) => {
  await page.goto(`${site.url}#v=1&labels=1,2&starters=0@1000000000000000`);
  await field(page, "Speed").selectOption("2");
  await press(page, "Play");
  await shows(page, ".verdict.good", /is elected/);
});

it("opens Raft on five nodes, and breaks it on three", async (page) => {
  await page.goto(site.url);
  await field(page, "Algorithm").selectOption("raft");
  await address(page, /topology=complete:5&delay=(uniform:15-)?15/);
  await page.getByRole("img", { name: "Each node's term, by tick" }).waitFor();
  await press(page, "Break");
  await address(page, /topology=complete:3/);
  await field(page, "Highest term").selectOption("1");
  await field(page, "Restarts").selectOption("1");
  await shows(page, ".outcome", /Holds[^]*term 1 and 1 restart/);
  const forgetful = { algorithm: "raft", topology: "complete:3", forget: true };
  assert.equal((await explore(forgetful, { terms: 1, restarts: 1 })).verdict, "violated");
});

it("offers three nodes only while a larger Raft has no answer", async (page) => {
  const offer = page.getByRole("button", { name: "Use three nodes" });
  await page.goto(`${site.url}#v=1&algorithm=raft&topology=complete:5&view=break&reduce=false`);
  await offer.waitFor();
  await page.getByLabel("Skip equivalent orders").check();
  await shows(page, ".outcome", /Holds/);
  assert.equal(await offer.count(), 0);
});

it("measures split votes as the API does", async (page) => {
  const link = `${RAFT}&view=measure&sweep=timeout&values=50,150&trials=200&chart=splits`;
  await page.goto(site.url + link);
  await shows(page, OUTCOME, /Done/);
  await shows(page, ".measure .plot", /Ongaro/);
  const results = await exported(page, site.folder);
  assert.deepEqual(results, await experiment(link, { workers: 0 }));
  assert.ok(results[0].splitVotes.share > results[1].splitVotes.share);
});
