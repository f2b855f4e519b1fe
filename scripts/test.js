// Builds, and runs every test but the plugin's, which needs a host of its own (`npm run test:dsh`).
import { filesOf, runNodeTests } from "./node-tests.js";
import { pythonWithPydantic } from "./python.js";
import { run } from "./run.js";
import { setUp } from "./setup.js";

setUp();
run(process.execPath, "scripts/build.js");
// Imported late, because it needs the packages that set-up installs.
const { browserNames, ensureBrowsers } = await import("./browsers.js");
await ensureBrowsers();

run("cargo", "test", "--quiet", "--locked");
run(process.execPath, "scripts/test-python.js");
// Several test files use this environment. If each made it, two at once would clear it under each other.
pythonWithPydantic();
const browserRuns = browserNames.map((name) => `tests/browser/${name}.js`);
runNodeTests([...browserRuns, ...["hosts", "module", "page", "parity"].flatMap(filesOf)]);
