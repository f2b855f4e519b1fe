// Makes Python environments with pinned packages, for the tests, the linters and the benchmark.
// As a script, it prints the path of the Python that has Pydantic.
import fs from "node:fs";
import path from "node:path";
import { output, root, run } from "./run.js";
import { announce, toolCache } from "./setup.js";

export const PYDANTIC = ["pydantic==2.14.4", "email-validator==2.4.0"];
export const MYPY = "mypy==2.5.0";
/** What the benchmark races the Python package against. */
export const PYTHON_PEERS = ["jsonschema-rs==0.68.0", "orjson==3.13.0"];
export const MATURIN = "maturin==1.17.3";

/**
 * The Python of an environment in the tool cache. It is made on first use, and again when the packages change.
 * @param {string} name
 * @param {string[]} packages
 */
export function pythonWith(name, packages) {
  const folder = path.join(toolCache, `python-${name}`);
  const python = path.join(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  const stamp = path.join(folder, "packages.txt");
  const wanted = packages.join("\n");
  if (fs.existsSync(stamp) && fs.existsSync(python) && fs.readFileSync(stamp, "utf8") === wanted)
    return python;
  announce(`installing ${packages.join(", ")} in ${folder}`);
  run(systemPython(), "-m", "venv", "--clear", folder);
  run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...packages);
  fs.writeFileSync(stamp, wanted);
  return python;
}

export const pythonWithPydantic = () => pythonWith("pydantic", PYDANTIC);

/**
 * Builds the Python package's wheel and installs it in a folder of target/, which it gives, to be put on `PYTHONPATH`.
 * Environments are shared by all checkouts, so it goes into none.
 * @param {string} python One that has maturin.
 * @param {"dev" | "release"} profile
 */
export function installPackage(python, profile) {
  const folder = path.join(root, "target/python", profile);
  const [wheels, site] = [path.join(folder, "wheels"), path.join(folder, "site")];
  fs.rmSync(folder, { recursive: true, force: true });
  const build = ["--quiet", "--locked", "--profile", profile, "--interpreter", python, "--out", wheels];
  run(python, "-m", "maturin", "build", "--manifest-path", "hosts/python/Cargo.toml", ...build);
  const source = ["--no-index", "--find-links", wheels, "misfit-json"];
  run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--target", site, ...source);
  return site;
}

function systemPython() {
  const isRecent = (/** @type {string} */ command) =>
    output(command, "-c", "import sys; print(sys.version_info >= (3, 11))") === "True";
  const found = [process.env.PYTHON ?? "python3", "python"].find(isRecent);
  if (!found) throw new Error("Python 3.11 or later is needed. Put it on the PATH, or name it in $PYTHON.");
  return found;
}

if (import.meta.filename === process.argv[1]) console.log(pythonWithPydantic());
