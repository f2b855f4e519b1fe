// Makes Python environments with pinned packages, for the tests that compare Misfit with real Pydantic.
// As a script, it prints the path of that environment's Python.
import fs from "node:fs";
import path from "node:path";
import { output, run } from "./run.js";
import { announce, toolCache } from "./setup.js";

export const PYDANTIC = ["pydantic==2.14.4", "email-validator==2.4.0"];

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

function systemPython() {
  const isRecent = (/** @type {string} */ command) =>
    output(command, "-c", "import sys; print(sys.version_info >= (3, 11))") === "True";
  const found = [process.env.PYTHON ?? "python3", "python"].find(isRecent);
  if (!found) throw new Error("Python 3.11 or later is needed. Put it on the PATH, or name it in $PYTHON.");
  return found;
}

if (import.meta.filename === process.argv[1]) console.log(pythonWithPydantic());
