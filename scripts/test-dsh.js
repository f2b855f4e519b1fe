// Builds, and tests the plugin in the real DeepSeek Harness.

import { filesOf, runNodeTests } from "./node-tests.js";
import { run } from "./run.js";
import { ensureDsh } from "./setup-dsh.js";

run(process.execPath, "scripts/build.js");
const { ensureBrowsers } = await import("./browsers.js");
await ensureBrowsers(["chromium"]);
ensureDsh();

runNodeTests(filesOf("dsh"), 1);
