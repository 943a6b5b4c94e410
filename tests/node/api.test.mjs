// The API of dist/hustings.mjs, in Node.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { algorithms, digest, experiment, explore, fromLink, run, toLink } from "../../dist/hustings.mjs";

const isPlain = (data) => assert.deepEqual(JSON.parse(JSON.stringify(data)), data);
const ENDLESS = { trials: 10_000_000, sizes: [100] };

test("every algorithm is listed, and elects a leader by default", async () => {
  const all = await algorithms();
  isPlain(all);
  assert.ok(all.length >= 17);
  for (const { id, name } of all) {
    const { ok, leaders } = await run({ algorithm: id });
    assert.ok(name && ok && leaders.length === 1, id);
  }
});

test("run reports counts, and leaders best first", async () => {
  const report = await run({ labels: [8, 7, 6, 5, 4, 3, 2, 1] });
  isPlain(report);
  assert.deepEqual([report.ok, report.problems, report.messages, report.time], [true, [], 36, 8]);
  assert.deepEqual(Object.values(report.byKind), [36]);
  assert.deepEqual(await run({ labels: "8,7,6,5,4,3,2,1" }), report);
  assert.deepEqual(await run("https://example.org/index.html#v=1&labels=descending"), report);
  assert.deepEqual((await run({ labels: [9, -5, 2 ** 53 - 1], k: 2 })).leaders, [
    { node: 2, label: 2 ** 53 - 1 },
    { node: 0, label: 9 },
  ]);
});

test("a failed election is a result, not an error", async () => {
  const { ok, problems } = await run({ labels: [3, 1, 3] });
  assert.equal(ok, false);
  assert.ok(problems.length > 0 && problems.every(({ kind, text }) => kind && text));
});

test("bad input rejects with the key and the value", async () => {
  for (const [call, key, message] of [
    [() => run({ algorithm: "chang-robert" }), "algorithm", /chang-robert\b.*chang-roberts/],
    [() => run({ lables: [1] }), "lables", /lables.*labels/],
    [() => run({ labels: [1, 2.5] }), "labels", /labels.*2\.5/],
    [() => run({ labels: [1, NaN] }), "labels", /labels.*NaN/],
    [() => run({ seed: -1 }), "seed", /seed.*-1/],
    [() => run({ topology: "ring:16777217" }), "topology", /topology.*16777217/],
    [() => run(7), "scenario", /scenario.*7/],
    [() => toLink({ elect: "best" }), "elect", /elect.*best.*max/],
    [() => fromLink("#v=2"), "v", /v=2/],
    [() => experiment({}, { trials: 0 }), "trials", /trials.*0/],
    [() => experiment({}, { trails: 5 }), "trails", /trails.*5.*trials/],
    [() => experiment({}, { workers: -1 }), "workers", /workers.*-1/],
    [() => experiment({}, { trials: "all", sizes: [30] }), "trials", /trials.*all/],
    [() => explore({}, { maxStates: 0 }), "maxStates", /maxStates.*0/],
  ])
    await assert.rejects(call(), { name: "Error", key, message });
});

