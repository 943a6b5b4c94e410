// What is in view on each size of screen, and in projector mode.
import assert from "node:assert/strict";
import { algorithms } from "../../dist/hustings.mjs";
import {
  address,
  button,
  enter,
  field,
  frames,
  hostPage,
  press,
  shows,
  suite,
  until,
  withScript,
  WORST,
} from "./support.mjs";

const { site, it } = suite();
const SCREENS = [
  [1366, 625],
  [390, 720],
  [740, 360],
  [640, 640],
];
const RACES = ["franklin", "franklin,hirschberg-sinclair", "franklin,hirschberg-sinclair,peterson"];

/** Those of these elements that are missing, partly off the screen or covered. */
const hidden = (within, selectors) =>
  within.locator(".lab").evaluate(
    (lab, wanted) =>
      wanted.filter((selector) => {
        const isSeen = (element) => {
          const { left, right, top, bottom } = element.getBoundingClientRect();
          const at = (y) => lab.getRootNode().elementFromPoint((left + right) / 2, y);
          return (
            left >= 0 && right <= innerWidth && [top + 2, bottom - 2].every((y) => element.contains(at(y)))
          );
        };
        const found = [...lab.querySelectorAll(selector)];
        return found.length === 0 || !found.every(isSeen);
      }),
    selectors,
  );
const shorterSide = async (within) => {
  const { width, height } = await within.locator(".canvases").first().boundingBox();
  return Math.min(width, height);
};

for (const [width, height] of SCREENS) {
  it(
    `keeps the network, Play, the narration and the verdicts in view at ${width}x${height}`,
    async (page) => {
      const links = [
        ...(await algorithms()).map(({ id }) => [`algorithm=${id}`, 230]),
        ...RACES.map((rivals) => [`topology=ring:12&compare=${rivals}`, 100]),
        ["labels=3,1,3&faults=link:0-1@1", 190],
      ];
      await page.goto(site.url);
      for (const [keys, least] of links) {
        for (const [step, said] of [
          ["1", ".line > :not(:empty)"],
          ["end", ".judged"],
        ]) {
          await page.evaluate((link) => (location.hash = link), `#v=1&${keys}&step=${step}`);
          await shows(page, ".scrubber .status", step === "end" ? /^tick (\S+) of \1$/ : /^tick 1 /);
          await frames(page, 2);
          assert.deepEqual(
            await hidden(page, [".play", said, ".scrubber", ".lane"]),
            [],
            `${keys} at ${step}`,
          );
          const side = await shorterSide(page);
          assert.ok(side >= least, `${keys} at ${step} is ${side} pixels`);
        }
      }
      assert.deepEqual(await hidden(page, [".header button:not(.skip)"]), []);
    },
    { viewport: { width, height } },
  );
}

it(
  "keeps the network and Play in view on a phone, with the inspector or the settings",
  async (page) => {
    for (const keys of ["algorithm=raft&step=200", "algorithm=refai-torus-2d&starters=0&step=2"]) {
      await page.goto(`${site.url}#v=1&${keys}&tab=nodes`);
      await page.locator(".roster tbody button").first().click();
      await page.locator(".lab").evaluate((lab) => lab.scrollTo(0, 0));
      await until(() => hidden(page, [".lane", ".inspector .actions button", ".play"]), []);
      await press(page, "Close the inspector");
    }
    assert.equal(await field(page, "Labels").isVisible(), false);
    await press(page, "More settings");
    await field(page, "Labels").waitFor();
    assert.deepEqual(await hidden(page, [".lane", ".play", "[name=labels]"]), []);

    // Write shows the running line with the step buttons.
    await press(page, "Write");
    await field(page, "Algorithm").selectOption("chang-roberts");
    for (const name of ["Edit this algorithm", "Step forward"]) await press(page, name);
    await shows(page, ".running-line", /^Line \d+\s+self\.send\(NEXT, self\.label\)$/);
    assert.deepEqual(await hidden(page, [".running-line", ".transport button"]), []);
  },
  { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true },
);

/** Where the network and each button in view are, and whether something lies over them. */
const places = (page) =>
  page.locator(".lab").evaluate((lab) => {
    const found = {};
    for (const element of lab.querySelectorAll(
      ".canvases, .header button:not(.skip), .settings button, .pane button, .tabs button",
    )) {
      if (!element.checkVisibility({ visibilityProperty: true })) continue;
      const { x, y, width, height } = element.getBoundingClientRect();
      const spots = [0.1, 0.5, 0.9].map((share) => [x + share * width, y + share * height]);
      const isCovered = spots.some((spot) => !element.contains(lab.getRootNode().elementFromPoint(...spot)));
      const name = element.ariaLabel ?? (element.textContent || "the network");
      found[name] = [x, y, width, height, isCovered].join();
    }
    return found;
  });

