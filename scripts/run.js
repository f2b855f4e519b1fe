import { spawnSync } from "node:child_process";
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
