// Keeps the work through a reload, in session storage, which ends with the tab.
//
// One record holds all of it and is always written whole, so no older copy is left to come back.
// The storage holds about 5 MB, so a large text is packed under a key of its own, which the record names.
// Texts that still do not fit go into the history entry, also by key, so an older text there is never taken for one.
import { keepInHistory, textsInHistory } from "./history-texts.ts";
import { pack, unpack } from "./packing.ts";
import type { Entry } from "./set-aside.ts";
import { portionFrom, type Work, workFrom } from "./work.ts";
import type { Kept } from "./workspace.ts";

const RECORD_KEY = "misfit.3";
/** Today's record without the options `use` and `target`, so it is read in the same way. */
const VERSION_2_KEY = "misfit.2";
/** A list of whole works, here or under this key of the tab's history entry. */
const VERSION_1_KEY = "misfit";
/** Packed texts have not changed since version 2. */
const TEXT_KEY_PREFIX = "misfit.2.text.";

const LONGEST_UNPACKED = 100_000;
/** A shorter text takes about as much room as a reference to it. */
const SHORTEST_MOVED = 100;
/** More would make a reload take many seconds. */
const MOST_PACKED_BYTES = 32 * 1024 * 1024;

export interface Stored extends Omit<Kept, "work"> {
  work: Work | undefined;
  /** A text did not fit, and is left out. */
  isIncomplete?: boolean;
}

/** How long the least safe part of the work lasts: as long as the tab, through a reload only, or not even that. */
export type Safety = "tab" | "reload" | "lost";

/** Stands in the record for a text that is kept elsewhere. Without a key, that text could not be kept. */
interface Reference {
  keptAt: string | null;
}

export class TabStore {
  /** Each large text's key, or `null` if it did not fit. */
  readonly #keys = new Map<string, string | null>();
  /** The record in session storage, as this page last saw it. */
  #record: string | undefined;

  /** Whether another page of this tab has stored work since this one did. */
  get isOvertaken(): boolean {
    return recordInSession() !== this.#record;
  }

  async read(): Promise<Stored> {
    this.#keys.clear();
    this.#record = recordInSession();
    const old = readVersion1();
    const stored = await this.#readRecord().catch(() => undefined);
    if (!stored?.work) return { work: old[0], setAside: old.slice(1), droppedPicks: [] };
    return { ...stored, setAside: [...old, ...stored.setAside] };
  }

