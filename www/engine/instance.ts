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

/** Thrown in place of a Rust panic or a wasm trap, after which the instance must not be used. */
export class Trap extends Error {
  constructor(cause: Error) {
    // A failed allocation is the one way for Rust to stop without a panic.
    super(
      cause.name === "Panic"
        ? `This is a fault in Hustings, and not in your work. Please report it, with this text: ${cause.message}`
        : "The engine stopped, most likely for lack of memory. Try a smaller network.",
      { cause },
    );
  }
}

/** Whether the error comes straight from a panic or a trap. */
export function isCrash(error: unknown): error is Error {
  return ["Panic", "RuntimeError"].includes((error as Error | undefined)?.name ?? "");
}

export function isTrap(error: unknown): boolean {
  return error instanceof Trap || isCrash(error);
}

/** Frees a wasm object, unless its instance has trapped and cannot. */
export function release(object: { free(): void } | undefined): void {
  try {
    object?.free();
  } catch {
    // The whole instance is being dropped.
  }
}
