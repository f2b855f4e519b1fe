import type { Portion } from "./work.ts";

/** Texts or options that were replaced, as by a file or an example. */
export interface Entry extends Portion {
  /** What took its place: "the link", or a file's name. */
  by?: string;
}

/** The work that can be brought back. Emits `change`. */
export class SetAside extends EventTarget {
  #entries: readonly Entry[];

  constructor(entries: readonly Entry[]) {
    super();
    this.#entries = entries;
  }

  /** The latest is last. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  add(...entries: Entry[]): void {
    for (const entry of entries) this.#set([...this.#allBut(entry), entry]);
  }

  /** Behind the others, so that bringing one back after another goes round them all. */
  addAsOldest(entry: Entry): void {
    this.#set([entry, ...this.#allBut(entry)]);
  }

  remove(isUnwanted: (entry: Entry) => boolean): void {
    const kept = this.#entries.filter((entry) => !isUnwanted(entry));
    if (kept.length < this.#entries.length) this.#set(kept);
  }

  /** Undoing and redoing a step sets the same work aside again and again. It is listed once. */
  #allBut(entry: Entry): Entry[] {
    const settings = ({ options, documents }: Entry) => JSON.stringify([options, documents]);
    const isSame = (other: Entry) =>
      other.schema === entry.schema && other.answer === entry.answer && settings(other) === settings(entry);
    return this.#entries.filter((other) => !isSame(other));
  }

  #set(entries: Entry[]): void {
    this.#entries = entries;
    this.dispatchEvent(new Event("change"));
  }
}
