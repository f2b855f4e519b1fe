import type { Portion } from "./work.ts";

/** Texts or options that were replaced, as by a file or an example. */
export interface Entry extends Portion {
  /** What took its place: "the link", or a file's name. */
  by?: string;
}

/** The work that can be brought back. Emits `change`. */
export class SetAside extends EventTarget {
  #entries: readonly Entry[];

  constructor(entries: Entry[]) {
    super();
    this.#entries = entries;
  }

  /** The latest is last. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  add(...entries: Entry[]): void {
    this.#set([...this.#entries, ...entries]);
  }

  /** Behind the others, so that bringing one back after another goes round them all. */
  addAsOldest(entry: Entry): void {
    this.#set([entry, ...this.#entries]);
  }

  remove(isUnwanted: (entry: Entry) => boolean): void {
    const kept = this.#entries.filter((entry) => !isUnwanted(entry));
    if (kept.length < this.#entries.length) this.#set(kept);
  }

  #set(entries: Entry[]): void {
    this.#entries = entries;
    this.dispatchEvent(new Event("change"));
  }
}
