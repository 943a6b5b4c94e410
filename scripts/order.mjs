// Orders a wasm module's functions so that gzip finds more in them. Generics leave many near copies,
// and gzip looks back only 32 KB, so each function is placed just after those that it is most like.

/** Functions are compared by their runs of so many bytes. */
const RUN = 5;
/** A run that more functions have than this says nothing of likeness. */
const COMMON = 60;
/** The bytes of placed functions that the next one is compared with. */
const WINDOW = 24_000;
const CODE_SECTION = 10;

function bodiesOf(wasm) {
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0, more = true; more; shift += 7)
      [value, more] = [value | ((wasm[at] & 127) << shift), wasm[at++] > 127];
    return value;
  };
  const item = (length = number()) => wasm.subarray(at, (at += length));
  while (wasm[at++] !== CODE_SECTION) item();
  number();
  return Array.from({ length: number() }, () => item());
}

function runsOf(body) {
  const runs = new Set();
  for (let at = 0; at + RUN <= body.length; at++) {
    let hash = 0;
    for (let next = at; next < at + RUN; next++) hash = Math.imul(hash ^ body[next], 0x9e3779b1);
    runs.add(hash >>> 2);
  }
  return [...runs];
}

/** The places of the module's own functions, in a better order. */
function order(wasm) {
  const bodies = bodiesOf(wasm);
  const known = new Map();
  const runs = bodies.map((body, owner) =>
    runsOf(body).map((hash) => {
      const run = known.get(hash) ?? known.set(hash, { owners: [], inWindow: 0 }).get(hash);
      run.owners.push(owner);
      return run;
    }),
  );
  const shared = new Float64Array(bodies.length);
  const count = (place, change) => {
    for (const run of runs[place]) {
      const gained = Math.sign(run.inWindow + change) - Math.sign(run.inWindow);
      run.inWindow += change;
      if (gained === 0 || run.owners.length > COMMON) continue;
      for (const owner of run.owners) shared[owner] += gained / Math.sqrt(run.owners.length);
    }
    return change * bodies[place].length;
  };
  const likeness = (place) => shared[place] / (runs[place].length + 100);
  const [waiting, placed] = [[...bodies.keys()], []];
  for (let oldest = 0, bytes = 0; waiting.length > 0;) {
    const best = waiting.reduce((one, other) => (likeness(other) > likeness(one) ? other : one));
    placed.push(...waiting.splice(waiting.indexOf(best), 1));
    bytes += count(best, 1);
    while (bytes > WINDOW && oldest < placed.length - 1) bytes += count(placed[oldest++], -1);
  }
  return placed;
}

/** The module with a section that names each function by its turn in the better order. */
export function namedInOrder(wasm) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
  const first = imports.filter(({ kind }) => kind === "function").length;
  const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
  const sized = (bytes) => number(bytes.length).concat(bytes);
  const text = (string) => sized([...Buffer.from(string)]);
  const names = [];
  order(wasm).forEach((place, turn) => (names[place] = text(String(turn).padStart(6, "0"))));
  const list = number(names.length).concat(
    names.flatMap((name, place) => [...number(first + place), ...name]),
  );
  return Buffer.concat([wasm, Buffer.from([0].concat(sized(text("name").concat(1, sized(list)))))]);
}
