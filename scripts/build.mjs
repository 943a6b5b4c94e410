// Writes dist/: the playground in one file, the element's script, the API with its types, and
// the command line.
// With --dev it builds incrementally and much sooner, but the engine is larger and slower.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { fontFiles, fonts } from "./fonts.mjs";
import { lessons } from "./lessons.mjs";
import { manual } from "./manual.mjs";
import { notices } from "./notices.mjs";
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

/** The oldest that are supported. www/engine/module.ts and index.html name the same ones. */
const BROWSERS = ["safari16.4", "chrome111", "firefox121", "node20.16"];
/** The modules of www/ whose types the package publishes. */
const PUBLIC_TYPES = ["api", "types"];

const { dev } = parseArgs({ options: { dev: { type: "boolean" } } }).values;
process.chdir(root);
installPackages();
installWasmTarget();
const { build } = await import("esbuild");
const read = (path) => readFileSync(path, "utf8");

/** Compiles the crate to wasm, and gives the file's path. */
function compile() {
  const library = ["--locked", "--lib", "--crate-type=cdylib", "--features=web", "--target", WASM_TARGET];
  // A panic's message would otherwise hold the builder's own paths.
  const sources = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${sources}=crates` };
  sh("cargo", ["rustc", ...library, `--profile=${dev ? "dev" : "wasm"}`], { env });
  const metadata = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version=1"]));
  return join(metadata.target_directory, WASM_TARGET, dev ? "debug" : "wasm", "hustings.wasm");
}

/** Writes the JavaScript bindings and the gzipped wasm, unless they are already made from this file. */
async function bindEngine(wasm) {
  const hash = createHash("sha256").update(readFileSync(wasm)).digest("hex");
  if (existsSync("build/engine.sha256") && read("build/engine.sha256") === hash) return;
  rmSync("build/engine.sha256", { force: true });
  const lean = ["--omit-default-module-path", "--remove-producers-section", "--remove-name-section"];
  sh(wasmBindgen(), ["--target", "web", ...lean, "--out-dir", "build", "--out-name", "bindings", wasm]);
  const module = readFileSync("build/bindings_bg.wasm");
  const engine = await import("../build/bindings.js");
  await engine.default({ module_or_path: module });
  writeFileSync("build/scenario.d.ts", engine.scenarioType());
  generate("keys", JSON.stringify(engine.keyLists()), `Record<"sweep" | "search" | "place", string[]>`);
  const packed = gzipSync(module, { level: dev ? 1 : 9 });
  generate("wasm", JSON.stringify(packed.toString("base64")), "string");
  writeFileSync("build/engine.sha256", hash);
}

/** Publishes the declarations as tsc and wasm-bindgen write them. */
function writeTypes() {
  const declarations = ["--noCheck", "--noEmit", "false", "--emitDeclarationOnly", "--declaration"];
  tool("tsc", [...declarations, "--outDir", "build/types"]);
  for (const name of PUBLIC_TYPES) cpSync(`build/types/${name}.d.ts`, `dist/types/www/${name}.d.ts`);
  const libraries = ["dom", "esnext.disposable"].map((name) => `/// <reference lib="${name}" />\n`);
  cpSync("build/scenario.d.ts", "dist/types/build/scenario.d.ts");
  writeFileSync("dist/types/build/bindings.d.ts", libraries.join("") + read("build/bindings.d.ts"));
  writeFileSync("dist/hustings.d.mts", `export * from "./types/www/api.js";\n`);
}

/** Gives the bundle's text, and the files that went into it. */
async function bundle(entry, format, options = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    legalComments: "none",
    format,
    target: BROWSERS,
    ...options,
  });
  return { text: outputFiles[0].text, files: Object.keys(metafile.inputs) };
}

/** A generated module of one default export, with its type. */
function generate(name, value, type) {
  writeFileSync(`build/${name}.js`, `export default ${value};\n`);
  writeFileSync(`build/${name}.d.ts`, `declare const value: ${type};\nexport default value;\n`);
}

await bindEngine(compile());
// The bindings keep their instance in module state. Wrapped in a function, they can make a new one.
const bindings = await bundle("build/bindings.js", "cjs");
const factory = `() => { const module = {}; ${bindings.text}; return module.exports; }`;
generate("fresh-bindings", factory, `() => typeof import("./bindings.js")`);
generate("worker", JSON.stringify((await bundle("www/engine/worker.ts", "iife")).text), "string");
generate("style", JSON.stringify((await bundle("www/style/index.css", "esm")).text), "string");
generate("fonts", JSON.stringify(fonts()), `Record<"family" | "weight" | "style" | "data", string>[]`);
// A comment that follows a number is only for the tests.
const shown = lessons().map((it) => ({
  ...it,
  source: it.source.replaceAll(/(?<=\S)<!--.*?-->/g, "<!-- -->"),
}));
generate("lessons", JSON.stringify(shown), "{ id: string; title: string; source: string }[]");
// Only the list of pages is read at the start. Their text is unpacked when Help opens.
const pages = manual();
const listed = pages.map(({ id, path, title, parent }) => ({ id, path, title, parent }));
generate("manual-pages", JSON.stringify(listed), `Record<"id" | "path" | "title" | "parent", string>[]`);
const sources = JSON.stringify(Object.fromEntries(pages.map(({ id, source }) => [id, source])));
generate("manual", JSON.stringify(gzipSync(sources, { level: 9 }).toString("base64")), "string");
const sheets = readdirSync("examples/sheets").map((name) => JSON.parse(read(`examples/sheets/${name}`)));
generate("sheets", JSON.stringify(sheets), "{ title: string; questions: { exercise: string }[] }[]");
generate("shell", JSON.stringify(read("index.html")), "string");

// The script can read its own source, which is how it saves an offline copy of itself. The notices
// are inside the function, so that the copy has them too.
const noticesFor = notices();
const body = await bundle("www/main.ts", "iife", { define: { SCRIPT: "hustingsScript" } });
// The lessons and their reader hold the start of an HTML comment, which could hide the end of an inline script.
const code = body.text.replaceAll("<!--", String.raw`\x3C!--`);
const script = `(function hustingsScript(){${noticesFor([...body.files, ...fontFiles])}${code}})();\n`;
if (/<\/script|<!--/i.test(script)) throw new Error("the script cannot be inlined in HTML");

mkdirSync("dist", { recursive: true });
writeFileSync("dist/hustings.js", script);
writeFileSync(
  "dist/index.html",
  read("index.html").replace("/* script */", () => script),
);
const api = await bundle("www/api.ts", "esm");
writeFileSync("dist/hustings.mjs", noticesFor(api.files) + api.text);
// The command line is a user of the API like any other, and holds no second copy of the engine.
const useApi = ({ onResolve }) =>
  onResolve({ filter: /\/www\/api\.js$/ }, () => ({ path: "./hustings.mjs", external: true }));
const cli = await bundle("cli/main.ts", "esm", {
  platform: "node",
  minify: false,
  plugins: [{ name: "api", setup: useApi }],
});
writeFileSync("dist/cli.mjs", cli.text, { mode: 0o755 });
cpSync("docs/course-page.html", "dist/course-page.html");
cpSync("src/program/stubs", "dist/stubs", { recursive: true });

writeTypes();

console.error(dev ? "Built dist/ for development." : "Built dist/.");
