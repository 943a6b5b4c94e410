// Feeds damaged samples to one target. It names each case first, so that a hang can be blamed on it.
import { parentPort, workerData } from "node:worker_threads";
import { dice, mutate } from "./mutate.mjs";

const { name, first, rounds, maxBytes } = workerData;
let memories = [];
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...parts) => {
  const instance = await instantiate(...parts);
  if (instance.exports?.memory) memories.push(instance.exports.memory);
  return instance;
};
const { samples, use } = (await import("./targets.mjs")).TARGETS[name];

let accepted = 0;
for (let seed = first; seed < first + rounds; seed++) {
  const random = dice(seed);
  const input = mutate(random.pick(samples), random);
  parentPort.postMessage({ seed, input });
  try {
    await use(input);
    accepted++;
  } catch (error) {
    // A refusal names its key. A trap or a stack overflow does not.
    if (!("key" in error)) throw error;
    if (error.message.length > 2000) throw new Error("the refusal is too long to read", { cause: error });
  }
  const bytes = Math.max(...memories.map((memory) => memory.buffer.byteLength));
  if (bytes > maxBytes) throw new Error(`it took ${bytes} bytes`);
  memories = memories.slice(-1);
}
parentPort.postMessage({ accepted });