it(
  "gives the network two thirds of a laptop's height, and nothing that opens covers or moves it",
  async (page) => {
    await page.goto(`${site.url}#v=1&algorithm=refai-torus-2d&starters=0&step=2&tab=nodes`);
    await page.locator(".roster button").first().waitFor();
    await frames(page, 2);
    assert.ok((await page.locator(".scene").boundingBox()).height >= (2 / 3) * 625);
    const drawn = await page
      .locator(".canvases canvas")
      .first()
      .evaluate((canvas) => {
        const { width, height } = canvas;
        const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
        const rows = Array.from({ length: height }, (_, y) =>
          data.subarray(4 * width * y, 4 * width * (y + 1)),
        );
        const isInked = (row) => row.some(Boolean);
        return (rows.findLastIndex(isInked) - rows.findIndex(isInked)) / height;
      });
    assert.ok(drawn > 0.9, `the torus takes ${drawn} of its canvas`);

    const before = await places(page);
    assert.ok(Object.values(before).every((place) => place.endsWith("false")));
    const isUnmoved = async (what) => {
      await frames(page, 2);
      const now = await places(page);
      assert.ok("the network" in now && "Step back" in now, what);
      for (const name of Object.keys(now).filter((each) => each in before))
        assert.equal(now[name], before[name], `${name}, with ${what}`);
    };
    for (const name of ["More settings", "Compare", "Share", "Gallery", "Your work", "Conventions"]) {
      await press(page, name);
      await isUnmoved(name);
    }
    await page.keyboard.press("Escape");
    await page.locator(".roster button").first().click();
    await isUnmoved("the inspector");
    await press(page, "Crash");
    await shows(page, ".in-force", /P\d+ is down from tick 3/);
    await isUnmoved("a fault");
    await enter(page, "Labels", "1,x");
    await shows(page, ".alert", /^Labels/);
    await isUnmoved("a notice");
    await press(page, "Go to the end");
    await page.locator(".verdict").waitFor();
    await isUnmoved("the verdict");
  },
  { viewport: { width: 1366, height: 625 } },
);

it("pages through all events, nodes and messages", async (page) => {
  await page.goto(`${site.url}#v=1&topology=ring:150&labels=descending&step=end&tab=events`);
  await shows(page, ".pager span", "Events 11,376–11,475 of 11,475");
  await field(page, "Page of events").fill("0");
  await shows(page, ".story li:first-child", /^tick 0\s+P?150 /);
  await press(page, "Next events");
  await shows(page, ".pager span", "Events 101–200 of 11,475");
  await field(page, "Timeline").fill("0");
  await press(page, "Nodes");
  for (const name of ["Next nodes", "Next nodes", "Next messages"]) await press(page, name);
  await shows(page, ".pager span", "Nodes 129–150 of 150\nMessages 65–128 of 150");
  await page.locator(".roster tbody button").last().click();
  await shows(page, ".inspector strong", "P1");
  await page.goto(`${site.url}#v=1&labels=3,1,2&viewpoint=P2&step=end&tab=events`);
  await shows(page, ".story li", /^tick 0\s+P2 .*\ntick 1\s+P2 .*\ntick 2\s+P2 .*$/);
});

it("shows the network in Break, and plays the counterexample there", async (page) => {
  await page.goto(`${site.url}#v=1&labels=3,1,2&view=break`);
  await shows(page, ".outcome h2", "Holds");
  await shows(page, ".found figcaption", /^The network/);
  await page.evaluate(() => (location.hash = "#v=1&labels=3,1,2&view=break&failures=1"));
  await page.locator(".found .verdict.bad").waitFor();
  await press(page, "Go to the start");
  await button(page, "Play").waitFor();
  // The figure's steps are not the page's.
  await address(page, /^(?!.*step).*view=break/);
});

const isFullScreen = (page) => page.evaluate(() => document.fullscreenElement !== null);
const lineHeight = async (within) => (await within.locator(".scrubber .status").boundingBox()).height;

it("projects on the whole screen, steps by remote control, and ends with full screen", async (page) => {
  await page.goto(site.url + WORST);
  const [type, network] = [await lineHeight(page), await shorterSide(page)];
  await press(page, "Projector mode");
  await until(() => isFullScreen(page));
  await until(async () => (await lineHeight(page)) > 1.3 * type && (await shorterSide(page)) > 1.1 * network);
  const sharpness = (canvas) => Math.abs(canvas.width / canvas.getBoundingClientRect().width - 1) < 0.03;
  await until(() => page.locator(".canvases [role=img]").evaluate(sharpness));
  await page.keyboard.press("PageDown");
  await address(page, /step=0$/);
  assert.deepEqual(await hidden(page, [".play", ".line p", ".lane"]), []);
  await page.evaluate(() => document.exitFullscreen());
  await until(() => lineHeight(page), type);
});

it("projects an element, and leaves its host's page as it was", async (page) => {
  await page.goto(site.add(withScript(`<hustings-lab labels="3,1,2"></hustings-lab><p>After</p>`)));
  await button(page, "Play").waitFor();
  const after = await page.getByText("After", { exact: true }).boundingBox();
  await press(page, "Projector mode");
  await until(() => isFullScreen(page));
  await press(page, "Play");
  await shows(page, ".verdict", /elected/);
  await press(page, "Projector mode");
  await until(() => isFullScreen(page), false);
  assert.deepEqual(await page.getByText("After", { exact: true }).boundingBox(), after);
});

it(
  "enlarges the page in a frame that refuses full screen",
  async (page) => {
    const frame = `<iframe src="index.html${WORST}" title="Lab" width="900" height="640" allow="fullscreen 'none'">`;
    await page.goto(site.add(hostPage(frame)));
    const lab = page.frameLocator("iframe");
    const type = await lineHeight(lab);
    await press(lab, "Projector mode");
    await shows(lab, ".alert", /Full screen is not allowed/);
    assert.ok((await lineHeight(lab)) > 1.2 * type);
    assert.deepEqual(await hidden(lab, [".play", ".line p", ".lane"]), []);
    await page.keyboard.press("Escape");
    await until(() => lineHeight(lab), type);
    await shows(lab, ".alert", "");
  },
  { expected: /permissions policy/i },
);
