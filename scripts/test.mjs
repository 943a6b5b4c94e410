// Sets up what is missing, builds, and runs every test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installPrograms } from "./programs.mjs";
import { installPackages, installWasmTarget, root, sh } from "./tools.mjs";

const inherit = { stdio: "inherit" };
const testsIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => join(folder, name));

async function exitOf(command, args) {
  const [code] = await once(spawn(command, args, { cwd: root, ...inherit }), "exit");
  return code;
}

installPackages();
installWasmTarget();
await installPrograms();
// Most of the page's build uses one core, so the Rust tests run meanwhile.
const exits = await Promise.all([
  exitOf("node", ["scripts/build.mjs"]),
  exitOf("cargo", ["test", "--locked", "--workspace"]),
]);
if (exits.some((code) => code !== 0)) throw new Error("The build or a Rust test failed: see above.");
const files = [...testsIn("tests/node"), ...testsIn("tests/browser")];
sh("node", ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files], inherit);
