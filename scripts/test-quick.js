// Tests the core natively, and the module around the WebAssembly that was last built.
import fs from "node:fs";
import path from "node:path";
import { filesOf, runNodeTests } from "./node-tests.js";
import { run } from "./run.js";
import { setUp } from "./setup.js";

const LEFT_OUT = [
  // It compares the WebAssembly with today's source, which may be newer.
  "cases.test.js",
  // It needs huge inputs.
  "limits.test.js",
  // It needs the built page.
  "size.test.js",
];

setUp();
run("cargo", "test", "--quiet", "--locked");

// Imported late, because it needs the packages that set-up installs.
const { WASM } = await import("./build/wasm.js");
if (!fs.existsSync(WASM)) run(process.execPath, "scripts/build.js", "wasm");
run(process.execPath, "scripts/build.js", "module");
runNodeTests(["module", "page"].flatMap(filesOf).filter((file) => !LEFT_OUT.includes(path.basename(file))));
console.error("The module's tests ran on the core as it was last built. `npm test` builds it anew.");
