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
    return generateDtsBundle([{ filePath, output: { noBanner: true } }], { preferredConfigPath }).join("");
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
