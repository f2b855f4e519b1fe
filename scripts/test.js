// Builds, and runs every test but the plugin's, which needs a host of its own (`npm run test:dsh`).
import fs from "node:fs";
import path from "node:path";
import { root, run } from "./run.js";
import { setUp } from "./setup.js";

const SUITES = ["module", "parity", "hosts", "browser"];

setUp();
run(process.execPath, "scripts/build.js");
const { ensureBrowsers } = await import("./browsers.js");
await ensureBrowsers();

run("cargo", "test", "--quiet", "--locked");
const files = SUITES.flatMap((suite) =>
  fs
    .readdirSync(path.join(root, "tests", suite))
    .filter((name) => name.endsWith(".test.js"))
    .map((name) => path.join("tests", suite, name)),
);
// One file at a time, because some tests wait for real deadlines.
run(process.execPath, "--test", "--test-concurrency=1", "--test-reporter=spec", ...files);
