import { bundle } from "../../../scripts/build/bundle.js";

/** Imports a TypeScript file, which Node 20 cannot do by itself. */
export async function importSource(file) {
  return import(`data:text/javascript,${encodeURIComponent(await bundle(file))}`);
}
