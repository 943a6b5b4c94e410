// Links that need much memory or time: the page asks first, or refuses, and stays usable.
import assert from "node:assert/strict";
import { button, press, save, seen, shows, suite } from "./support.mjs";

const { site, it } = suite();

it("asks before it watches a run that needs much memory", async (page) => {
  await page.goto(`${site.url}#algorithm=echo-extinction&topology=star:2600&labels=ascending`);
  await shows(page, ".question", /needs about \d+ MB of memory/);
  assert.equal(await seen(page, "hired"), 0);
  await press(page, "Run it anyway");
  await shows(page, ".verdict", /P2600 is elected/);
  assert.equal(await button(page, "Run it anyway").count(), 0);
});

it("asks before it measures a run that needs much memory", async (page) => {
  await page.goto(`${site.url}#view=measure&algorithm=franklin&sizes=16000000&trials=1&limit=1000`);
  await shows(page, ".question", /of memory/);
  assert.equal(await seen(page, "hired"), 0);
  await press(page, "Run it anyway");
  await shows(page, ".measure [role=status]", /Done/);
});

it("refuses a run that cannot fit, in Watch and in Measure", async (page) => {
  for (const view of ["watch", "measure&sizes=4194304"]) {
    await page.goto(`${site.url}#algorithm=refai-hypercube&topology=hypercube:22&view=${view}`);
    await shows(page, ".alert", view === "watch" ? /topology: .* limit of 2 GB/ : /sizes: .* limit of 2 GB/);
  }
});

it("counts a rival that is too large to animate beside one that is not", async (page) => {
  const link = "algorithm=floodmax&topology=star:900&labels=ascending&compare=echo-extinction&step=end";
  await page.goto(`${site.url}#${link}`);
  await shows(page, ".verdict", /FloodMax.*elected.*\nEcho.*elected/);
  assert.equal(await page.locator(".lane .large").count(), 1);
});

it("plans a sweep of many large sizes in slices, and then runs it", async (page) => {
  const sizes = Array.from({ length: 64 }, (_, at) => 2000 + at);
  await page.goto(`${site.url}#algorithm=floodmax&topology=random:2000&view=measure&trials=1&sizes=${sizes}`);
  await shows(page, ".measure .status", /64 of 64 trials/);
});

it("exports the distribution that it shows", async (page) => {
  await page.goto(`${site.url}#view=measure&sizes=3&trials=all&chart=distribution`);
  await shows(page, ".measure [role=status]", /Done/);
  assert.match(
    (await save(page, "Export CSV", site.folder)).text,
    /^algorithm,n,messages,trials,share,labels\n/,
  );
});
