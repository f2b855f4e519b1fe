import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { brotliCompress, gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { root } from "../run.js";
import { GLUE, WASM } from "./wasm.js";

export const BROTLI_DECODER = "node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm";
const CLASSIC_SCRIPT = /** @type {const} */ ({ format: "iife", define: { "import.meta.url": '""' } });

/** @type {Record<string, () => string | Promise<string>>} What worker/library/embedded.d.ts declares. */
const EMBEDDED = {
  "embedded:wasm": () => fs.readFileSync(WASM).toString("base64"),
  // A quarter smaller than gzip, at the price of a decoder: Chromium has none that a script can call.
  "embedded:wasm-brotli": async () =>
    (await promisify(brotliCompress)(fs.readFileSync(WASM))).toString("base64"),
  "embedded:brotli-decoder-gzip": () =>
    gzipSync(fs.readFileSync(path.join(root, BROTLI_DECODER)), { level: 9 }).toString("base64"),
  // Classic scripts, because Chromium starts no module worker on file://.
  "embedded:unpack-script": () => bundle("www/unpack-script.ts", { ...CLASSIC_SCRIPT, minify: true }),
  "embedded:worker-script": () =>
    bundle("worker/library/thread/worker-script.ts", { ...CLASSIC_SCRIPT, minify: true }),
};

/** wasm-bindgen's glue as a function that makes a new copy of it. */
async function glueFactory() {
  const glue = await bundle(GLUE, { ...CLASSIC_SCRIPT, globalName: "glue" });
  return `export default function freshGlue() {\n${glue}return glue;\n}`;
}

/** @type {esbuild.Plugin} */
const embed = {
  name: "embed",
  setup(build) {
    build.onResolve({ filter: /^embedded:/ }, ({ path }) => ({ path, namespace: "embedded" }));
    build.onLoad({ filter: /^embedded:glue$/ }, async () => ({ contents: await glueFactory() }));
    build.onLoad({ filter: /./, namespace: "embedded" }, async ({ path }) => ({
      contents: await EMBEDDED[path]?.(),
      loader: "text",
    }));
  },
};

/**
 * The entry point and all that it imports, as one text.
 * @param {string} entry
 * @param {esbuild.BuildOptions} [options]
 * @returns {Promise<string>}
 */
export async function bundle(entry, options) {
  const { outputFiles = [] } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    target: "es2022",
    ...options,
    plugins: [embed, ...(options?.plugins ?? [])],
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

/**
 * @param {string[]} inputs
 * @returns {esbuild.Plugin}
 */
export function listInputs(inputs) {
  return {
    name: "list-inputs",
    setup: (build) => build.onEnd(({ metafile }) => void inputs.push(...Object.keys(metafile?.inputs ?? {}))),
  };
}
