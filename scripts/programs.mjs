// Finds or installs the programs that the tests drive: three browsers, TeX and Graphviz.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installAsRoot, LAUNCHERS, unpackAsUser } from "./debian.mjs";
import { cache } from "./tools.mjs";

process.env.PATH += delimiter + LAUNCHERS;

/** Chromium without its windows. The tests take less than half as long in it. */
const SHELL = "chromium-headless-shell";

const BROWSERS = {
  chromium: {
    names: [SHELL, "chromium", "google-chrome", "chromium-browser", "chrome"],
    elsewhere: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
  },
  firefox: {
    names: ["firefox-esr", "firefox"],
    elsewhere: [
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
    ],
  },
  // WebKitGTK's driver. It stands in for Safari, and needs a display, which xvfb-run gives it.
  webkit: { names: ["WebKitWebDriver"], elsewhere: [] },
};

export function onPath(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** A browser's executable: from CHROMIUM, FIREFOX or WEBKIT, or wherever it usually is. */
export function findBrowser(browser) {
  const { names, elsewhere } = BROWSERS[browser];
  return process.env[browser.toUpperCase()] ?? names.map(onPath).find(Boolean) ?? elsewhere.find(existsSync);
}

const works = (command, ...args) => spawnSync(command, args).status === 0;

const PROGRAMS = {
  chromium: { found: () => findBrowser("chromium"), debian: [SHELL, "fonts-dejavu-core"] },
  firefox: { found: () => findBrowser("firefox"), debian: ["firefox-esr"] },
  webkit: {
    found: () => findBrowser("webkit") && works("xvfb-run", "--help"),
    debian: ["webkit2gtk-driver", "xvfb", "xauth"],
  },
  tex: {
    found: () => works("pdflatex", "--version") && works("kpsewhich", "tikz.sty"),
    debian: ["texlive-latex-base", "texlive-pictures"],
  },
  graphviz: { found: () => works("dot", "-V"), debian: ["graphviz"] },
};

/** Why a test that needs this program is skipped, or false. `.ci/run` lets none be skipped. */
export const lacks = (program) => !PROGRAMS[program].found() && `${program} is not installed`;

const missing = () => Object.keys(PROGRAMS).filter(lacks);

export async function installPrograms() {
  const packages = missing().flatMap((program) => PROGRAMS[program].debian);
  if (!process.env.CHROMIUM && !onPath(SHELL) && !packages.includes(SHELL)) packages.push(SHELL);
  const isDebian =
    existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  if (isDebian && packages.length > 0) (process.getuid() === 0 ? installAsRoot : unpackAsUser)(packages);
  if (lacks("chromium")) process.env.CHROMIUM = await download("chrome-headless-shell");
  if (lacks("firefox")) process.env.FIREFOX = await download("firefox");
  const left = missing().join(", ");
  if (left && process.env.NO_SKIPS) throw new Error(`These could not be installed: ${left}.`);
  if (left) console.error(`These could not be installed, so their tests will be skipped: ${left}.`);
}

/** Fetches a browser from its maker, once, and gives its path. */
async function download(browser) {
  const { detectBrowserPlatform, install, resolveBuildId } = await import("@puppeteer/browsers");
  const buildId = await resolveBuildId(browser, detectBrowserPlatform(), "stable");
  return (await install({ browser, buildId, cacheDir: join(cache, "browsers") })).executablePath;
}
