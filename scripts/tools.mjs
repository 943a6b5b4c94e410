// Finds or installs what the build and the linters need.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const WASM_TARGET = "wasm32-unknown-unknown";
const windows = process.platform === "win32";
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "hustings");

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
