// Builds the page, serves it on loopback, and opens it where there is a browser.
import path from "node:path";
import { root, run } from "./run.js";
import { serve } from "./serve.js";

const USUAL_PORT = 6473;

const port = Number(process.env.PORT || USUAL_PORT);
if (!Number.isInteger(port) || port < 0 || port > 65535) {
  console.error(`PORT must be a number from 0 to 65535, but is "${process.env.PORT}".`);
  process.exit(2);
}
run(process.execPath, "scripts/build.js");
const { url } = await serve(path.join(root, "dist", "misfit.html"), port);
console.log(`Misfit is at ${url} (Ctrl+C ends it)`);
// Imported late, because the build's set-up installs it.
const { default: open } = await import("open");
await open(url).catch(() => console.error("No browser could be started. Open the address yourself."));
