import { spawn, spawnSync } from "node:child_process";
import os from "node:os";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** On Windows npm is a batch file, which only a shell can start. */
const needsShell = (/** @type {string} */ command) => process.platform === "win32" && command === "npm";

/**
 * Runs a command in the project's root, and ends this process if it fails.
 * @param {string} command
 * @param {...string} args
 */
export function run(command, ...args) {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: "inherit",
    shell: needsShell(command),
  });
  if (status !== 0) fail([command, ...args], status, error);
}

/**
 * As {@link run}, but returns at once. The command gets only the processor time that others leave.
 * @param {string} command
 * @param {...string} args
 * @returns {Promise<void>}
 */
export function runInBackground(command, ...args) {
  const child = spawn(command, args, { cwd: root, stdio: "inherit", shell: needsShell(command) });
  if (child.pid) os.setPriority(child.pid, os.constants.priority.PRIORITY_LOW);
  process.once("exit", () => child.kill());
  return new Promise((resolve) => {
    child.on("error", (error) => fail([command, ...args], null, error));
    child.on("exit", (status) => (status === 0 ? resolve() : fail([command, ...args], status)));
  });
}

/**
 * @param {string[]} words
 * @param {number | null} status
 * @param {Error} [error]
 */
function fail(words, status, error) {
  console.error(`Failed: ${words.join(" ")}${error ? ` (${error.message})` : ""}`);
  process.exit(status ?? 1);
}

/**
 * What a command prints, or undefined if it is missing or fails.
 * @param {string} command
 * @param {...string} args
 */
export function output(command, ...args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
