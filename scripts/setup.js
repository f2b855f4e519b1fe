// Installs what the build needs and is missing, and puts it on this process's PATH.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { output, root, run } from "./run.js";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";

/** Tools live outside the checkout, so that a second clone finds them ready. */
export const toolCache = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "misfit");

export function setUp() {
  installPackages();
  installWasmTarget();
}

/** @param {string} what */
export function announce(what) {
  console.error(`Set-up: ${what}`);
}

function installPackages() {
  const changed = (/** @type {string} */ file) =>
    fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // npm writes its two lock files a moment apart.
  if (changed("node_modules/.package-lock.json") > changed("package-lock.json") - 2000) return;
  announce("installing npm packages");
  run("npm", "ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund");
}

function hasWasmTarget() {
  const libraries = output("rustc", "--print", "target-libdir", "--target", TARGET);
  return libraries !== undefined && fs.existsSync(libraries);
}

function installWasmTarget() {
  if (hasWasmTarget()) return;
  const prefix = path.join(toolCache, "rust");
  addToPath(prefix);
  if (hasWasmTarget()) return;
  if (output("micromamba", "--version")) {
    announce(`installing Rust ${CONDA_RUST} with the WebAssembly target in ${prefix}`);
    installFromConda(prefix, `rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`);
  } else if (output("rustup", "--version")) {
    announce("adding Rust's WebAssembly target");
    run("rustup", "target", "add", TARGET);
  } else {
    giveUp(`Misfit needs Rust with the ${TARGET} target. Install Rust from https://rustup.rs and try again.`);
  }
  if (!hasWasmTarget()) {
    const found = output("rustc", "--print", "sysroot") ?? "none";
    giveUp(
      `The ${TARGET} target was installed, but the first rustc on the PATH (${found}) is another and lacks it. Put the new one first, as with ~/.cargo/bin for rustup, and try again.`,
    );
  }
}

/**
 * @param {string} prefix
 * @param {...string} packages
 */
export function installFromConda(prefix, ...packages) {
  run(
    "micromamba",
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    "--channel",
    "conda-forge",
    ...packages,
  );
}

/** @param {string} message */
export function giveUp(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string} command also the name of its crate */
export function installCargoTool(command) {
  const isReady = () => output(command, "--version") !== undefined;
  if (isReady()) return;
  const prefix = path.join(toolCache, command);
  addToPath(prefix);
  if (isReady()) return;
  announce(`building ${command} in ${prefix} (once)`);
  run("cargo", "install", command, "--locked", "--debug", "--root", prefix);
}

/** @param {string} prefix */
function addToPath(prefix) {
  process.env.PATH = path.join(prefix, "bin") + path.delimiter + process.env.PATH;
}
