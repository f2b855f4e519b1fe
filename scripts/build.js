// node scripts/build.js [STEP...] runs the named steps, or all of them.
import { setUp } from "./setup.js";

const COMPILATIONS = ["wasm", "small"];
const BUNDLES = ["module", "page", "hosts"];
const STEPS = [...COMPILATIONS, ...BUNDLES];

const named = process.argv.slice(2);
const unknown = named.find((step) => !STEPS.includes(step));
if (unknown) {
  console.error(`There is no build step "${unknown}". The steps are: ${STEPS.join(", ")}.`);
  process.exit(2);
}

setUp();
const steps = named.length > 0 ? named : STEPS;
// Imported late, because the steps need the packages that set-up installs.
const runStep = async (/** @type {string} */ step) => (await import(`./build/${step}.js`)).build();

// Each compilation spends most of its time on one core, so the two run side by side.
await Promise.all(COMPILATIONS.filter((step) => steps.includes(step)).map(runStep));
if (steps.includes("small")) (await import("./build/small.js")).markCurrent();
for (const step of BUNDLES.filter((step) => steps.includes(step))) await runStep(step);
