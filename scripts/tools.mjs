// Finds or installs what the build and the tests need.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const WASM_TARGET = "wasm32-unknown-unknown";
const windows = process.platform === "win32";
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "hustings");

/** Runs a command in the project. Its output goes to stderr, which leaves `npm pack` its stdout. */
export function sh(command, args, options = {}) {
  const shell = windows && command === "npm";
  execFileSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], shell, ...options });
}

export function output(command, args, options = {}) {
  return execFileSync(command, args, { cwd: root, encoding: "utf8", ...options }).trim();
}

/** Runs one of the project's npm tools. */
export function tool(name, args) {
  sh(join(root, "node_modules", ".bin", name), args, { shell: windows });
}

export function installPackages() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  if (Object.keys(devDependencies).every((name) => existsSync(join(root, "node_modules", name)))) return;
  // The `prepare` script is the build itself.
  sh("npm", ["ci", "--ignore-scripts", "--include=dev", "--global=false", "--dry-run=false"]);
}

export function installWasmTarget() {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (!existsSync(libraries)) sh("rustup", ["target", "add", WASM_TARGET]);
}

/** The wasm-bindgen command, which must be of exactly the library's version. */
export function wasmBindgen() {
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const [, version] = lock.match(/name = "wasm-bindgen"\r?\nversion = "(.+)"/);
  const home = join(cache, `wasm-bindgen-${version}`);
  const command = join(home, "bin", windows ? "wasm-bindgen.exe" : "wasm-bindgen");
  if (!existsSync(command)) {
    console.error(`Building wasm-bindgen ${version}, once. This takes a minute or two.`);
    const light = ["--debug", "--no-default-features", "--bin", "wasm-bindgen"];
    sh("cargo", ["install", "wasm-bindgen-cli", "--version", version, "--locked", ...light, "--root", home]);
  }
  return command;
}

/** The Python linter. Its version is fixed, because its rules change. */
export function ruff() {
  const version = "0.17.5";
  const home = join(cache, `ruff-${version}`);
  const command = join(home, "bin", windows ? "ruff.exe" : "ruff");
  if (!existsSync(command))
    sh("python3", ["-m", "pip", "install", "--quiet", "--target", home, `ruff==${version}`]);
  return command;
}

const BROWSERS = {
  chromium: {
    names: ["chromium", "google-chrome", "chromium-browser", "chrome"],
    elsewhere: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
    debian: ["chromium"],
  },
  firefox: {
    names: ["firefox-esr", "firefox"],
    elsewhere: [
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
    ],
    debian: ["firefox-esr"],
  },
  // WebKitGTK's driver. It stands in for Safari, and needs a display, which xvfb-run gives it.
  webkit: { names: ["WebKitWebDriver"], elsewhere: [], debian: ["webkit2gtk-driver", "xvfb", "xauth"] },
};

export function onPath(name) {
  const places = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  return places.find(existsSync);
}

/** A browser's executable: from CHROMIUM, FIREFOX or WEBKIT, or wherever it usually is. */
export function findBrowser(browser) {
  const { names, elsewhere } = BROWSERS[browser];
  return process.env[browser.toUpperCase()] ?? names.map(onPath).find(Boolean) ?? elsewhere.find(existsSync);
}

export function installBrowsers() {
  const wanted = Object.keys(BROWSERS).filter(
    (browser) => browser !== "webkit" || process.platform === "linux",
  );
  const missing = wanted.filter(
    (browser) => !findBrowser(browser) || (browser === "webkit" && !onPath("xvfb-run")),
  );
  if (missing.length === 0) return;
  const packages = [...missing.flatMap((browser) => BROWSERS[browser].debian), "fonts-dejavu-core"];
  const variables = missing.map((browser) => browser.toUpperCase()).join(" and ");
  install(missing, packages, `, or set ${variables} to its path`);
}

/** The programs that compile the exported TikZ and DOT. */
export function installTypesetters() {
  const works = (command, ...args) => spawnSync(command, args).status === 0;
  if (!works("pdflatex", "--version") || !works("kpsewhich", "tikz.sty"))
    install(["pdflatex with TikZ"], ["texlive-latex-base", "texlive-pictures"]);
  if (!works("dot", "-V")) install(["Graphviz"], ["graphviz"]);
}

function install(missing, packages, otherwise = "") {
  if (process.getuid?.() !== 0 || !onPath("apt-get")) {
    throw new Error(
      `The tests need ${missing.join(" and ")}. Install it (on Debian: sudo apt-get install ` +
        `${packages.join(" ")})${otherwise}.`,
    );
  }
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  sh("apt-get", ["update", "-qq"], { env });
  sh("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages], { env });
}
