// Formatters, linters and the type checker. The type checker needs a build first.
import { installPackages, ruff, sh, tool } from "./tools.mjs";

installPackages();
const scripts = ["www", "cli", "scripts", "tests", "benches", "examples"];
for (const manifest of ["Cargo.toml", "benches/peers/simcore/Cargo.toml"]) {
  const where = ["--manifest-path", manifest];
  sh("cargo", ["fmt", ...where, "--all", "--check"]);
  const everything = ["--workspace", "--all-targets", "--target-dir", "target"];
  sh("cargo", ["clippy", ...where, "--locked", ...everything, "--", "-D", "warnings"]);
}
// The crate as a native user gets it, without the page.
sh("cargo", ["clippy", "--locked", "--", "-D", "warnings"]);
tool("prettier", ["--check", `{${scripts}}/**/*.{ts,tsx,mjs,cjs,css}`]);
tool("oxlint", ["--deny-warnings", ...scripts]);
tool("tsc", []);
tool("tsc", ["--project", "cli"]);
sh(ruff(), ["check", "--no-cache"]);
sh(ruff(), ["format", "--no-cache", "--check", "src", "crates", "benches"]);
