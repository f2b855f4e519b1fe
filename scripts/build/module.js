import { bundle, writeDist } from "./bundle.js";

export async function build() {
  writeDist("misfit.js", await bundle("worker/library/index.ts"));
}
