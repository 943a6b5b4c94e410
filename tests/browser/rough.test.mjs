// Engine crashes, and a monkey test: random use of the page. MONKEY_SEED and MONKEY_STEPS vary it.
import assert from "node:assert/strict";
import { algorithms, experiment, run } from "../../dist/hustings.mjs";
import {
  address,
  count,
  frames,
  press,
  scenario,
  seen,
  shows,
  suite,
  until,
  withScript,
  WORST,
} from "./support.mjs";

const { site, it } = suite();

/** Makes one of the engine's functions trap: in this instance or, `always`, in later ones too. */
const sabotage = (page, name, always = false) =>
  page.evaluate(
    ([broken, lasting]) => {
      const { instances } = globalThis.seen;
      const spoil = (exports) => {
        if (!exports[broken]) throw new Error(`the engine has no ${broken}`);
        exports[broken] = () => {
          throw new WebAssembly.RuntimeError("unreachable");
        };
      };
      instances.forEach(spoil);
      if (lasting) instances.push = spoil;
    },
    [name, always],
  );

it("says so when the engine traps, and recovers with the scenario intact", async (page) => {
  await page.goto(`${site.url}${WORST}&step=2`);
  await until(() => count(page), 21);
  await sabotage(page, "watch_seek");
  await press(page, "Go to the end");
  await shows(page, ".alert", /restarted.*intact/);
  await until(() => count(page), 21);
  await press(page, "Go to the end");
  await shows(page, ".verdict", /36 messages/);
});

it("calls a panic a fault in Hustings, and shows its message", async (page) => {
  await page.goto(site.url + WORST);
  await address(page, /algorithm/);
  await page.evaluate(() => {
    for (const exports of globalThis.seen.instances) {
      exports.watch_seek = () => {
        throw Object.assign(new Error("panicked at src/lib.rs:1:1: out of bounds"), { name: "Panic" });
      };
    }
  });
  await press(page, "Go to the end");
  await shows(page, ".alert", /fault in Hustings.*src\/lib\.rs:1:1: out of bounds/);
});

it("restarts every element that shared the engine", async (page) => {
  const labs = ["2,1", "3,2,1"].map((labels) => `<hustings-lab labels="${labels}"></hustings-lab>`);
  await page.goto(site.add(withScript(labs.join(""))));
  const [first, second] = await page.locator("hustings-lab").all();
  await press(second, "Go to the end");
  await sabotage(page, "watch_seek");
  await press(first, "Go to the end");
  await shows(first, ".alert", /restarted/);
  await until(() => count(second), 6);
  await shows(second, ".alert", "");
});

it("does not loop on a scenario that traps every time", async (page) => {
  await page.goto(site.url + WORST);
  await address(page, /algorithm/);
  await sabotage(page, "watch_paint", true);
  await page.setViewportSize({ width: 900, height: 700 });
  await shows(page, ".alert", /stopped twice/);
  assert.match(page.url(), /labels=8,7,6,5,4,3,2,1/);
});

/** Xorshift: a number below `bound`. */
function dice(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
}

const TEXTS = {
  labels: ["3 1 2", "descending", "5,5,1", "7", "1,x", "", "random"],
  topology: ["ring:2", "ring:40", "ring:5000", "hypercube:3", "torus:3x4", "torus:3x3x3", "star:5", "ring:0"],
  faults: ["link:0-1@2", "crash:1@1", "random:1", "", "link:9"],
  starters: ["0", "0,1@3", "all", "99999"],
  delay: ["uniform:1-5", "unit", "soon"],
};
const SEED = Number(process.env.MONKEY_SEED ?? 1);
const STEPS = Number(process.env.MONKEY_STEPS ?? 120);

