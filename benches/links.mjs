// How long heavy links hold the page's thread when they open, in Chromium.
import { chromium } from "playwright-core";
import { findBrowser } from "../scripts/programs.mjs";
import { table } from "./measure.mjs";

const PAGE = new URL("../dist/index.html", import.meta.url);
const sizes = (first) => Array.from({ length: 64 }, (_, at) => first + at);
const LINKS = [
  `algorithm=floodmax&topology=random:20000&view=measure&sizes=${sizes(20_000)}`,
  "algorithm=bully&topology=complete:224&faults=random:24000&step=end",
  "algorithm=floodmax&topology=graph:0-16777215",
  "algorithm=refai-hypercube&topology=hypercube:22",
  "algorithm=echo-extinction&topology=star:4096&labels=ascending",
  "algorithm=echo-extinction&topology=complete:224&compare=bully,floodmax,yo-yo&step=2",
  "algorithm=floodmax&topology=torus:64x64&diameter=3000&step=1500",
  `algorithm=korach-rotem-santoro&view=measure&trials=1&sizes=${sizes(4_000_000)}`,
];
const SECONDS = 3;

/** The longest task on the page's thread, in milliseconds of that thread's CPU time. */
async function longestTask(browser, link) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
  await page.goto(`${PAGE}#${link}`);
  await page.waitForTimeout(1000 * SECONDS);
  // A task that is still running would be missing from the trace.
  await page.evaluate(() => 0);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  await page.close();
  const thread = ({ pid, tid }) => `${pid} ${tid}`;
  const main = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(thread));
  const tasks = traceEvents.filter((event) => event.tdur && main.has(thread(event)));
  return tasks.reduce((longest, { tdur }) => Math.max(longest, tdur), 0) / 1000;
}

export async function heavyLinks(links = LINKS) {
  const chromiumSandbox = process.getuid?.() !== 0;
  const browser = await chromium.launch({ executablePath: findBrowser("chromium"), chromiumSandbox });
  const rows = [];
  try {
    for (const link of links)
      rows.push([`\`${link.replace(/,[\d,]{40,}/, ",…")}\``, await longestTask(browser, link)]);
  } finally {
    await browser.close();
  }
  table("Opening a heavy link", ["link", "longest task, ms"], rows);
}
