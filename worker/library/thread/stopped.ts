// The error of a call that was cut short.
import { request } from "../calls.ts";
import { Core } from "../direct/core.ts";
import type { Stoppage } from "../types.ts";

export class Stopped extends Error {
  override name = "Stopped";
  /** The pattern that the message names. */
  readonly pattern: Stoppage["pattern"];

  /** The worker is gone, so the core words it on this thread. That reads no schema, and cannot hang. */
  constructor(module: WebAssembly.Module, stoppage: Stoppage) {
    super(Core.of(module).run(request<string>({ whyStopped: stoppage })));
    this.pattern = stoppage.pattern;
  }
}
