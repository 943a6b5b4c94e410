// Compiles the inlined wasm, once, and keeps an instance of it for the calling thread.
import wasm from "../../build/wasm.js";
import { type Instance, instantiate } from "./instance.js";

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const text = atob(wasm);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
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
