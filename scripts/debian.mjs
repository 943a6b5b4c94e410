// Debian's packages: installed by root, or unpacked into the cache by any other user.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache, output, sh } from "./tools.mjs";

const home = join(cache, "debian");
const files = join(home, "files");
const TEX = "usr/share/texlive/texmf-dist";
/** A script for each unpacked program, which tells it where its files are. */
export const LAUNCHERS = join(home, "bin");

function apt(packages, options = []) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  sh("apt-get", [...options, "update", "-qq"], { env });
  sh("apt-get", [...options, "install", "-y", "-qq", "--no-install-recommends", ...packages], { env });
}

export const installAsRoot = apt;

export function unpackAsUser(packages) {
  const mark = (name) => join(home, `${name}.unpacked`);
  if (packages.map(mark).every(existsSync)) return;
  console.error(`Unpacking ${packages.join(", ")} into ${home}, once.`);
  const state = join(home, "apt");
  for (const name of ["lists", "archives"]) mkdirSync(join(state, name, "partial"), { recursive: true });
  const settings = [
    `Dir::State::Lists=${state}/lists`,
    `Dir::Cache=${state}`,
    `Dir::Cache::Archives=${state}/archives`,
    "APT::Get::Download-Only=true",
    "Debug::NoLocking=true",
  ];
  apt(
    packages,
    settings.map((setting) => `--option=${setting}`),
  );
  for (const name of readdirSync(join(state, "archives")).filter((file) => file.endsWith(".deb")))
    sh("dpkg-deb", ["--extract", join(state, "archives", name), files]);
  rmSync(state, { recursive: true });
  writeLaunchers();
  // The rest is what the packages' own scripts would have done.
  const schemas = join(files, "usr/share/glib-2.0/schemas");
  if (existsSync(schemas)) sh(join(LAUNCHERS, "glib-compile-schemas"), [schemas]);
  if (existsSync(join(LAUNCHERS, "update-mime-database")))
    sh(join(LAUNCHERS, "update-mime-database"), [join(files, "usr/share/mime")]);
  if (packages.includes("graphviz")) sh(join(LAUNCHERS, "dot"), ["-c"]);
  if (packages.includes("texlive-latex-base")) {
    writeFileSync(join(home, "language.dat"), "english hyphen.tex\n");
    const maps = ["cm", "cmextra", "symbols", "latxfont"].map((name) =>
      readFileSync(join(files, TEX, `fonts/map/dvips/amsfonts/${name}.map`)),
    );
    writeFileSync(join(home, "pdftex.map"), Buffer.concat(maps));
    const format = ["-ini", "-etex", "-interaction=batchmode", "pdflatex.ini"];
    output(join(LAUNCHERS, "pdflatex"), format, { cwd: home });
  }
  for (const name of packages) writeFileSync(mark(name), "");
}

function writeLaunchers() {
  const platform = output("cc", ["-print-multiarch"]);
  const libraries = ["", "/pulseaudio"].map((folder) => `$ROOT/usr/lib/${platform}${folder}`);
  const tex = `$ROOT/${TEX}`;
  const settings = {
    LD_LIBRARY_PATH: [...libraries, `$ROOT/lib/${platform}`].join(":"),
    XDG_DATA_DIRS: "$ROOT/usr/share:/usr/share",
    FONTCONFIG_FILE: "$ROOT/../fonts.conf",
    TEXMFCNF: `${tex}/web2c`,
    TEXMF: `{${tex},$ROOT/usr/share/texmf}`,
    TEXFORMATS: "$ROOT/..",
    TEXFONTMAPS: "$ROOT/..",
  };
  // WebKit and Xvfb have their paths built in, so they are given a /usr of their own.
  const overlay = `mount -t overlay overlay -o "lowerdir=$ROOT/usr:/usr" /usr && exec /usr/bin/xvfb-run "$@"`;
  const glib = `usr/lib/${platform}/glib-2.0`;
  // For each, a path that must have been unpacked, and the command if it is not that path.
  const commands = {
    "chromium-headless-shell": ["usr/lib/chromium/chromium-headless-shell"],
    "firefox-esr": ["usr/lib/firefox-esr/firefox-esr"],
    WebKitWebDriver: ["usr/bin/WebKitWebDriver"],
    "xvfb-run": ["usr/bin/xvfb-run", `unshare --map-root-user --mount sh -c '${overlay}' sh`],
    pdflatex: ["usr/bin/pdflatex"],
    kpsewhich: ["usr/bin/kpsewhich"],
    dot: ["usr/bin/dot"],
    "update-mime-database": ["usr/bin/update-mime-database"],
    "glib-compile-schemas": ["usr", `env PATH="$ROOT/${glib}:/${glib}" glib-compile-schemas`],
  };
  const folders = `<dir prefix="relative">files/usr/share/fonts</dir><dir>/usr/share/fonts</dir>`;
  const rules = `<include ignore_missing="yes" prefix="relative">files/etc/fonts/conf.d</include>`;
  const fonts = `<fontconfig>${folders}${rules}<cachedir prefix="xdg">fontconfig</cachedir></fontconfig>`;
  writeFileSync(join(home, "fonts.conf"), fonts);
  mkdirSync(LAUNCHERS, { recursive: true });
  for (const [name, [path, command = `"$ROOT/${path}"`]] of Object.entries(commands)) {
    if (!existsSync(join(files, path))) continue;
    const exports = Object.entries(settings).map(([key, value]) => `export ${key}="${value}"`);
    const lines = ["#!/bin/sh", `export ROOT="$(cd "$(dirname "$0")/../files" && pwd)"`, ...exports];
    writeFileSync(join(LAUNCHERS, name), [...lines, `exec ${command} "$@"\n`].join("\n"), { mode: 0o755 });
  }
}
