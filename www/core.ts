import packed from "embedded:wasm-gzip";
import { fromBase64 } from "../worker/library/base64.ts";
import type { Request } from "../worker/library/calls.ts";
import { Core } from "../worker/library/direct/core.ts";

let module: WebAssembly.Module;

/** Compiles the core, once, for this thread and every worker. */
export async function compileCore(): Promise<WebAssembly.Module> {
  const bytes = new Response(fromBase64(packed)).body?.pipeThrough(new DecompressionStream("gzip"));
  module = await WebAssembly.compileStreaming(
    new Response(bytes, { headers: { "Content-Type": "application/wasm" } }),
  );
  return module;
}

/** Answers at once, on the page's own thread. Only for a request that reads no schema, and so cannot hang. */
export function ask<Result>(request: Request<Result>): Result {
  return Core.of(module).run(request);
}
