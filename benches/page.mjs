// The page and the element in Chromium: loading, frames, seeks, and blocking during an experiment.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { findBrowser } from "../scripts/programs.mjs";
import { table } from "./measure.mjs";

const PAGE = new URL("../dist/index.html", import.meta.url);
const WATCHED = [
  "topology=ring:4096",
  "topology=ring:4096&labels=descending",
  "algorithm=refai-hypercube-resilient&topology=hypercube:12",
  "algorithm=refai-torus-2d&topology=torus:64x64",
  "algorithm=refai-torus-3d&topology=torus:16x16x16",
  "algorithm=bully&topology=complete:224",
  "algorithm=echo-extinction&topology=random:4096x12000",
];

/** Runs in the page before anything else, and records the work of frames and the long tasks. */
function instrument() {
  const probe = (window.probe = { frames: [], longest: 0, ready: 0 });
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      const began = performance.now();
      callback(time);
      probe.frames.push([began, performance.now() - began]);
      probe.ready ||= performance.now();
    });
  new PerformanceObserver((tasks) => {
    probe.longest = Math.max(probe.longest, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ entryTypes: ["longtask"] });
}

async function watch(page) {
  await page
    .getByText(/tick|start/)
    .last()
    .waitFor();
  await page.getByRole("button", { name: "Go to the end" }).click();
  await page.locator(".verdict").waitFor();
  const seek = await page.getByLabel("Timeline").evaluate(async (timeline) => {
    let slowest = 0;
    for (const share of [0.5, 0.02, 0.97, 0.3, 0, 0.71, 0.12, 1, 0.85]) {
      timeline.value = Math.floor(share * timeline.max);
      const began = performance.now();
      timeline.dispatchEvent(new Event("input"));
      await new Promise((resolve) => requestAnimationFrame(resolve));
      slowest = Math.max(slowest, performance.now() - began);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return slowest;
  });
  await page.getByRole("button", { name: "Go to the start" }).click();
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.evaluate(() => (window.probe.frames = []));
  await page.waitForTimeout(4000);
  const frames = await page.evaluate(() => window.probe.frames);
  const work = frames.map((frame) => frame[1]).toSorted((a, b) => a - b);
  const perSecond = (1000 * (frames.length - 1)) / (frames.at(-1)[0] - frames[0][0]);
  return [work[work.length >> 1], work[Math.floor(work.length * 0.95)], perSecond, seek];
}

async function measure(page) {
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  const firstPoints = await page.getByRole("button", { name: "Measure" }).evaluate(async (tab) => {
    const [root, began] = [tab.getRootNode(), performance.now()];
    window.probe.longest = 0;
    tab.click();
    while (root.querySelectorAll(".plot circle").length < 2)
      await new Promise((resolve) => setTimeout(resolve, 4));
    return performance.now() - began;
  });
  await page.getByText("Done.").waitFor();
  await page.evaluate(() => (location.hash = "view=measure&trials=3000&sizes=1000,10000,100000,1000000"));
  await page.waitForTimeout(5000);
  const longest = await page.evaluate(() => window.probe.longest);
  return [firstPoints, longest || "none over 50"];
}

export async function thePage() {
  const browser = await chromium.launch({ executablePath: findBrowser("chromium") });
  const visit = async (hash, use) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(instrument);
    await page.goto(`${PAGE}#${hash}`);
    const result = await use(page);
    await page.close();
    return result;
  };
  const firstFrame = async (page) => (await page.waitForFunction(() => window.probe.ready)).jsonValue();
  const loads = [];
  for (let round = 0; round < 5; round++) loads.push(await visit("", firstFrame));
  table(
    "The page",
    [
      "KB gzipped",
      "first frame, ms (median of 5)",
      "first points of a sweep, ms",
      "longest task in a sweep, ms",
    ],
    [
      [
        gzipSync(readFileSync(PAGE)).length / 1000,
        loads.toSorted((a, b) => a - b)[2],
        ...(await visit("", measure)),
      ],
    ],
  );
  const rows = [];
  for (const link of WATCHED) rows.push([`\`${link}\``, ...(await visit(link, watch))]);
  const head = [
    "Watch",
    "frame's work, median ms",
    "95th percentile",
    "frames a second",
    "slowest seek to its frame, ms",
  ];
  table("Watching the largest networks", head, rows);
  await browser.close();
}
