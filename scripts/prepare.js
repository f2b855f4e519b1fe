// npm runs this before it packs the checkout, and when it installs the package from a git URL.
import { run } from "./run.js";

// npm 10 runs `prepare` for `npm pack` even when told to ignore scripts.
if (process.env.npm_config_ignore_scripts !== "true") {
  // Set-up's own `npm ci` is for this checkout, whatever the outer npm was asked to do.
  for (const name of ["global", "location", "prefix", "dry_run"]) delete process.env[`npm_config_${name}`];
  run(process.execPath, "scripts/build.js");
}
