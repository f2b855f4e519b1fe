import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parse } from "smol-toml";
import { root, run } from "../run.js";

const config = /** @type {{ build: Record<string, string>, "wasm-opt": { flags: string[] } }} */ (
  parse(fs.readFileSync(path.join(root, "wasm-pack.toml"), "utf8"))
);
const { crate = ".", "out-dir": relativeOutDir = "pkg", ...settings } = config.build;
const outDir = path.join(root, relativeOutDir);

export const optimisedWasm = path.join(outDir, "optimised.wasm");

export function build() {
  const flags = Object.entries({ ...settings, "out-dir": outDir }).flatMap(([name, value]) => [
    `--${name}`,
    value,
  ]);
  run(
    "wasm-pack",
    "--quiet",
    "build",
    crate,
    "--release",
    "--no-opt",
    "--no-pack",
    ...flags,
    "--",
    "--locked",
  );
  optimise(path.join(outDir, `${settings["out-name"]}_bg.wasm`), config["wasm-opt"].flags);
}

/**
 * Runs wasm-opt, the slowest step, unless it has already seen this input.
 * @param {string} input
 * @param {string[]} flags
 */
function optimise(input, flags) {
  const stamp = `${optimisedWasm}.sha256`;
  const hash = createHash("sha256").update(fs.readFileSync(input)).update(flags.join()).digest("hex");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === hash) return;
  console.error("Optimising the WebAssembly module");
  run(process.execPath, "node_modules/binaryen/bin/wasm-opt", ...flags, input, "-o", optimisedWasm);
  fs.writeFileSync(stamp, hash);
}
