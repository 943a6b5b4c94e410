// Node's worker threads, where there are any. They are not imported, so that browser bundlers ignore them.
interface NodeWorker {
  on(event: "message" | "error", listener: (data: never) => void): void;
  postMessage(data: unknown): void;
  terminate(): void;
}

interface Builtins {
  "node:worker_threads": {
    Worker: new (source: string, options: { eval: true; execArgv: [] }) => NodeWorker;
    parentPort: MessagePort | null;
  };
  "node:os": { availableParallelism(): number };
}

export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: Name): Builtins[Name] } };
  return process?.getBuiltinModule?.(name);
}

export function cores(): number {
  return builtin("node:os")?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 2;
}
