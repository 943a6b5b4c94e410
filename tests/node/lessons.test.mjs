// Runs every figure of every lesson, and checks every number in its text. docs/contributing.md has the rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import * as api from "../../dist/hustings.mjs";
import { lessons } from "../../scripts/lessons.mjs";
import { root } from "../../scripts/tools.mjs";
import * as helpers from "./lesson-checks.mjs";

const reader = { absWorkingDir: root, entryPoints: ["www/views/learn/lesson.ts"], format: "esm" };
const { outputFiles } = await build({ ...reader, bundle: true, write: false });
const { readLesson } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const AsyncFunction = (async () => {}).constructor;
const WORDS = ["three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const NUMBER = new RegExp(
  String.raw`\$\$[^$]+\$\$|\$[^$]+\$|\d+(?:,\d{3})*(?:\.\d+)?%?|\b(?:${WORDS.join("|")}|dozen|hundred|thousand|million)\b`,
  "gi",
);
const COMMENT = /<!--([^]*?)-->/g;
const citations = (await api.algorithms()).map(({ citation }) => citation).join("; ");

/** What a figure's variant gives: a report, an experiment's points, an exploration or a check. */
async function resultOf({ program }, { link }) {
  const scenario = { ...(await api.fromLink(link)), ...(program && { algorithm: undefined, program }) };
  const size = /^(?:ring|complete):(\d+)$/.exec(scenario.topology)?.[1];
  const labels = Array.isArray(scenario.labels) ? scenario.labels : [];
  const given = { labels, n: labels.length || Number(size), program };
  if (scenario.view === "break") return { ...given, ...(await api.explore(scenario)) };
  if (scenario.view === "write")
    return { ...given, ...(await api.check(scenario)), run: await api.run(scenario) };
  if (scenario.view === "measure") {
    const points = await api.experiment(scenario, { asMeasure: true });
    const fits = (point, x, series) =>
      point.x === x && [undefined, point.algorithm, point.labels].includes(series);
    return { ...given, at: (x, series) => points.find((point) => fits(point, x, series)) };
  }
  const rivals = (scenario.compare ?? []).map((algorithm) =>
    api.run({ ...scenario, algorithm, compare: undefined }),
  );
  return { ...given, ...(await api.run(scenario)), rivals: await Promise.all(rivals) };
}

/** A formula's value, worked out here and not by the engine. */
function valueOf(formula, letters) {
  const code = formula
    .replaceAll("−", "-")
    .replaceAll("²", "^2")
    .replaceAll(/⌊(.*?)⌋/g, "F($1)")
    .replaceAll(/lg (\w)/g, "L($1)")
    .replaceAll("Hₙ", "H(n)")
    .replaceAll(/(?<=[\da-z)]) ?(?=[a-zA-Z(])/g, "*")
    .replaceAll("^", "**");
  const scope = { ...letters, F: Math.floor, L: Math.log2, H: helpers.harmonic };
  return new Function(...Object.keys(scope), `return ${code}`)(...Object.values(scope));
}

