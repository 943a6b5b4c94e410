// The licence notices that go inside every built file.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { output, root, WASM_TARGET } from "./tools.mjs";

const read = (...path) => readFileSync(join(...path), "utf8");

/** The crates that are compiled into the wasm. Macros and build scripts are not, and one with no source is our own. */
function crates() {
  const tree = [
    "tree",
    "--locked",
    "--features=web",
    "--target",
    WASM_TARGET,
    "--edges=normal,no-proc-macro",
    "--prefix=none",
  ];
  const used = new Set(
    output("cargo", tree)
      .split("\n")
      .slice(1)
      .map((line) => line.split(" ", 2).join(" ")),
  );
  const query = [
    "metadata",
    "--locked",
    "--features=web",
    "--format-version=1",
    "--filter-platform",
    WASM_TARGET,
  ];
  return JSON.parse(output("cargo", query, { maxBuffer: 1 << 28 }))
    .packages.filter(({ name, version, source }) => source && used.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** The npm packages that these bundled files belong to. */
function packages(files) {
  const folders = files.map((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]).filter(Boolean);
  return [...new Set(folders)].map((folder) => ({ ...JSON.parse(read(folder, "package.json")), folder }));
}

/** A dependency's licence texts. Where it offers MIT as one choice, that is the one we take. */
function textsOf({ folder, license, authors = [], repository }) {
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map(({ name }) => name);
  const mit = files.filter((name) => /mit/i.test(name));
  const chosen = mit.length > 0 && !/ AND /.test(license) ? mit : files;
  if (chosen.length > 0) return chosen.map((name) => read(folder, name));
  // Some crates are published without their licence file.
  const holder = `Copyright ${authors.join(", ") || "its authors"} (${repository ?? "see crates.io"})`;
  const terms = /MIT/.test(license) ? read(root, "LICENSE-MIT").replace(/^[^]*?(?=Permission is)/, "") : "";
  return [`${holder}. Licence: ${license}.\n\n${terms}`];
}

/** Returns a function that gives the comment for a bundle that is made of some files. */
export function notices() {
  const compiled = crates();
  return (files) => {
    const namesByText = new Map();
    for (const dependency of [...compiled, ...packages(files)])
      for (const raw of textsOf(dependency)) {
        const text = raw.replaceAll("\r", "").trim();
        namesByText.set(text, [...(namesByText.get(text) ?? []), `${dependency.name} ${dependency.version}`]);
      }
    const parts = [
      `Hustings is under the MIT licence or the Apache License 2.0, as you choose.\n\n${read(root, "LICENSE-MIT").trim()}`,
      "It includes Rust's standard library, copyright The Rust Project Developers, under the same MIT terms.",
      ...[...namesByText].map(([text, names]) => `It includes ${names.join(", ")}:\n\n${text}`),
    ];
    // The comment must not end early, or hide the end of an inline script.
    const safe = parts.join("\n\n----\n\n").replaceAll("*/", "* /").replaceAll("<!--", "<! --");
    return `/*!\n${safe}\n*/\n`;
  };
}
