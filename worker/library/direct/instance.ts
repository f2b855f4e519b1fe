// One instance of the module on the caller's own thread, and the inbox through which text reaches it.
import freshGlue from "embedded:glue";
import type * as Glue from "../../../target/wasm-pack/misfit.js";
import { admit, TOO_MANY_BYTES } from "../input.ts";
import type { Report, Text } from "../types.ts";

const FIRST_CAPACITY = 64 * 1024;
const encoder = new TextEncoder();

export class Instance {
  readonly bindings = freshGlue();
  readonly inbox: Glue.Inbox;
  /** Held here and not by their owners, so that nothing keeps a crashed instance alive. */
  readonly schemas = new WeakMap<object, Glue.Compiled>();
  /** The report that each schema gives on most answers that pass. Callers get copies. */
  readonly usualPasses = new WeakMap<Glue.Compiled, Report>();
  readonly #memory: WebAssembly.Memory;
  #capacity = FIRST_CAPACITY;
  #address: number;
  #view = new Uint8Array();

  constructor(module: WebAssembly.Module) {
    this.#memory = this.bindings.initSync({ module }).memory;
    this.inbox = new this.bindings.Inbox();
    this.#address = this.inbox.grow(this.#capacity);
  }

  /** Writes the text into the inbox from `start` on, and gives where it ends. */
  write(given: Text, start = 0): number {
    const text = admit(given);
    const whole = this.#room(start + text.length);
    if (typeof text !== "string") {
      whole.set(text, start);
      return start + text.length;
    }
    const { read, written } = encoder.encodeInto(text, start > 0 ? whole.subarray(start) : whole);
    const end = start + written;
    if (read === text.length) return end;
    // The rest is not ASCII, and takes up to three bytes for each UTF-16 unit.
    const most = Math.min(end + 3 * (text.length - read), start + TOO_MANY_BYTES + 4);
    return end + encoder.encodeInto(text.slice(read), this.#room(most).subarray(end)).written;
  }

  /** The inbox, with room for so many bytes. */
  #room(bytes: number): Uint8Array {
    if (bytes > this.#capacity) {
      this.#capacity = bytes;
      this.#address = this.inbox.grow(bytes);
    }
    // A view has length zero once the memory has grown.
    if (this.#view.length !== this.#capacity) {
      this.#view = new Uint8Array(this.#memory.buffer, this.#address, this.#capacity);
    }
    return this.#view;
  }
}