/** Whether a comment bears out the number or the formula before it. With neither, it must be true. */
async function holds(shown, comment, evaluate) {
  const [, not, rest] = /^\s*(not\b)?([^]*)$/.exec(comment);
  const [, bindings, expression] = /^\s*((?:\w=\d+,? ?)*):([^]*)$/.exec(rest) ?? [];
  // A check that names no figure and calls nothing would only repeat the number.
  if (!/[a-z][.([]/i.test(rest)) return false;
  const found = await evaluate(expression ?? rest);
  if (!shown || (shown.startsWith("$") && expression === undefined)) return found === true;
  if (!Number.isFinite(found)) return false;
  if (shown.startsWith("$")) {
    const letters = [...bindings.matchAll(/(\w)=(\d+)/g)].map(([, name, value]) => [name, Number(value)]);
    return helpers.close(valueOf(shown.replaceAll("$", ""), Object.fromEntries(letters)), found) === !not;
  }
  const word = WORDS.indexOf(shown.toLowerCase());
  const digits = word < 0 ? shown.replaceAll(/[,%]/g, "") : String(word + 3);
  return (found.toFixed(digits.split(".")[1]?.length ?? 0) === digits) === !not;
}

/** Everything in a lesson that is wrong, or that no run bears out. */
async function faultsOf(source) {
  const [results, labels, faults] = [{}, new Set(), []];
  for (const figure of readLesson(source).blocks.filter(({ kind }) => kind === "figure")) {
    const each = await Promise.all(figure.variants.map((variant) => resultOf(figure, variant)));
    if (figure.name) results[figure.name] = each.length > 1 ? each : each[0];
    for (const result of each) for (const label of result.labels) labels.add(String(label));
    if (figure.goal && each.some(({ ok }) => !ok)) faults.push(`${figure.name} fails without the reader`);
    const ranges = figure.variants.map(({ link }) => Number(/\brange=(\d+)/.exec(link)?.[1] ?? 0));
    for (let drawn = Math.max(...ranges); drawn > 0; drawn--) labels.add(String(drawn));
  }
  const scope = { ...api, ...helpers, ...results };
  const evaluate = (code) =>
    new AsyncFunction(...Object.keys(scope), `return (${code})`)(...Object.values(scope));

  const text = source
    .replaceAll(/^```[^]*?^```$/gm, "")
    .replaceAll(/\]\([^)]*\)|^ *\d+\. /gm, "")
    .replaceAll(/\s*\n[\s>]*/g, " ");
  const pieces = text.split(COMMENT);
  for (let at = 0; at < pieces.length; at += 2) {
    const prose = pieces[at]
      .replaceAll(/\bP(\d+)\b|`(\d+)`/g, (name, node, label) => (labels.has(node ?? label) ? "" : `${name} `))
      .replaceAll(/(\w+) \((\d{4})\)/g, (cited, author, year) =>
        citations.includes(`${author} ${year}`) ? "" : cited,
      );
    const numbers = [...prose.matchAll(NUMBER)];
    const [last, comment] = [numbers.at(-1), pieces[at + 1]];
    const checked = comment !== undefined && last && prose.endsWith(last[0]) ? numbers.pop()[0] : undefined;
    for (const { 0: number, index } of numbers.filter(([each]) => !/^\$[^\d²]*$/.test(each)))
      faults.push(`nothing checks ${number} in "${prose.slice(Math.max(0, index - 30), index + 30)}"`);
    if (comment !== undefined && !(await holds(checked, comment, evaluate)))
      faults.push(`${checked ?? "a claim"} is not borne out by${comment}`);
  }
  return faults;
}

for (const { id, source } of lessons())
  test(`every number in the lesson "${id}" is borne out by a run`, async () =>
    assert.deepEqual(await faultsOf(source), []));

test("a number that is wrong, or has no check, is found", async () => {
  const figure = "```figure ring\nlabels=3,2,1\n```\n\n";
  const right =
    "P3 and `2`: 6<!-- ring.messages -->, $n(n + 1)/2$<!-- n=3: ring.messages -->, $n$, Roberts (1979)";
  assert.deepEqual(await faultsOf(figure + right), []);
  const wrong = [
    "7<!-- ring.messages -->",
    "6<!-- 2 * 3 -->",
    "6<!-- not ring.messages -->",
    "6<!-- ring.mesages -->",
    "6 messages<!-- ring.ok -->",
    "six messages",
    "P4",
    "`4`",
    "Roberts (1980)",
    "$2n$",
    "$2n + 1$<!-- n=3: ring.messages -->",
    "It fails<!-- !ring.ok -->",
  ];
  for (const text of wrong) assert.equal((await faultsOf(figure + text)).length, 1, text);
});

test("every lesson asks something, explains each choice, and links only to lessons that exist", () => {
  const ids = lessons().map(({ id }) => id);
  for (const { id, source } of lessons()) {
    const { blocks } = readLesson(source);
    const questions = blocks.filter(({ kind }) => kind === "question");
    assert.ok(questions.length > 0 && blocks.some(({ kind }) => kind === "figure"), id);
    for (const { feedback } of questions.flatMap(({ choices }) => choices))
      assert.ok(feedback.length > 0, id);
    for (const [, name] of source.matchAll(/\]\((?:\d+-)?([\w-]+)\.md\)/g))
      assert.ok(ids.includes(name), name);
  }
});
