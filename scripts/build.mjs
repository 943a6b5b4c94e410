// Writes dist/: the playground in one file, the element's script, and the API with its types.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  installPackages,
  installWasmTarget,
  output,
  root,
  sh,
  tool,
  WASM_TARGET,
  wasmBindgen,
} from "./tools.mjs";

process.chdir(root);
installPackages();
installWasmTarget();
const { build } = await import("esbuild");
const read = (path) => readFileSync(path, "utf8");

function compileEngine() {
  // Panic messages would otherwise hold the builder's own paths.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const sources = join(cargoHome, "registry", "src");
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${sources}=crates` };
  const library = ["--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
  sh("cargo", ["rustc", "--locked", "--profile=wasm", ...library], { env });
  const metadata = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version=1"]));
  const wasm = join(metadata.target_directory, WASM_TARGET, "wasm", "hustings.wasm");
  const lean = ["--omit-default-module-path", "--remove-name-section", "--remove-producers-section"];
  sh(wasmBindgen(), ["--target", "web", ...lean, "--out-dir", "build", "--out-name", "bindings", wasm]);
}

async function bundle(entry, format, options = {}) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    format,
    target: "es2022",
    ...options,
  });
  return outputFiles[0].text;
}

/** A generated module of one default export, with its type. */
function generate(name, value, type) {
  writeFileSync(`build/${name}.js`, `export default ${value};\n`);
  writeFileSync(`build/${name}.d.ts`, `declare const value: ${type};\nexport default value;\n`);
}

compileEngine();
// The bindings keep their instance in module state. Wrapped in a function, they can start afresh.
const bindings = await bundle("build/bindings.js", "cjs");
const factory = `() => { const module = {}; ${bindings}; return module.exports; }`;
generate("fresh-bindings", factory, `() => typeof import("./bindings.js")`);
// The engine's many near-copies of one loop lie too far apart for gzip's window, but not xz's.
const wasm = execFileSync("cargo", ["run", "--quiet", "--locked", "--package=pack"], {
  input: readFileSync("build/bindings_bg.wasm"),
});
generate("wasm", JSON.stringify(wasm.toString("base64")), "string");
generate("worker", JSON.stringify(await bundle("www/worker.ts", "iife")), "string");
generate("style", JSON.stringify(await bundle("www/style/index.css", "esm")), "string");
generate("shell", JSON.stringify(read("index.html")), "string");

// The script can read its own source, which is how it saves an offline copy of itself.
const body = await bundle("www/main.ts", "iife", { define: { SCRIPT: "hustingsScript" } });
const script = `(function hustingsScript(){${body}})();\n`;
if (/<\/script|<!--/i.test(script)) throw new Error("the script cannot be inlined in HTML");

mkdirSync("dist", { recursive: true });
writeFileSync("dist/hustings.js", script);
writeFileSync(
  "dist/index.html",
  read("index.html").replace("/* script */", () => script),
);
writeFileSync("dist/hustings.mjs", await bundle("www/api.ts", "esm"));
copyFileSync("docs/course-page.html", "dist/course-page.html");

tool("tsc", [
  "--noCheck",
  "--noEmit",
  "false",
  "--emitDeclarationOnly",
  "--declaration",
  "--outDir",
  "build/types",
]);
const data = read("build/bindings.d.ts").match(
  /^(\/\*\*\n( \*.*\n)+)?export interface (Report|Problem|Leader|Phase|Summary|Moments|Explored|AlgorithmInfo) \{[^]*?^\}/gm,
);
const api = read("build/types/api.d.ts").replace(/^(import|export) type .* from .*\n/gm, "");
writeFileSync("dist/hustings.d.mts", `${data.join("\n\n")}\n\n${api}`);

const kilobytes = Math.round(gzipSync(readFileSync("dist/index.html")).length / 1000);
console.error(`Built dist/. index.html is ${kilobytes} KB gzipped.`);
