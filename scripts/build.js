// node scripts/build.js [STEP...] runs the named steps, or all of them.
import { setUp } from "./setup.js";

const STEPS = ["wasm", "module", "page", "hosts"];

const named = process.argv.slice(2);
const unknown = named.find((step) => !STEPS.includes(step));
if (unknown) {
  console.error(`There is no build step "${unknown}". The steps are: ${STEPS.join(", ")}.`);
  process.exit(2);
}

setUp();
const steps = named.length > 0 ? named : STEPS;
// Imported late, because the steps need the packages that set-up installs.
const build = async (/** @type {string} */ step) => (await import(`./build/${step}.js`)).build();
if (steps.includes("wasm")) await build("wasm");
// The others need only the WebAssembly. They run side by side, since packing it for the page takes seconds.
await Promise.all(steps.filter((step) => step !== "wasm").map(build));
