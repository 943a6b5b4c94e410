// Seeded damage to bytes.

const SPLINTERS = [
  ..."0 1 -1 007 4294967296 9007199254740993 1e999 99999999999999999999 . , ; : @ = & # % %2 ^ - -- -> \\".split(
    " ",
  ),
  ..."( ) [ ] { } < > </ /> \" ' /* // é − … 😀 \ufeff \u00a0 \0 \t \n \r\n null &#0; <![CDATA[".split(" "),
  " ",
].map((text) => Buffer.from(text));

/** A generator of whole numbers below a bound (Mulberry32). */
export function dice(seed) {
  const below = (bound) => {
    let mixed = (seed = (seed + 0x6d2b79f5) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 15), mixed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % bound;
  };
  return { below, pick: (items) => items[below(items.length)] };
}

/** Long repeats find recursion without a limit, and work that grows faster than the input. */
export function mutate(source, { below, pick }) {
  let bytes = Buffer.from(source);
  for (let edits = pick([1, 1, 1, 2, 4]); edits > 0; edits--) {
    const from = below(bytes.length + 1);
    const to = Math.min(bytes.length, from + pick([0, 1, 1, 2, 5, 12, 40]));
    const [own, elsewhere] = [bytes.subarray(from, to), below(bytes.length + 1)];
    const repeated = (piece) =>
      Buffer.alloc(piece.length && pick([300, 3000, 200_000]), piece.length ? piece : 0);
    const piece = pick([
      () => Buffer.alloc(0),
      () => pick(SPLINTERS),
      () => pick(SPLINTERS),
      () => Buffer.from([below(256)]),
      () => bytes.subarray(elsewhere, elsewhere + below(40)),
      () => repeated(below(3) ? own : pick(SPLINTERS)),
    ])();
    bytes = Buffer.concat([bytes.subarray(0, from), piece, below(30) ? bytes.subarray(to) : Buffer.alloc(0)]);
  }
  return bytes;
}
