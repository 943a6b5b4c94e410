// Formatters, linters and the type checker. The type checker needs a build first.
import { installPackages, installWasmTarget, ruff, sh, tool, WASM_TARGET } from "./tools.mjs";

installPackages();
installWasmTarget();
const scripts = ["www", "cli", "scripts", "tests", "benches", "examples"];
for (const manifest of ["Cargo.toml", "benches/peers/simcore/Cargo.toml"]) {
  const where = ["--manifest-path", manifest];
  sh("cargo", ["fmt", ...where, "--all", "--check"]);
  const everything = ["--workspace", "--all-targets", "--target-dir", "target"];
  sh("cargo", ["clippy", ...where, "--locked", ...everything, "--", "-D", "warnings"]);
}
sh("cargo", ["clippy", "--locked", "--target", WASM_TARGET, "--", "-D", "warnings"]);
tool("prettier", ["--check", `{${scripts}}/**/*.{ts,tsx,mjs,cjs,css}`]);
tool("oxlint", ["--deny-warnings", ...scripts]);
tool("tsc", []);
tool("tsc", ["--project", "cli"]);
sh(ruff(), ["check", "--no-cache"]);
sh(ruff(), ["format", "--no-cache", "--check", "src", "benches"]);
