// Compiles the inlined wasm, once, and keeps an instance of it for the calling thread.
import wasm from "../../build/wasm.js";
import { type Instance, instantiate } from "./instance.js";
import { yieldToBrowser } from "./job.js";

const TOO_OLD =
  "This browser is too old for Hustings, which needs Safari 16.4, Chrome 111, Firefox 121, or a later version.";
const TURNED_OFF = "Hustings needs WebAssembly, which is turned off in this browser.";
const NOT_ALLOWED =
  "Hustings cannot start, because its WebAssembly was refused. If this site has a content security policy, " +
  "it must allow 'wasm-unsafe-eval'.";

let compiled: Promise<WebAssembly.Module> | undefined;

export function fromBase64(encoded: string): Uint8Array<ArrayBuffer> {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Unpacks what the build has gzipped and written in Base64. */
export function unzipped(encoded: string): Response {
  // A Blob would do too, but it makes the first frame later.
  const packed = new Response(fromBase64(encoded));
  return new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));
}

async function compile(): Promise<WebAssembly.Module> {
  if (typeof DecompressionStream === "undefined" || !("toSorted" in [])) throw new Error(TOO_OLD);
  if (typeof WebAssembly === "undefined") throw new Error(TURNED_OFF);
  // Reading the script has been a long task already.
  await yieldToBrowser();
  return WebAssembly.compile(await unzipped(wasm).arrayBuffer()).catch((error: Error) => {
    throw new Error(`${NOT_ALLOWED} The browser says: ${error.message}`);
  });
}

export function wasmModule(): Promise<WebAssembly.Module> {
  return (compiled ??= compile());
}

/** An instance that is made when first needed, and again after it is discarded. */
export class Slot {
  #instance: Promise<Instance> | undefined;

  get(): Promise<Instance> {
    return (this.#instance ??= wasmModule().then(instantiate));
  }

  discard(): void {
    this.#instance = undefined;
  }
}
