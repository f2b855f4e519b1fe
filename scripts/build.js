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
for (const step of STEPS.filter((step) => steps.includes(step))) {
  // Imported late, because the steps need the packages that set-up installs.
  await (await import(`./build/${step}.js`)).build();
}
