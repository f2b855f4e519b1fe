// Builds, and tests the plugin in the real DeepSeek Harness.
import { ensureDsh } from "./dsh-setup.js";
import { run } from "./run.js";

run(process.execPath, "scripts/build.js");
const { ensureBrowsers } = await import("./browsers.js");
await ensureBrowsers(["chromium"]);
ensureDsh();

const files = ["tests/dsh/headless.test.js", "tests/dsh/web.test.js"];
run(process.execPath, "--test", "--test-concurrency=1", "--test-reporter=spec", ...files);
