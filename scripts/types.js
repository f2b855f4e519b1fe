// node scripts/types.js writes TypeScript's and Python's types from Rust's. With --check it only fails if they are out of date.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { forPython } from "./python-types.js";
import { root, run } from "./run.js";
import { giveUp, setUp } from "./setup.js";

const HEADER = "// Written by `node scripts/types.js` from the Rust types of the same names. Edit those.\n\n";

setUp();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-types-"));
const file = path.join(folder, "generated.ts");
process.env.MISFIT_TYPES_FILE = file;
run("cargo", "test", "--quiet", "--locked", "--lib", "write_declarations", "--", "--ignored");
fs.writeFileSync(file, HEADER + forTypeScript(fs.readFileSync(file, "utf8")));
run("npm", "exec", "--", "biome", "format", "--write", "--vcs-enabled=false", `--config-path=${root}`, file);
const fresh = fs.readFileSync(file, "utf8");
fs.rmSync(folder, { recursive: true });

const generated = { "worker/library/generated.ts": fresh, "hosts/python/misfit/types.py": forPython(fresh) };
for (const [name, text] of Object.entries(generated)) {
  if (!process.argv.includes("--check")) {
    fs.writeFileSync(path.join(root, name), text);
  } else if (text !== fs.readFileSync(path.join(root, name), "utf8")) {
    giveUp(`${name} is out of date. Run node scripts/types.js.`);
  }
}

/**
 * Spells rustdoc's links as TypeScript names, and puts a short comment on one line.
 * @param {string} declarations
 */
function forTypeScript(declarations) {
  const spelt = (/** @type {string} */ name) =>
    name.replaceAll("::", ".").replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return declarations
    .replace(/\[`([\w:]+)`\](?:\([\w:@]+\))?/g, (_, name) => `\`${spelt(name)}\``)
    .replace(/\/\*\*\n \* (.*)\n \*\//g, "/** $1 */");
}
