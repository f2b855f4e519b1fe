// Formatters, linters and the type checker. `tsc` reads the wasm's declarations, so build first.
import { MYPY, PYDANTIC, PYTHON_PEERS, pythonWith } from "./python.js";
import { run } from "./run.js";
import { setUp } from "./setup.js";

/** @param {...string} what */
const clippy = (...what) =>
  run("cargo", "clippy", "--quiet", "--locked", ...what, "--", "--deny", "warnings");

setUp();
run("cargo", "fmt", "--all", "--check");
clippy("--all-targets");
clippy("--package", "misfit-worker", "--target", "wasm32-unknown-unknown");
clippy("--package", "misfit-python");
clippy("--package", "misfit-bindgen");
run(process.execPath, "scripts/types.js", "--check");
run("npm", "exec", "--", "biome", "ci", "--error-on-warnings");
run("npm", "exec", "--", "tsc");

const python = pythonWith("lint", ["ruff==0.17.8", MYPY, ...PYDANTIC, ...PYTHON_PEERS]);
run(python, "-m", "ruff", "format", "--check", "--quiet");
run(python, "-m", "ruff", "check", "--quiet");
run(python, "-m", "mypy", "--strict", "--cache-dir=target/mypy", "bench", "hosts/python/misfit");
