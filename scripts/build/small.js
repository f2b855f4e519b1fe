// The core once more, compiled for size, for the page.
import fs from "node:fs";
import path from "node:path";
import { compile, FAST, filesIn, hashOf } from "./wasm.js";

const SMALL = filesIn(`${FAST.directory}-small`);
/** The hash of the fast build that was current when this one was made. */
const stamp = path.join(SMALL.directory, "beside.sha256");

/** Compiling for size would otherwise leave even the indexing of a list as a call. */
const INLINING = 'target.wasm32-unknown-unknown.rustflags = ["-C", "llvm-args=-inline-threshold=35"]';

export async function build() {
  await compile(SMALL, ["--profile", "small"], ["--no-default-features", "--config", INLINING]);
}

/** Records that this build is of the same source as the fast one. */
export function markCurrent() {
  fs.writeFileSync(stamp, hashOf(FAST.wasm));
}

/** While you work on the core, you can leave this step out. The page then has the fast build, and never a stale one. */
export function coreForPage() {
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === hashOf(FAST.wasm)) return SMALL;
  console.error('The step "small" has not run on this core, so the page will be larger than a release.');
  return FAST;
}
