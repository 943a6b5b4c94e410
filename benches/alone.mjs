// One call of the API in a fresh process: its seconds, its result, and the wasm memory it needed.
const [call, link, options, start] = process.argv.slice(2);
const memories = [];
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = async (...parts) => {
  const instance = await instantiate(...parts);
  if (parts[0] instanceof WebAssembly.Module) memories.push(instance.exports.memory);
  return instance;
};

const { api, timed } = await import("./measure.mjs");
if (start === "warm") {
  // A small case first lets the optimising compiler see the loop.
  const small = link.replace(/ring:(\d+)/, (_, n) => `ring:${n > 1000 ? 30_000 : 9}`);
  await api[call](small, JSON.parse(options));
  await new Promise((resolve) => setTimeout(resolve, 300));
}
const [seconds, { messages, states, runs, verdict }] = await timed(() =>
  api[call](link, JSON.parse(options)),
);
const megabytes = Math.max(...memories.map((memory) => memory.buffer.byteLength)) / 1e6;
console.log(JSON.stringify({ seconds, messages, states, runs, verdict, megabytes }));
