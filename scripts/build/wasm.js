// The core as WebAssembly.
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parse } from "smol-toml";
import { root, run } from "../run.js";

const config = /** @type {{ build: Record<string, string>, "wasm-opt": { flags: string[] } }} */ (
  parse(fs.readFileSync(path.join(root, "wasm-pack.toml"), "utf8"))
);
const { crate = ".", "out-dir": relativeOutDir = "pkg", ...settings } = config.build;

const directory = path.join(root, relativeOutDir);
export const WASM = path.join(directory, "optimised.wasm");
export const GLUE = path.join(directory, `${settings["out-name"]}.js`);

/** Panic messages name their source files, which would publish the home folder of whoever builds. */
const HIDE_CARGO_HOME = `--remap-path-prefix=${process.env.CARGO_HOME ?? path.join(os.homedir(), ".cargo")}=cargo`;

export function build() {
  const flags = Object.entries({ ...settings, "out-dir": directory }).flatMap(([name, value]) => [
    `--${name}`,
    value,
  ]);
  run(
    "wasm-pack",
    "--quiet",
    "build",
    crate,
    "--profile",
    "wasm",
    "--no-opt",
    "--no-pack",
    ...flags,
    "--",
    "--locked",
    "--config",
    `target.wasm32-unknown-unknown.rustflags=${JSON.stringify([HIDE_CARGO_HOME])}`,
  );
  optimise(path.join(directory, `${settings["out-name"]}_bg.wasm`));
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