test("a link and its scenario give each other back", async () => {
  for (const scenario of [
    { labels: [1, -7, 0], elect: "min", k: 2, announce: true, step: "end" },
    { algorithm: "refai-torus-2d", topology: "torus:3x4", faults: ["link:0-1@3-20"], step: "12.3" },
    { algorithm: "yo-yo", topology: "graph:0-1,1-2", delay: "uniform:1-10", fifo: false, seed: 2 ** 32 - 1 },
    { exercise: "count", prompt: "A & B = 100% #1 + “é”?\nWhy." },
  ]) {
    const link = await toLink(scenario);
    assert.match(link, /^#v=1&\S+$/);
    const back = await fromLink(`https://example.org/course/?week=3${link.replaceAll("&", "&amp;")}`);
    assert.deepEqual(back, { v: 1, algorithm: "chang-roberts", ...scenario });
    assert.equal(await toLink(back), link);
    assert.equal(await digest(link), await digest(scenario));
  }
});

test("an experiment gives the same numbers with any number of workers", async () => {
  const scenario = { algorithm: "korach-rotem-santoro", delay: "uniform:1-4", seed: 9 };
  const options = { trials: 3000, sizes: [5, 200] };
  const alone = await experiment(scenario, { ...options, workers: 0 });
  isPlain(alone);
  assert.deepEqual(
    alone.map(({ n, trials, failures }) => [n, trials, failures]),
    [
      [5, 3000, 0],
      [200, 3000, 0],
    ],
  );
  for (const workers of [1, 3]) assert.deepEqual(await experiment(scenario, { ...options, workers }), alone);
  assert.equal((await run(alone[1].worstRun)).messages, alone[1].max);
});

test("trials: all gives the exact distribution", async () => {
  const [{ histogram, mean, min, max }] = await experiment({}, { trials: "all", sizes: [3] });
  assert.deepEqual({ histogram, mean, min, max }, { histogram: { 5: 1, 6: 1 }, mean: 5.5, min: 5, max: 6 });
});

for (const workers of [0, 2]) {
  test(`an experiment reports progress, and can be aborted (${workers} workers)`, async () => {
    const reports = [];
    await experiment({}, { trials: 5000, sizes: [200], workers, onProgress: (now) => reports.push(now) });
    // Batches count in order, so there is one report if the first worker is the last to finish.
    assert.ok(workers > 0 || reports.length > 1);
    assert.ok(reports.every(({ done }, at) => at === 0 || done > reports[at - 1].done));
    assert.deepEqual(reports.at(-1), { done: 5000, total: 5000, fraction: 1 });

    const stop = new AbortController();
    const stopped = experiment(
      {},
      { ...ENDLESS, workers, signal: stop.signal, onProgress: () => stop.abort() },
    );
    await assert.rejects(stopped, { name: "AbortError" });
    await assert.rejects(experiment({}, { workers, signal: stop.signal }), { name: "AbortError" });
  });
}

test("a timer can abort work on the calling thread", async () => {
  for (const call of [
    (signal) => run({ topology: "ring:1000000", labels: "descending" }, { signal }),
    (signal) => digest({ topology: "ring:100000", labels: "descending" }, { signal }),
    (signal) => experiment({}, { ...ENDLESS, workers: 0, signal }),
    (signal) => explore({ topology: "ring:30", labels: "descending" }, { reduce: false, signal }),
  ])
    await assert.rejects(call(AbortSignal.timeout(20)), { name: "TimeoutError" });
});

test("explore says holds, violated or incomplete", async () => {
  const ring = { topology: "ring:6", labels: "descending" };
  const holds = await explore(ring, { reduce: false });
  isPlain(holds);
  assert.deepEqual(
    [holds.verdict, holds.states, holds.minMessages, holds.maxMessages],
    ["holds", 429, 21, 21],
  );
  assert.equal((await explore(ring, { reduce: false, maxStates: 10 })).verdict, "incomplete");
  const { verdict, counterexample } = await explore(ring, { failures: 1 });
  assert.equal(verdict, "violated");
  assert.equal((await run(await toLink(counterexample))).ok, false);
});

test("the hunt gives the same answer with any number of workers", async () => {
  const rare = {
    algorithm: "raft",
    topology: "complete:7",
    prevote: true,
    forget: true,
    restarts: 1,
    terms: 1,
  };
  for (const [scenario, runs, verdict] of [
    [{ topology: "ring:12" }, 5000, "incomplete"],
    [rare, 1e6, "violated"],
  ]) {
    const alone = await explore(scenario, { maxStates: 1, runs, workers: 0 });
    assert.equal(alone.verdict, verdict);
    assert.ok(alone.runs >= Math.min(runs, 1000));
    assert.deepEqual(await explore(scenario, { maxStates: 1, runs, workers: 3 }), alone);
  }
  const signal = AbortSignal.timeout(500);
  await assert.rejects(explore({}, { maxStates: 1, runs: 1e9, signal }), { name: "TimeoutError" });
  await assert.rejects(explore({}, { runs: -1 }), { key: "runs" });
});

test("the process exits by itself, after an abort too", () => {
  const script = `
    import { experiment } from "${new URL("../../dist/hustings.mjs", import.meta.url)}";
    await experiment({}, { workers: 2 });
    const signal = AbortSignal.timeout(200);
    await experiment({}, { ...${JSON.stringify(ENDLESS)}, workers: 2, signal }).catch(() => console.log("done"));`;
  const options = { encoding: "utf8", timeout: 60_000 };
  assert.equal(execFileSync(process.execPath, ["--input-type=module", "-e", script], options), "done\n");
});