it(`stays sound under a monkey (seed ${SEED})`, async (page) => {
  const all = await algorithms();
  const ids = all.map(({ id }) => id);
  const roll = dice(SEED);
  const pick = (items) => items[roll(items.length)];
  /** Works one of the controls that match, without waiting for any to appear. */
  const poke = (selector, value) =>
    page.locator(selector).evaluateAll(
      (controls, [which, text]) => {
        const control = controls[which % controls.length];
        if (!control || control.tagName === "BUTTON" || control.type === "checkbox") return control?.click();
        control.value = text ?? control.options[(which >> 8) % control.length].value;
        for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
      },
      [roll(1 << 20), value],
    );
  const go = (keys) => page.evaluate((link) => (location.hash = link), `#v=1&${keys}`);
  const moves = [
    () => poke(".play"),
    () => poke(".transport button, .transport select"),
    () => poke("[type=range]", String(roll(12))),
    () => poke(".header .tabs button"),
    () => poke(".header .tabs button:first-child"),
    () => poke(".header .end button, .card, .settings button"),
    () => poke(".content button:not([aria-label^=Export]), .content select"),
    () => poke(".inspector button, .roster button, .explain .tabs button"),
    () => poke(".settings select, [type=checkbox]"),
    () => {
      const key = pick(Object.keys(TEXTS));
      return poke(`[name=${key}]`, pick(TEXTS[key]));
    },
    () =>
      go(`algorithm=${pick(ids)}&step=${roll(9)}${pick(["", "&view=measure", "&exercise=count", "&k=x"])}`),
    () => page.evaluate(() => globalThis.navigation.canGoBack && history.back()),
    async () => {
      // A window cannot change size while it is full screen.
      await page.evaluate(() => document.fullscreenElement && document.exitFullscreen());
      await page.setViewportSize({ width: 320 + roll(1000), height: 400 + roll(500) });
    },
    async () => {
      const box = await page
        .locator(".canvases:visible")
        .evaluateAll(([first]) => first?.getBoundingClientRect());
      if (!box) return;
      await page.mouse.move(box.x + roll(box.width | 1), box.y + roll(box.height | 1));
      await page.mouse.down();
      if (roll(2)) await page.mouse.move(-40, roll(400));
      await page.mouse.up();
    },
  ];
  const bytes = () => page.evaluate(() => globalThis.seen.instances[0].memory.buffer.byteLength);
  const cores = await page.evaluate(() => navigator.hardwareConcurrency);
  let checked = 0;

  await page.goto(site.url);
  for (let step = 0; step < STEPS; step++) {
    await pick(moves)();
    await frames(page, 1);
    const [keys, verdict, alert] = await page.locator("hustings-lab").evaluate((lab) => {
      const text = (selector) => lab.shadowRoot.querySelector(selector)?.textContent ?? "";
      return [lab.scenario, text(".verdict"), text(".alert")];
    });
    const place = `step ${step}: ${JSON.stringify(keys)}`;
    assert.doesNotMatch(alert, /engine stopped|undefined|null|not a function|recursive/, place);
    assert.ok((await seen(page, "workers")) <= cores + 2, place);
    // Side by side, a rival may finish first.
    const rival = all.some(({ id, name }) => id !== keys.algorithm && verdict.startsWith(`${name}: `));
    // A lesson's figures have scenarios of their own.
    if (!verdict || rival || keys.view === "learn") continue;
    assert.ok(verdict.endsWith((await run(keys)).verdict), place);
    checked++;
  }
  assert.ok(checked > 0);

  // Whatever was under way, the next results are those of the next scenario.
  const [{ mean }] = await experiment({}, { sizes: [4], trials: "all" });
  const sizes = [];
  for (let lap = 0; lap < 6; lap++) {
    await go("view=measure&sizes=4&trials=all");
    await shows(page, ".results tbody", new RegExp(mean.toFixed(2)));
    await go("topology=ring:600&labels=descending&step=end");
    await shows(page, ".verdict", /180,300 messages/);
    assert.equal((await scenario(page)).topology, "ring:600");
    sizes.push(await bytes());
  }
  assert.equal(sizes.at(-1), sizes[2], `wasm memory: ${sizes}`);
});
