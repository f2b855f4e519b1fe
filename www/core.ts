import packed from "embedded:wasm-gzip";
import { fromBase64 } from "../worker/library/base64.ts";

/** Compiles the core, once. Only workers instantiate it. */
export async function compileCore(): Promise<WebAssembly.Module> {
  const bytes = new Response(fromBase64(packed)).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(
    new Response(bytes, { headers: { "Content-Type": "application/wasm" } }),
  );
}
