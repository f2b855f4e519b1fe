import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root } from "../../../scripts/run.js";
import { scratch } from "./scratch.js";

export const cli = path.join(root, "dist/cli.js");

/** Runs the built command among these files. A string of arguments is split at its spaces. */
export function misfit(args, files = {}, options = {}) {
  const words = typeof args === "string" ? args.split(" ").filter(Boolean) : args;
  const settings = { cwd: scratch(files), encoding: "utf8", maxBuffer: 2 ** 26, ...options };
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...words], settings);
  return { status, stdout, stderr };
}

/** A PATH on which `misfit` is the built command. */
export function pathWithCommand() {
  const bin = scratch();
  fs.symlinkSync(cli, path.join(bin, "misfit"));
  return [bin, process.env.PATH].join(path.delimiter);
}
