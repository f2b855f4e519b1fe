// Formatters, linters and the type checker. `tsc` reads the wasm's declarations, so build first.
import { run } from "./run.js";
import { setUp } from "./setup.js";

/** @param {...string} what */
const clippy = (...what) =>
  run("cargo", "clippy", "--quiet", "--locked", ...what, "--", "--deny", "warnings");

setUp();
run("cargo", "fmt", "--all", "--check");
clippy("--all-targets");
clippy("--workspace", "--target", "wasm32-unknown-unknown");
run(process.execPath, "scripts/types.js", "--check");
run("npm", "exec", "--", "biome", "ci", "--error-on-warnings");
run("npm", "exec", "--", "tsc");
