// Sets up what is missing, builds, and runs every test.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installPrograms } from "./programs.mjs";
import { installPackages, root, sh } from "./tools.mjs";

const inherit = { stdio: "inherit" };
const testsIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => join(folder, name));

installPackages();
await installPrograms();
sh("node", ["scripts/build.mjs"]);
sh("cargo", ["test", "--locked", "--workspace"], inherit);
const files = [...testsIn("tests/node"), ...testsIn("tests/browser")];
sh("node", ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files], inherit);
