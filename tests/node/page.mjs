// The page's state without a browser: its TypeScript, with storage and an address that live in memory.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "../../scripts/tools.mjs";

const MODULES = [
  ..."address edits keys lab moves programs reopening state storage work"
    .split(" ")
    .map((it) => `state/${it}`),
  "engine/module",
  "panels/graph-editor/model",
  "views/homework/answering",
  "views/homework/building",
];

const folder = mkdtempSync(join(tmpdir(), "hustings-"));
const outfile = join(folder, "page.mjs");
const contents = MODULES.map((name) => `export * from "./www/${name}.js";`).join("\n");
await build({ stdin: { contents, resolveDir: root }, bundle: true, format: "esm", outfile });
export const www = await import(pathToFileURL(outfile).href);
rmSync(folder, { recursive: true });
export const { engine } = await new www.Slot().get();

/** Like the browser's, its own properties are its items. */
class Storage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

/** A browser with one tab, and nothing stored. Only the latest one can be used. */
export class Tab {
  #entries;
  #at = 0;
  #life;
  #events = new EventTarget();

  constructor(link = "") {
    const entry = () => this.#entries[this.#at];
    const written = (state, _, url) => ({
      state: structuredClone(state),
      hash: url.replace(/^[^#]*#?$/, "").replace(/^[^#]*/, ""),
    });
    this.#entries = [{ state: null, hash: link }];
    Object.assign(globalThis, {
      window: globalThis,
      parent: globalThis,
      name: "",
      localStorage: new Storage(),
      sessionStorage: new Storage(),
      addEventListener: (...given) => this.#events.addEventListener(...given),
      location: {
        search: "",
        href: "page",
        get hash() {
          return entry().hash;
        },
      },
      history: {
        get state() {
          return entry().state;
        },
        replaceState: (...given) => void (this.#entries[this.#at] = written(...given)),
        pushState: (...given) => void this.#entries.splice(++this.#at, Infinity, written(...given)),
      },
    });
    this.#load();
  }

  #load() {
    this.#life = new AbortController();
    const lab = new www.Lab(engine, {
      pool: { close() {} },
      isPage: true,
      emit() {},
      trapped(trap) {
        throw trap;
      },
    });
    const openLink = () => (location.hash ? lab.open(() => engine.read(location.hash)) : lab.openExample());
    this.lab = lab;
    new www.Address(lab, openLink, this.#life.signal).open();
  }

  /** Waits until the address is up to date, and gives its link. */
  async link() {
    await Promise.resolve();
    this.#events.dispatchEvent(new Event("pagehide"));
    return location.hash;
  }

  async reload() {
    await this.link();
    this.close();
    this.#load();
  }

  /** Back, with -1, or Forward. It says whether there was anywhere to go. */
  async go(by) {
    await this.link();
    if (!this.#entries[this.#at + by]) return false;
    this.#at += by;
    this.#events.dispatchEvent(new Event("popstate"));
    return true;
  }

  close() {
    this.#life.abort();
    this.lab.dispose();
  }
}
