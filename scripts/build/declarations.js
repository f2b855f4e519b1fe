// tsc writes one declaration file for each source file. The package wants one in all.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { generateDtsBundle } from "dts-bundle-generator";
import { run } from "../run.js";

/**
 * The entry's declarations, with all that they need in place.
 * @param {string} entry
 */
export function declarations(entry) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-types-"));
  try {
    const flags = ["--ignoreConfig", "--noCheck", "--declaration", "--emitDeclarationOnly"];
    run(
      process.execPath,
      "node_modules/typescript/bin/tsc",
      ...flags,
      "--outDir",
      folder,
      "--rootDir",
      path.dirname(entry),
      entry,
    );
    const preferredConfigPath = path.join(folder, "tsconfig.json");
    const compilerOptions = {
      target: "es2023",
      // With the DOM's, `Report` and `Text` would be renamed.
      lib: ["es2023"],
      module: "preserve",
      allowImportingTsExtensions: true,
      noEmit: true,
      skipLibCheck: true,
      types: [],
    };
    fs.writeFileSync(preferredConfigPath, JSON.stringify({ compilerOptions, include: ["**/*"] }));
    const filePath = path.join(folder, `${path.basename(entry, ".ts")}.d.ts`);
    const bundles = generateDtsBundle([{ filePath, output: { noBanner: true } }], { preferredConfigPath });
    return withCallsExported(bundles.join(""));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * The module exports its calls in one destructuring, whose `export` the bundler loses. This declares each of them
 * alone, with its comment from the table of calls, so that an editor shows it.
 * @param {string} text
 */
function withCallsExported(text) {
  const table = text.slice(text.indexOf("declare const CALLS"));
  const declare = (/** @type {string} */ name) => {
    const comment = table.match(new RegExp(`(/\\*\\*.*\\*/\\n)\\s*${name}:`))?.[1] ?? "";
    return `${comment}export declare const ${name}: Calls["${name}"];`;
  };
  return text.replace(/declare const \{(.*)\}: Calls;/, (_, names) =>
    names.match(/\w+/g).map(declare).join("\n"),
  );
}
