// Installs the pinned DeepSeek Harness, and a Node that it runs on, outside the checkout.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { output, root, run } from "./run.js";
import { announce, giveUp, installFromConda, toolCache } from "./setup.js";

const NODE_MAJOR = 24;
const pins = path.join(root, "tests/dsh/host");

/** @returns {{ node: string, host: string }} Node's executable, and the folder that DSH is installed in */
export function ensureDsh() {
  return { node: ensureNode(), host: ensureHost() };
}

function ensureNode() {
  if (Number.parseInt(process.versions.node, 10) >= NODE_MAJOR) return process.execPath;
  const prefix = path.join(toolCache, `node-${NODE_MAJOR}`);
  const node = path.join(prefix, "bin", "node");
  if (output(node, "--version")) return node;
  if (!output("micromamba", "--version")) {
    giveUp(`DSH needs Node ${NODE_MAJOR}. Run this with it, or install micromamba, which can get it.`);
  }
  announce(`installing Node ${NODE_MAJOR} in ${prefix}`);
  installFromConda(prefix, `nodejs=${NODE_MAJOR}`);
  return node;
}

function ensureHost() {
  const lock = fs.readFileSync(path.join(pins, "package-lock.json"));
  const host = path.join(toolCache, `dsh-${createHash("sha256").update(lock).digest("hex").slice(0, 12)}`);
  // npm writes this file last.
  if (fs.existsSync(path.join(host, "node_modules/.package-lock.json"))) return host;
  announce(`installing DeepSeek Harness in ${host} (300 MB, once)`);
  fs.cpSync(pins, host, { recursive: true });
  // npm does not finish resolving DSH's peers, so the lock file lists them as dependencies.
  const flags = ["--legacy-peer-deps", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  run("npm", "ci", "--prefix", host, ...flags);
  return host;
}
