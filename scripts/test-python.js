// Builds the Python package, unoptimised, and runs its tests. Any arguments go to pytest.
import fs from "node:fs";
import path from "node:path";
import { recordedCalls } from "../tests/support/cases.js";
import { installPackage, MATURIN, MYPY, PYDANTIC, pythonWith } from "./python.js";
import { root, run } from "./run.js";
import { setUp } from "./setup.js";

setUp();
const python = pythonWith("package", [MATURIN, MYPY, "pytest==9.2.0", ...PYDANTIC]);
process.env.PYTHONPATH = installPackage(python, "dev");
process.env.MISFIT_RECORDED_CALLS = path.join(root, "target/python/calls.json");
fs.writeFileSync(process.env.MISFIT_RECORDED_CALLS, JSON.stringify(recordedCalls()));
run(
  python,
  "-m",
  "pytest",
  "--quiet",
  "-p",
  "no:cacheprovider",
  "hosts/python/tests",
  ...process.argv.slice(2),
);
