// The API honours each argument or refuses it, and never throws.
import assert from "node:assert/strict";
import { test } from "node:test";
import { digest, experiment, explore, fromLink, run, toLink } from "../../dist/hustings.mjs";

const LINK = "https://example.org/#v=1&labels=3,2,1";
const WITH_SCENARIO = [run, digest, experiment, explore, toLink, fromLink];
const WITH_OPTIONS = [run, digest, experiment, explore];

test("arguments are copied at the call", async () => {
  for (const call of WITH_SCENARIO) {
    const scenario = { labels: [3, 2, 1] };
    const early = call(scenario);
    scenario.labels.reverse();
    scenario.seed = 9;
    assert.deepEqual(await early, await call({ labels: [3, 2, 1] }), call.name);
  }
  const options = { sizes: [4], trials: 5 };
  const early = experiment({}, options);
  options.sizes[0] = options.trials = 7;
  assert.deepEqual(
    (await early).map(({ n, trials }) => [n, trials]),
    [[4, 5]],
  );
  const vary = ["labels"];
  const search = explore({ labels: [1, 2, 3] }, { vary });
  vary.pop();
  assert.equal((await search).maxMessages, 6);
});

test("a scenario may be a URL, a Map or an object with inherited keys", async () => {
  for (const scenario of [
    new URL(LINK),
    new URLSearchParams({ labels: "3,2,1" }),
    new Map([["labels", [3, 2, 1]]]),
    Object.create({ labels: [3, 2, 1] }),
    { labels: new Set([3, 2, 1]), seed: null },
    { labels: Int32Array.of(3, 2, 1) },
    { labels: [3n, "2", 1] },
  ])
    assert.equal(await toLink(scenario), await toLink(LINK));
});

test("anything else as the scenario is refused", async () => {
  for (const call of WITH_SCENARIO) {
    await assert.rejects(call(Promise.resolve({})), { key: "scenario", message: /Promise.*await/ });
    for (const scenario of [null, 7, true, [3, 2, 1], new Set([1]), new Date(), () => ({}), Symbol("x")])
      await assert.rejects(call(scenario), { name: "Error", key: "scenario" });
  }
  await assert.rejects(fromLink(), { key: "link" });
});

test("a list with an item that is not one value is refused", async () => {
  for (const item of ["", " ", null, undefined, "1,000", "4 5", [4, 5], {}])
    await assert.rejects(run({ labels: [3, item, 2] }), { key: "labels", message: /item 2/ });
  await assert.rejects(experiment({}, { sizes: [4, "", 6] }), { key: "sizes" });
  await assert.rejects(run({ labels: Promise.resolve([1]) }), { key: "labels", message: /await/ });
  await assert.rejects(run({ seed: {} }), { key: "seed" });
});

test("options that would be ignored are refused, by rejecting", async () => {
  for (const call of WITH_OPTIONS) {
    await assert.rejects(call({}, { seed: 5 }), { key: "seed", message: /first argument/ });
    for (const options of [50, null, "all", [], new AbortController().signal, Promise.resolve({})])
      await assert.rejects(call({}, options), { name: "Error", key: "options" });
    await assert.rejects(call({}, { signal: new AbortController() }), { key: "signal" });
    assert.deepEqual(await call(LINK, { signal: null }), await call(LINK));
  }
  for (const call of [experiment, explore])
    await assert.rejects(call({}, { onProgress: 1 }), { key: "onProgress" });
  for (const key of ["sweep", "compare"]) await assert.rejects(experiment({}, { [key]: "k" }), { key });
  await assert.rejects(experiment({ sweep: "k" }, { sizes: [4] }), { key: "sizes" });
  await assert.rejects(experiment({ values: [1, 2] }), { key: "values" });
  await assert.rejects(
    run({
      get labels() {
        throw new RangeError("mine");
      },
    }),
    RangeError,
  );
});

test("an experiment honours compare and sweep", async () => {
  // LeLann always sends n² messages, and with k = n Chang-Roberts drops none.
  const compared = await experiment({ labels: [4, 3, 2, 1], compare: ["lelann"] }, { trials: 3 });
  assert.deepEqual(
    compared.map(({ algorithm, mean }) => [algorithm, mean]),
    [
      ["chang-roberts", 10],
      ["lelann", 16],
    ],
  );
  const swept = await experiment({ labels: [4, 3, 2, 1], sweep: "k", values: [1, 4] }, { trials: 3 });
  assert.deepEqual(
    swept.map(({ x, n, mean }) => [x, n, mean]),
    [
      [1, 4, 10],
      [4, 4, 16],
    ],
  );
});

test("a search honours the link's failures", async () => {
  assert.equal((await explore(`${LINK}&failures=1`)).verdict, "violated");
  assert.equal((await explore(`${LINK}&failures=1`, { failures: 0 })).verdict, "holds");
});

test("an ambiguous value is refused with both readings, and each of them runs", async () => {
  const { key, readings } = await run({ labels: "3\n7\n8\n9" }).catch((error) => error);
  const sizes = await Promise.all(
    readings.map(async ({ value }) => (await fromLink(await toLink({ [key]: value }))).labels.length),
  );
  assert.deepEqual(sizes.toSorted(), [3, 4]);
});

test("a network may be pairs, a matrix or node-link data", async () => {
  const expected = await digest({ algorithm: "floodmax", topology: "graph:0-1,1-2" });
  for (const topology of [
    [
      [0, 1],
      [1, 2],
    ],
    [
      [0, 1, 0],
      [1, 0, 1],
      [0, 1, 0],
    ],
    {
      nodes: [0, 1, 2].map((id) => ({ id })),
      links: [
        { source: 0, target: 1 },
        { source: 1, target: 2 },
      ],
    },
  ])
    assert.equal(await digest({ algorithm: "floodmax", topology }), expected);
});
