import script from "embedded:unpack-script";
import packed from "embedded:wasm-brotli";
import type { Request } from "../worker/library/calls.ts";
import { Core } from "../worker/library/direct/core.ts";
import type { FromUnpacker } from "./unpack-script.ts";

let module: WebAssembly.Module;

/**
 * Unpacks and compiles the core, once, for this thread and every worker. That happens in a worker of its own.
 * A browser starts a worker only while this thread is idle, so wait for `underWay` before blocking it.
 */
export function compileCore(): { underWay: Promise<void>; core: Promise<WebAssembly.Module> } {
  const underWay = Promise.withResolvers<void>();
  const core = Promise.withResolvers<WebAssembly.Module>();
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const fail = (cause: string) => {
    underWay.resolve();
    core.reject(new Error(cause));
  };
  worker.onerror = (event) => fail(event.message ?? "A worker could not be started.");
  worker.onmessage = ({ data }: MessageEvent<FromUnpacker>) => {
    if (data === "under way") return underWay.resolve();
    module = data;
    core.resolve(module);
  };
  worker.postMessage(packed);
  return { underWay: underWay.promise, core: core.promise };
}

/** Answers at once, on the page's own thread. Only for a request that reads no schema, and so cannot hang. */
export function ask<Result>(request: Request<Result>): Result {
  return Core.of(module).run(request);
}
