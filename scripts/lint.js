// Formatters, linters and the type checker. `tsc` reads the wasm's declarations, so build first.
import { run } from "./run.js";
import { setUp } from "./setup.js";

setUp();
run("cargo", "fmt", "--all", "--check");
run("cargo", "clippy", "--quiet", "--locked", "--all-targets", "--", "--deny", "warnings");
run(
  "cargo",
  "clippy",
  "--quiet",
  "--locked",
  "--workspace",
  "--target",
  "wasm32-unknown-unknown",
  "--",
  "--deny",
  "warnings",
);
run(process.execPath, "scripts/types.js", "--check");
run("npm", "exec", "--", "biome", "ci", "--error-on-warnings");
run("npm", "exec", "--", "tsc");
