// What a lesson's checks may call, besides the API. Whatever is worked out by hand is held to a run.
import assert from "node:assert/strict";
import { experiment, run } from "../../dist/hustings.mjs";

export const close = (a, b) => Math.abs(a - b) < 1e-9;
export const harmonic = (n) => (n === 0 ? 0 : 1 / n + harmonic(n - 1));
export const rounds = ({ byPhase }) => Object.keys(byPhase).length;
export const nodes = async (link) => (await experiment(link, { trials: 1 }))[0].n;
export const exactMean = async (link) => (await experiment(link, { trials: "all" }))[0].mean;

/** The nodes that a label reaches in Chang-Roberts, in order. */
function journey(labels, label) {
  const from = labels.indexOf(label) + 1;
  const ahead = [...labels.slice(from), ...labels.slice(0, from)];
  return ahead.slice(0, ahead.findIndex((other) => other >= label) + 1);
}

/** How far a label travels in a figure of Chang-Roberts. */
export function hops({ labels, messages }, label) {
  assert.equal(labels.flatMap((each) => journey(labels, each)).length, messages);
  return journey(labels, label).length;
}

/** The labels that have reached a node by a tick, in such a figure. */
export function arrivals({ labels }, node, tick) {
  const at = (hop) => labels.filter((label) => journey(labels, label)[hop] === node);
  return Array.from({ length: tick }, (_, hop) => at(hop))
    .flat()
    .join();
}

const orders = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((first) =>
        orders(items.filter((item) => item !== first)).map((rest) => [first, ...rest]),
      );

/** The share of all rings of n nodes in which the first node's label makes this hop. */
export function reach(n, hop) {
  const rings = orders(Array.from({ length: n }, (_, at) => at + 1));
  return rings.filter((ring) => journey(ring, ring[0]).length >= hop).length / rings.length;
}

/** The candidates at the start of each round, in a figure of Franklin's algorithm. */
export function candidates(figure) {
  const all = [figure.labels];
  for (let left; (left = all.at(-1)).length > 1;)
    all.push(left.filter((label, at) => label > left.at(at - 1) && label > left[(at + 1) % left.length]));
  assert.equal(all.length, rounds(figure));
  return all;
}

/** The size from which Franklin's worst case stays below that of Chang-Roberts. */
export async function crossing() {
  const cost = async (algorithm, labels, n) =>
    (await run({ algorithm, labels, topology: `ring:${n}` })).messages;
  let n = 70;
  while ((await cost("franklin", "bit-reversal", n)) < (await cost("chang-roberts", "descending", n))) n--;
  return n + 1;
}
