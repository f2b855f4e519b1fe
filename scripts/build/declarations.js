// tsc writes one declaration file for each source file. The package wants one in all.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { run } from "../run.js";

const IMPORT = /^import .*\n/gm;
const RE_EXPORT = /^export (?:type )?(?:\*|\{(.*)\}) from "(.*)";\n/gm;
/** Between top-level statements, which keep their comments. */
const BOUNDARY = /(?<=^(?:\S.*;|\})\n)/m;

/**
 * The entry's declarations, with those that it re-exports in place.
 * @param {string} entry
 */
export function declarations(entry) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-types-"));
  const read = (/** @type {string} */ source) =>
    fs.readFileSync(path.join(folder, `${path.basename(source, ".ts")}.d.ts`), "utf8").replace(IMPORT, "");
  try {
    const flags = [
      "--ignoreConfig",
      "--noCheck",
      "--declaration",
      "--emitDeclarationOnly",
      "--outDir",
      folder,
    ];
    run(
      process.execPath,
      "node_modules/typescript/bin/tsc",
      ...flags,
      "--rootDir",
      path.dirname(entry),
      entry,
    );
    return read(entry).replace(RE_EXPORT, (_, names, source) => only(names, read(source)));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * @param {string | undefined} names as in an export's braces; undefined for all
 * @param {string} text
 */
function only(names, text) {
  if (names === undefined) return text;
  const wanted = new RegExp(`^export (declare )?\\w+ (${names.trim().split(/,\s*/).join("|")})\\b`, "m");
  return text
    .split(BOUNDARY)
    .filter((statement) => wanted.test(statement))
    .join("");
}
