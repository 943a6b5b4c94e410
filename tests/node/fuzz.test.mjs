// Damaged input of every kind, in the real wasm, whose stack and memory are smaller than a native run's.
// `HUSTINGS_EFFORT=50 node --test tests/node/fuzz.test.mjs` searches for longer, and FUZZ_SEED starts elsewhere.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { TARGETS } from "../fuzz/targets.mjs";

const first = Number(process.env.FUZZ_SEED ?? 0);
const rounds = 300 * Number(process.env.HUSTINGS_EFFORT ?? 1);
const MAX_BYTES = 400e6;
/** A case that takes this many milliseconds has hung. */
const HUNG = Number(process.env.PATIENCE ?? 30_000);

/** Gives the number of inputs that were accepted. */
function fuzz(name) {
  const workerData = { name, first, rounds, maxBytes: MAX_BYTES };
  const worker = new Worker(new URL("../fuzz/worker.mjs", import.meta.url), { workerData });
  let timer, last;
  return new Promise((resolve, reject) => {
    const fail = (why) => {
      const text = String(Buffer.from(last?.input ?? [])).replace(/(.{1,40}?)\1{20,}/gs, "«$1»…");
      reject(new Error(`Seed ${last?.seed}: ${why}. The input: ${JSON.stringify(text.slice(0, 1000))}`));
    };
    worker.on("error", fail);
    worker.on("message", (message) => {
      if ("accepted" in message) return resolve(message.accepted);
      clearTimeout(timer);
      [last, timer] = [message, setTimeout(fail, HUNG, "it hung")];
    });
  }).finally(() => (clearTimeout(timer), worker.terminate()));
}

for (const name of Object.keys(TARGETS))
  test(`a damaged ${name} is used or refused, in bounded time and memory`, async () => {
    assert.ok((await fuzz(name)) > rounds / 100, "too few were accepted to test what follows reading");
  });
