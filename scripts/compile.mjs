// Compiles the crate to wasm. Rust has one level of optimisation for a whole crate, but the page needs
// two: fast loops, and all else small. So a first pass lists the functions, and LLVM is told which is which.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { output, sh, WASM_TARGET } from "./tools.mjs";

/** A function is made as small as it goes, unless its name has one of these: runs spend their time in them. */
const FAST = [
  /hustings::engine::(sim|network|node|config::(instance|faults)|check::(leaders|verdict)|rng|ids|transitions)/,
  /hustings::(algorithms|program)::/,
  /hustings::drivers::(run|labellings|experiment::(tally|batch)|explorer::(search|model|automata|hunt))/,
];
/** These are made small all the same. */
const SMALL = [
  /hustings::(view|homework|papers|theory|scenario)::/,
  /hustings::program::(declaration|python::(compile|module|text|library::(install|enums|missing)|vm::failures))/,
  /::notes::|::Watched\b|core::fmt::(Debug|Display)/,
];
/** A name from only the standard library. Such code is left to suit its callers. */
const STANDARD = /^(?!.*\b(?!core|alloc|std|hashbrown)\w+(?<!::\w+)::)/;

function isSmall(name) {
  const isIn = (patterns) => patterns.some((pattern) => pattern.test(name));
  return isIn(SMALL) || !(isIn(FAST) || STANDARD.test(name));
}

const LIBRARY = ["rustc", "--locked", "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
/** The last leaves out where each panic is. It is not yet stable, so it needs RUSTC_BOOTSTRAP. */
const OPTIONS = ["-Copt-level=s", "-Csymbol-mangling-version=v0", "-Zlocation-detail=none"];

function optimised(options) {
  // Panic messages would otherwise hold the builder's own paths.
  const sources = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  const env = {
    ...process.env,
    CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${sources}=crates`,
    RUSTC_BOOTSTRAP: "hustings",
  };
  sh("cargo", [...LIBRARY, "--profile=wasm", "--", ...OPTIONS, ...options], { env });
}

/** Each function's name in Rust, and its symbol. This stops before anything is optimised or linked. */
function functions(folder) {
  const file = join(folder, "functions.ll");
  const unfinished = ["-Cno-prepopulate-passes", "-Clto=off", "-Clinker-plugin-lto", "-Clink-arg=--version"];
  optimised([`--emit=llvm-ir=${file}`, ...unfinished]);
  const code = readFileSync(file, "latin1");
  rmSync(file);
  const definitions = code.matchAll(/^; (.+)\n(?:; Function Attrs.*\n)?define .*?@(\w+)/gm);
  return [...definitions].map(([, name, symbol]) => ({ name, symbol }));
}

/** Changes whenever the list of functions may. */
function stamp() {
  const sources = readdirSync("src", { recursive: true }).filter((name) => name.endsWith(".rs"));
  const files = [
    "Cargo.toml",
    "Cargo.lock",
    "scripts/compile.mjs",
    ...sources.map((name) => join("src", name)),
  ];
  const hash = createHash("sha256").update(output("rustc", ["--version"]) + process.cwd());
  for (const file of files) hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}

/** Gives the path of the wasm file. */
export function compile(dev) {
  const metadata = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version=1"]));
  const target = join(metadata.target_directory, WASM_TARGET);
  if (dev) {
    sh("cargo", LIBRARY);
    return join(target, "debug", "hustings.wasm");
  }
  const folder = join(target, "attributes");
  const attributes = join(folder, `${stamp()}.csv`);
  if (!existsSync(attributes)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const small = functions(folder).filter(({ name }) => isSmall(name));
    writeFileSync(attributes, small.map(({ symbol }) => `${symbol},minsize\n`).join(""));
  }
  // Loop strength reduction makes the page 1% larger, and no faster.
  optimised([`-Cllvm-args=-forceattrs-csv-path=${attributes}`, "-Cllvm-args=-disable-lsr"]);
  return join(target, "wasm", "hustings.wasm");
}