  /** Packs the large texts, which takes a while, and then writes. Gives nothing if it was called off. */
  async save(kept: Kept, signal: AbortSignal): Promise<Safety | undefined> {
    this.#forgetOtherTexts(kept);
    for (const text of textsOf(kept).filter(isLarge)) {
      if (this.#keys.has(text)) continue;
      const packed = await pack(text, MOST_PACKED_BYTES, signal).catch(() => undefined);
      if (signal.aborted) return undefined;
      const key = newTextKey();
      this.#keys.set(text, packed !== undefined && put(key, packed) ? key : null);
    }
    return this.saveNow(kept);
  }

  /** For a page that is being left. Ever more goes into the history entry, until the rest fits in the storage. */
  saveNow(kept: Kept): Safety {
    this.#forgetOtherTexts(kept);
    const unpacked = textsOf(kept).filter((text) => !this.#keys.get(text));
    const current = new Set(textsIn(kept.work));
    const choices = [
      unpacked.filter((text) => text.length > MOST_PACKED_BYTES / 4),
      unpacked.filter(isLarge),
      unpacked.filter((text) => isLarge(text) || !current.has(text)),
      unpacked,
    ];
    for (const moved of choices) {
      // Writing the history entry is slow, so a record with keys that lead nowhere first shows whether it would fit.
      if (!this.#write(this.#recordOf(kept, moved, new Map(moved.map((text) => [text, newTextKey()])))))
        continue;
      const keys = keepInHistory(moved, newTextKey);
      if (moved.length > 0) this.#write(this.#recordOf(kept, moved, keys));
      if (moved.some((text) => !keys.has(text))) return "lost";
      return moved.length > 0 ? "reload" : "tab";
    }
    // The storage is forbidden, or full of something else.
    attempt(() => sessionStorage.removeItem(RECORD_KEY));
    this.#record = undefined;
    const record = this.#recordOf(kept, [], new Map());
    return keepInHistory([record], () => RECORD_KEY).size > 0 ? "reload" : "lost";
  }

  #write(record: string): boolean {
    const fits = put(RECORD_KEY, record);
    if (fits) this.#record = record;
    return fits;
  }

  #recordOf(kept: Kept, moved: string[], keysInHistory: Map<string, string>): string {
    const isMoved = new Set(moved);
    return JSON.stringify(kept, (_, value): Reference | unknown => {
      const keptAt = this.#keys.get(value) ?? keysInHistory.get(value) ?? null;
      return keptAt !== null || isMoved.has(value) ? { keptAt } : value;
    });
  }

  #forgetOtherTexts(kept: Kept): void {
    const texts = textsOf(kept);
    const others = [...this.#keys.keys()].filter((text) => !texts.includes(text));
    for (const text of others) this.#keys.delete(text);
    // What did not fit may fit now.
    for (const [text, key] of this.#keys) if (key === null && others.length > 0) this.#keys.delete(text);
    const used = [...this.#keys.values()];
    for (const key of attempt(() => Object.keys(sessionStorage)) ?? []) {
      const isUnused = key.startsWith(TEXT_KEY_PREFIX) && !used.includes(key);
      if (isUnused || key === VERSION_1_KEY || key === VERSION_2_KEY) sessionStorage.removeItem(key);
    }
  }

  async #readRecord(): Promise<Stored> {
    const texts = new Map<string | null, string>(textsInHistory());
    const keys = attempt(() => Object.keys(sessionStorage)) ?? [];
    for (const key of keys.filter((key) => key.startsWith(TEXT_KEY_PREFIX))) {
      const text = await unpack(sessionStorage.getItem(key) ?? "", MOST_PACKED_BYTES).catch(() => undefined);
      if (typeof text !== "string") continue;
      texts.set(key, text);
      this.#keys.set(text, key);
    }
    let isIncomplete = false;
    const record = this.#record ?? texts.get(RECORD_KEY) ?? "";
    const {
      work,
      setAside,
      droppedPicks = [],
    } = JSON.parse(record, (name, value) => {
      // Among the documents, "keptAt" would be an address.
      if (name === "documents" || value?.keptAt === undefined) return value;
      isIncomplete ||= !texts.has(value.keptAt);
      return texts.get(value.keptAt) ?? "";
    });
    const entries = (setAside as Entry[]).map((entry) => ({ ...portionFrom(entry), by: entry.by }));
    const hasContent = ({ schema, answer, options, documents }: Entry) =>
      schema || answer || options || documents;
    return { work: workFrom(work), setAside: entries.filter(hasContent), droppedPicks, isIncomplete };
  }
}

function recordInSession(): string | undefined {
  return (
    attempt(() => sessionStorage.getItem(RECORD_KEY) ?? sessionStorage.getItem(VERSION_2_KEY)) ?? undefined
  );
}

/** The current work, and then those that were set aside. */
function readVersion1(): Work[] {
  const read = (): Work[] => {
    const saved: unknown[] = JSON.parse(
      history.state?.[VERSION_1_KEY] ?? sessionStorage.getItem(VERSION_1_KEY) ?? "[]",
    );
    return saved.flatMap((work) => workFrom(work) ?? []);
  };
  return attempt(read) ?? [];
}

/** All are of the same length. */
function newTextKey(): string {
  const numbers = [...crypto.getRandomValues(new Uint32Array(2))];
  return TEXT_KEY_PREFIX + numbers.map((number) => number.toString(16).padStart(8, "0")).join("");
}

function isLarge(text: string): boolean {
  return text.length > LONGEST_UNPACKED;
}

/** Those that may be kept outside the record, the most wanted first: the current work, then the latest set aside. */
function textsOf({ work, setAside }: Kept): string[] {
  return textsIn([work, setAside.toReversed()]);
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return value.length >= SHORTEST_MOVED ? [value] : [];
  return value instanceof Object ? Object.values(value).flatMap(textsIn) : [];
}

function put(key: string, value: string): boolean {
  const write = () => {
    sessionStorage.setItem(key, value);
    return true;
  };
  return attempt(write) ?? false;
}

/** The storage throws when it is full, and when the browser's settings forbid it. */
function attempt<Outcome>(act: () => Outcome): Outcome | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
