// Calls on the caller's own thread: the fastest, but nothing can stop a pattern that backtracks.
import wasm from "embedded:wasm";
import * as core from "../../target/wasm-pack/misfit.js";
import { fromBase64 } from "./base64.ts";
import { admit, optionsJson, TOO_MANY_BYTES } from "./input.ts";
import type { Options, Repair, Report, Schema, Text, Verdict } from "./types.ts";

export const module = new WebAssembly.Module(fromBase64(wasm));
const { memory } = core.initSync({ module });

const encoder = new TextEncoder();
const inbox = new core.Inbox();
let capacity = 64 * 1024;
let address = inbox.grow(capacity);
let view = new Uint8Array(memory.buffer, address, capacity);

/** The inbox, with room for so many bytes. */
function room(bytes: number): Uint8Array {
  if (bytes > capacity) {
    capacity = bytes;
    address = inbox.grow(capacity);
  }
  // A view has length zero once the memory has grown.
  if (view.length !== capacity) view = new Uint8Array(memory.buffer, address, capacity);
  return view;
}

/** Writes the text into the inbox from `start` on, and gives where it ends. */
function write(given: Text, start = 0): number {
  const text = admit(given);
  if (typeof text !== "string") {
    room(start + text.length).set(text, start);
    return start + text.length;
  }
  const whole = room(start + text.length);
  const { read, written } = encoder.encodeInto(text, start > 0 ? whole.subarray(start) : whole);
  const end = start + written;
  if (read === text.length) return end;
  const most = Math.min(end + 3 * (text.length - read), start + TOO_MANY_BYTES + 4);
  return end + encoder.encodeInto(text.slice(read), room(most).subarray(end)).written;
}

class CompiledSchema implements Schema {
  #compiled: core.Compiled | undefined;

  constructor(schema: Text, options?: Options) {
    const json = optionsJson(options);
    this.#compiled = new core.Compiled(inbox, write(schema), typeof schema === "string", json);
  }

  get #live(): core.Compiled {
    if (!this.#compiled) throw new Error("This schema has been freed.");
    return this.#compiled;
  }

  check(answer: Text): Report {
    return JSON.parse(this.#live.check(inbox, write(answer), typeof answer === "string"));
  }

  verdict(answer: Text): Verdict {
    const json = this.#live.verdict(inbox, write(answer), typeof answer === "string");
    return json === undefined ? { outcome: "accepted" } : JSON.parse(json);
  }

  repair(answer: Text): Repair | null {
    return JSON.parse(this.#live.repair(inbox, write(answer), typeof answer === "string"));
  }

  free(): void {
    this.#compiled?.free();
    this.#compiled = undefined;
  }
}

/** Compiles a schema for many answers. A bad schema shows in each report. */
export function compile(schema: Text, options?: Options): Schema {
  return new CompiledSchema(schema, options);
}

/** Every violation, and the verdict. */
export function check(schema: Text, answer: Text, options?: Options): Report {
  const json = optionsJson(options);
  const schemaEnd = write(schema);
  const answerEnd = write(answer, schemaEnd);
  return JSON.parse(
    core.check(inbox, schemaEnd, typeof schema === "string", answerEnd, typeof answer === "string", json),
  );
}

/** Mends the slips that have a single reading. `null` for an answer that is cut off, refused or doubled. */
export function repair(schema: Text, answer: Text, options?: Options): Repair | null {
  const compiled = new CompiledSchema(schema, options);
  const repaired = compiled.repair(answer);
  compiled.free();
  return repaired;
}

/** A short message that tells the model what to correct. Empty if the model is not at fault. */
export function retryPrompt(report: Report): string {
  return core.retryPrompt(JSON.stringify(report));
}
