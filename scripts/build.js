// node scripts/build.js [STEP...] runs the named steps, or all of them.
import { setUp } from "./setup.js";

const STEPS = ["wasm", "small", "module", "page", "hosts"];

const named = process.argv.slice(2);
const unknown = named.find((step) => !STEPS.includes(step));
if (unknown) {
  console.error(`There is no build step "${unknown}". The steps are: ${STEPS.join(", ")}.`);
  process.exit(2);
}

setUp();
for (const step of named.length > 0 ? named : STEPS) {
  // Imported late, because the steps need the packages that set-up installs.
  const { build } = await import(`./build/${step}.js`);
  await build();
}
