// Formatters, linters and the type checker. The type checker needs a build first.
import { installPackages, installWasmTarget, sh, tool, WASM_TARGET } from "./tools.mjs";

installPackages();
installWasmTarget();
const scripts = ["www", "scripts", "tests", "benches", "examples"];
sh("cargo", ["fmt", "--check"]);
sh("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
sh("cargo", ["clippy", "--locked", "--target", WASM_TARGET, "--", "-D", "warnings"]);
tool("prettier", ["--check", `{${scripts}}/**/*.{ts,mjs,cjs,css}`]);
tool("oxlint", ["--deny-warnings", ...scripts]);
tool("tsc", []);
