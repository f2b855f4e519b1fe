// The core as WebAssembly, compiled for speed, for the module.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parse } from "smol-toml";
import { root, runAsync } from "../run.js";

const config = /** @type {{ build: Record<string, string>, "wasm-opt": { flags: string[] } }} */ (
  parse(fs.readFileSync(path.join(root, "wasm-pack.toml"), "utf8"))
);
const { crate = ".", "out-dir": relativeOutDir = "pkg", ...settings } = config.build;

/** @typedef {{ directory: string, wasm: string, glue: string }} CoreFiles One build's files. */

/** @type {(directory: string) => CoreFiles} */
export const filesIn = (directory) => ({
  directory,
  wasm: path.join(directory, "optimised.wasm"),
  glue: path.join(directory, `${settings["out-name"]}.js`),
});

export const FAST = filesIn(path.join(root, relativeOutDir));

export async function build() {
  await compile(FAST, ["--release"]);
}

/**
 * @param {CoreFiles} core
 * @param {string[]} profile
 * @param {string[]} [cargoFlags]
 */
export async function compile(core, profile, cargoFlags = []) {
  const flags = Object.entries({ ...settings, "out-dir": core.directory }).flatMap(([name, value]) => [
    `--${name}`,
    value,
  ]);
  await runAsync(
    "wasm-pack",
    "--quiet",
    "build",
    crate,
    ...profile,
    "--no-opt",
    "--no-pack",
    ...flags,
    "--",
    "--locked",
    ...cargoFlags,
  );
  await optimise(
    path.join(core.directory, `${settings["out-name"]}_bg.wasm`),
    core.wasm,
    config["wasm-opt"].flags,
  );
}

/** @param {string} file */
export function hashOf(file) {
  return createHash("sha256").update(fs.readFileSync(file)).digest("hex");
}

/**
 * Runs wasm-opt, the slowest step, unless it has already seen this input.
 * @param {string} input
 * @param {string} output
 * @param {string[]} flags
 */
async function optimise(input, output, flags) {
  const stamp = `${output}.sha256`;
  const hash = [hashOf(input), ...flags].join(" ");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === hash) return;
  console.error("Optimising the WebAssembly module");
  await runAsync(process.execPath, "node_modules/binaryen/bin/wasm-opt", ...flags, input, "-o", output);
  fs.writeFileSync(stamp, hash);
}
