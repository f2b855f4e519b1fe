// The core as WebAssembly.
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parse } from "smol-toml";
import { output, root, run, runInBackground } from "../run.js";
import { TARGET } from "../setup.js";

/** @typedef {Record<"package" | "profile" | "out-dir" | "out-name", string>} Settings */

const config = /** @type {{ build: Settings, "wasm-opt": { flags: string[] } }} */ (
  parse(fs.readFileSync(path.join(root, "wasm-pack.toml"), "utf8"))
);
const { package: crate, profile, "out-dir": outDir, "out-name": outName } = config.build;

const directory = path.join(root, outDir);
export const WASM = path.join(directory, "optimised.wasm");
export const GLUE = path.join(directory, `${outName}.js`);

const BINDGEN = ["--quiet", "--locked", "--package", "misfit-bindgen", "--profile", "tool"];

/** Panic messages name their source files, which would publish the home folder of whoever builds. */
const HIDE_CARGO_HOME = `--remap-path-prefix=${process.env.CARGO_HOME ?? path.join(os.homedir(), ".cargo")}=cargo`;

export async function build() {
  // The second half of the core's build keeps only one processor busy. The tool is built in the time left over.
  const tool = runInBackground("cargo", "build", ...BINDGEN);
  const compiled = compile();
  await tool;
  run("cargo", "run", ...BINDGEN, "--", compiled, directory, outName);
  optimise(path.join(directory, `${outName}_bg.wasm`));
}

/** Gives the path of what rustc wrote. */
function compile() {
  const flags = `target.${TARGET}.rustflags=${JSON.stringify([HIDE_CARGO_HOME])}`;
  const what = ["--package", crate, "--target", TARGET, "--profile", profile];
  run("cargo", "build", "--locked", ...what, "--config", flags);
  // The user's settings may put it somewhere other than target/.
  const metadata = JSON.parse(output("cargo", "metadata", "--no-deps", "--format-version=1") ?? "");
  return path.join(metadata.target_directory, TARGET, profile, `${crate.replaceAll("-", "_")}.wasm`);
}

/**
 * Runs wasm-opt, the slowest step, unless it has already seen this input.
 * @param {string} input
 */
function optimise(input) {
  const { flags } = config["wasm-opt"];
  const stamp = `${WASM}.sha256`;
  const hash = [createHash("sha256").update(fs.readFileSync(input)).digest("hex"), ...flags].join(" ");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === hash) return;
  console.error("Optimising the WebAssembly module");
  run(process.execPath, "node_modules/binaryen/bin/wasm-opt", ...flags, input, "-o", WASM);
  fs.writeFileSync(stamp, hash);
}
