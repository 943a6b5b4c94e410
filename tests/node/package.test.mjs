// The packed tarball, installed outside the checkout.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { output, root } from "../../scripts/tools.mjs";

const folder = mkdtempSync(join(tmpdir(), "hustings-"));
const inFolder = (command, ...args) => output(command, args, { cwd: folder, stdio: "pipe" });
const installed = (name) => join(folder, "node_modules/hustings", name);
const write = (name, text) => writeFileSync(join(folder, name), text);

before(() => {
  // A copy is packed: an npm that ran `prepare` regardless would rewrite dist/ under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  for (const name of [...manifest.files, "README.md", ".gitignore"].filter((file) =>
    existsSync(join(root, file)),
  ))
    cpSync(join(root, name), join(folder, "source", name), { recursive: true });
  write("source/package.json", JSON.stringify(manifest));
  write("package.json", `{ "type": "module" }`);
  const tarball = inFolder("npm", "pack", "--ignore-scripts", "--silent", "./source");
  rmSync(join(folder, "source"), { recursive: true });
  inFolder("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
});
after(() => rmSync(folder, { recursive: true }));

test("npx hustings serves the playground, and nothing else", async () => {
  assert.match(inFolder("npx", "--offline", "hustings", "--help"), /Usage/);
  assert.throws(() => inFolder("npx", "--offline", "hustings", "--port", "many"), /port.*many/);
  const server = spawn(join(folder, "node_modules/.bin/hustings"), ["--port", "0"]);
  try {
    const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, "data"));
    assert.match(await (await fetch(url)).text(), /<hustings-lab page/);
    assert.match((await fetch(`${url}hustings.js?1`)).headers.get("content-type"), /javascript/);
    assert.equal((await fetch(`${url}course-page.html`)).status, 200);
    assert.equal((await fetch(`${url}..%2fpackage.json`)).status, 404);
  } finally {
    server.kill();
  }
});

test("npx hustings runs, measures and breaks a program", () => {
  copyFileSync(join(root, "src/program/examples/chang_roberts.py"), join(folder, "election.py"));
  const hustings = (line) => inFolder("npx", "--offline", "hustings", ...line.split(" "));
  assert.equal(JSON.parse(hustings("run election.py --labels 3,2,1 --json")).messages, 6);
  assert.match(hustings("measure election.py --sizes 4 --trials all --workers 2"), /25\/3/);
  assert.throws(() => hustings("break election.py --labels 3,1,3"), { status: 1 });
});

test("the main export runs, and its types check a consumer", () => {
  write(
    "use.js",
    `import { run } from "hustings"; console.log((await run({ labels: [3, 2, 1] })).messages);`,
  );
  assert.equal(inFolder(process.execPath, "use.js"), "6");
  write(
    "use.ts",
    `import { algorithms, experiment, explore, fromLink, run, toLink, type Scenario } from "hustings";
    const scenario: Scenario = await fromLink(await toLink({ labels: [3, 2, 1], k: 2 }));
    const { leaders, problems } = await run(scenario);
    const [point] = await experiment(scenario, { trials: "all", onProgress: ({ done }) => done.toFixed() });
    const { counterexample } = await explore(scenario, { vary: ["labels"] });
    export const numbers: (number | null)[] = [leaders[0].label, point.mean, (await run(counterexample)).time];
    export const texts: string[] = [problems[0].kind, (await algorithms())[0].id];
    // @ts-expect-error: a count is not text.
    export const wrong: string = (await run()).messages;
    // @ts-expect-error: there is no such order.
    await run({ elect: "middle" });
    const lab = document.createElement("hustings-lab");
    lab.scenario = "#v=1";
    lab.addEventListener("hustings-verdict", ({ detail }) => detail.leaders[0].label.toFixed());
    addEventListener("hustings-exercise", ({ detail }) => detail.correct && lab.play());
    // @ts-expect-error: a step has no verdict.
    lab.addEventListener("hustings-step", ({ detail }) => detail.verdict);`,
  );
  inFolder(join(root, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "use.ts");
});

test("the README's links lead to files that are packed", () => {
  const links = [...readFileSync(installed("README.md"), "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g)];
  assert.ok(links.length > 5);
  assert.deepEqual(
    links.map((link) => link[1]).filter((name) => !existsSync(installed(name))),
    [],
  );
});

test("each built file has our licence, and those of what it includes", () => {
  for (const name of ["index.html", "hustings.js", "hustings.mjs"]) {
    const text = readFileSync(installed(`dist/${name}`), "utf8");
    assert.ok(text.includes(readFileSync(join(root, "LICENSE-MIT"), "utf8").trim()), name);
    const included = [
      "plotters",
      "serde",
      "libm",
      ...(name === "hustings.mjs" ? [] : ["preact", "@preact/signals"]),
    ];
    for (const dependency of included)
      assert.ok(new RegExp(`^It includes (.*, )?${dependency} \\d`, "m").test(text), dependency);
  }
});
