// Bundles the command, the MCP server and the DSH plugin. The last two import dist/misfit.js, while the command,
// which must start quickly, reads the same WebAssembly from a file of its own.
import fs from "node:fs";
import path from "node:path";
import { root } from "../run.js";
import { bundle, listInputs, writeDist } from "./bundle.js";
import { declarations } from "./declarations.js";
import { cratesOfCore, licencesOf, packagesOf } from "./licences.js";
import { WASM } from "./wasm.js";

/** Sources that are a file of their own in dist/, and so are imported rather than bundled again. */
const OUTPUTS = {
  "worker/library/index.ts": "misfit.js",
  "hosts/cli/main.ts": "cli.js",
  "hosts/cli/commands/open.ts": "open.js",
  "hosts/mcp/server.ts": "mcp.js",
  "hosts/dsh/index.ts": "dsh/index.js",
  "hosts/dsh/client/index.ts": "dsh/client.js",
};

/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = { platform: "node", target: "node20", mainFields: ["module", "main"] };

/** @type {import("esbuild").BuildOptions} DSH's page takes a classic script that hands over a CommonJS factory. */
const FOR_DSH_PAGE = {
  format: "cjs",
  external: ["react"],
  banner: { js: 'window.__ModuleLoader__.load({ id: "misfit/dsh", factory(require) { const module = {};' },
  footer: { js: "return module.exports; } });" },
};

export async function build() {
  /** @type {string[]} */
  const inputs = [];
  const write = async (/** @type {keyof typeof OUTPUTS} */ entry, /** @type {object} */ options) => {
    const plugins = [importSiblings(OUTPUTS[entry]), listInputs(inputs)];
    writeDist(OUTPUTS[entry], await bundle(entry, { ...options, plugins, metafile: true }));
  };
  const copy = (/** @type {string} */ from, /** @type {string} */ to) =>
    writeDist(to, fs.readFileSync(path.join(root, from)));

  await write("hosts/cli/main.ts", FOR_NODE);
  fs.chmodSync(path.join(root, "dist/cli.js"), 0o755);
  writeDist("misfit.wasm", fs.readFileSync(WASM));
  await write("hosts/cli/commands/open.ts", FOR_NODE);
  // Under this condition the SDK leaves out Ajv, which it would load and never use.
  await write("hosts/mcp/server.ts", { ...FOR_NODE, conditions: ["workerd"], minify: true });
  await write("hosts/dsh/index.ts", { ...FOR_NODE, external: ["@deepseek-ai/schemastery"] });
  await write("hosts/dsh/client/index.ts", FOR_DSH_PAGE);
  copy("hosts/dsh/manifest.json", "dsh/package.json");
  copy("hosts/dsh/patch.yml", "dsh/patch.yml");
  writeDist("misfit.d.ts", declarations("worker/library/index.ts"));
  writeDist("hosts-licences.txt", licencesOf([...packagesOf(inputs), ...cratesOfCore()]));
}

/**
 * @param {string} importer its name in dist/
 * @returns {import("esbuild").Plugin}
 */
function importSiblings(importer) {
  const outputs = new Map(
    Object.entries(OUTPUTS).map(([source, output]) => [path.join(root, source), output]),
  );
  return {
    name: "import-siblings",
    setup(build) {
      build.onResolve({ filter: /\.ts$/ }, ({ kind, resolveDir, path: specifier }) => {
        const output = outputs.get(path.join(resolveDir, specifier));
        if (!output || kind === "entry-point") return undefined;
        const relative = path.posix.relative(path.posix.dirname(importer), output);
        return { path: relative.startsWith(".") ? relative : `./${relative}`, external: true };
      });
    },
  };
}
