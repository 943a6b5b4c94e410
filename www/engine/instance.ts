// The one wasm module of a page or process, and its current instance.
import freshBindings from "../../build/fresh-bindings.js";

export type Engine = ReturnType<typeof freshBindings>;

export interface Instance {
  engine: Engine;
  memory: WebAssembly.Memory;
}

export async function instantiate(module: WebAssembly.Module): Promise<Instance> {
  const engine = freshBindings();
  const { memory } = await engine.default({ module_or_path: module });
  return { engine, memory };
}

/** Thrown in place of a wasm trap, after which the instance must not be used. */
export class Trap extends Error {
  constructor() {
    super("The engine stopped, most likely for lack of memory. Try a smaller network.");
  }
}

export function isTrap(error: unknown): boolean {
  return error instanceof Trap || (error as Error | undefined)?.name === "RuntimeError";
}

/** Frees a wasm object, unless its instance has trapped and cannot. */
export function release(object: { free(): void } | undefined): void {
  try {
    object?.free();
  } catch {
    // The whole instance is being dropped.
  }
}
