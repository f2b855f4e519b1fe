import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { root } from "../run.js";
import { FAST } from "./wasm.js";

/** @typedef {import("./wasm.js").CoreFiles} CoreFiles */

const CLASSIC_SCRIPT = /** @type {const} */ ({ format: "iife", define: { "import.meta.url": '""' } });

/** @type {Record<string, (core: CoreFiles) => string | Promise<string>>} What worker/library/embedded.d.ts declares. */
const EMBEDDED = {
  "embedded:wasm": (core) => fs.readFileSync(core.wasm).toString("base64"),
  "embedded:wasm-gzip": (core) => gzipSync(fs.readFileSync(core.wasm), { level: 9 }).toString("base64"),
  // A classic script, because Chromium starts no module worker on file://.
  "embedded:worker-script": (core) =>
    bundle("worker/library/thread/worker-script.ts", { ...CLASSIC_SCRIPT, minify: true }, core),
};

/**
 * wasm-bindgen's glue as a function that makes a new copy of it.
 * @param {CoreFiles} core
 */
async function glueFactory(core) {
  const glue = await bundle(core.glue, { ...CLASSIC_SCRIPT, globalName: "glue" }, core);
  return `export default function freshGlue() {\n${glue}return glue;\n}`;
}

/** @type {(core: CoreFiles) => esbuild.Plugin} */
const embed = (core) => ({
  name: "embed",
  setup(build) {
    // Each build of the core has glue of its own.
    build.onResolve({ filter: /\/wasm-pack\/misfit\.js$/ }, () => ({ path: core.glue }));
    build.onResolve({ filter: /^embedded:/ }, ({ path }) => ({ path, namespace: "embedded" }));
    build.onLoad({ filter: /^embedded:glue$/ }, async () => ({ contents: await glueFactory(core) }));
    build.onLoad({ filter: /./, namespace: "embedded" }, async ({ path }) => ({
      contents: await EMBEDDED[path]?.(core),
      loader: "text",
    }));
  },
});

/**
 * The entry point and all that it imports, as one text.
 * @param {string} entry
 * @param {esbuild.BuildOptions} [options]
 * @param {CoreFiles} [core]
 * @returns {Promise<string>}
 */
export async function bundle(entry, options, core = FAST) {
  const { outputFiles = [] } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    target: "es2022",
    plugins: [embed(core)],
    ...options,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

/**
 * @param {string} name
 * @param {string | Uint8Array} contents
 */
export function writeDist(name, contents) {
  const file = path.join(root, "dist", name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
  console.error(`Wrote dist/${name} (${Math.ceil(Buffer.byteLength(contents) / 1000)} kB)`);
}
