// Keeps the work through a reload, in session storage, which ends with the tab.
//
// One record holds all of it and is always written whole, so no older copy is left to come back.
// The storage holds about 5 MB, so a large text is packed under a key of its own, which the record names.
// One that still does not fit goes into the history entry, also by key, so an older text there is never taken for it.
import { keepInHistory, textsInHistory } from "./history-texts.ts";
import { pack, unpack } from "./packing.ts";
import type { Entry } from "./set-aside.ts";
import { portionFrom, type Work, workFrom } from "./work.ts";

const RECORD_KEY = "misfit.2";
const TEXT_KEY_PREFIX = "misfit.2.text.";
/** Version 0.1 kept a list of whole works here, or under this key of the tab's history entry. */
const OLD_KEY = "misfit";

const LONGEST_UNPACKED = 100_000;
/** More would make a reload take many seconds. */
const MOST_PACKED_BYTES = 32 * 1024 * 1024;

export interface Stored {
  work: Work | undefined;
  setAside: readonly Entry[];
  droppedPicks?: readonly string[];
  /** A text did not fit, and is left out. */
  isIncomplete?: boolean;
}

/** Stands in the record for a large text. Without a key, that text could not be kept. */
interface Reference {
  keptAt: string | null;
}

export class TabStore {
  /** Each large text's key, or `null` if it did not fit. */
  readonly #keys = new Map<string, string | null>();
  /** The record as this page last saw it. */
  #record: string | null = null;

  /** Whether another page of this tab has stored work since this one did. */
  get isOvertaken(): boolean {
    return attempt(() => sessionStorage.getItem(RECORD_KEY)) !== this.#record;
  }

  async read(): Promise<Stored> {
    this.#keys.clear();
    this.#record = attempt(() => sessionStorage.getItem(RECORD_KEY)) ?? null;
    const old = readOldFormat();
    const stored = await this.#readRecord().catch(() => undefined);
    if (!stored?.work) return { work: old[0], setAside: old.slice(1) };
    return { ...stored, setAside: [...old, ...stored.setAside] };
  }

  /** Packs the large texts, which takes a while, and then writes. */
  async save(stored: Stored, signal: AbortSignal): Promise<void> {
    this.#forgetOtherTexts(stored);
    for (const text of largeTextsOf(stored)) {
      if (this.#keys.has(text)) continue;
      const packed = await pack(text, MOST_PACKED_BYTES, signal).catch(() => undefined);
      if (signal.aborted) return;
      const key = newTextKey();
      this.#keys.set(text, packed !== undefined && put(key, packed) ? key : null);
    }
    this.saveNow(stored);
  }

  /** For a page that is being left. Gives `true` if all of the work is in session storage. */
  saveNow(stored: Stored): boolean {
    this.#forgetOtherTexts(stored);
    const unpacked = largeTextsOf(stored).filter((text) => !this.#keys.get(text));
    const mayFit = unpacked.every((text) => text.length <= MOST_PACKED_BYTES / 4);
    if (mayFit && this.#write(stored, (text) => text)) {
      keepInHistory([], newTextKey);
      return true;
    }
    const keysInHistory = keepInHistory(unpacked, newTextKey);
    const refer = (text: string): Reference => ({ keptAt: keysInHistory.get(text) ?? null });
    if (!this.#write(stored, refer) && !this.#write({ ...stored, setAside: [] }, refer)) {
      attempt(() => sessionStorage.removeItem(RECORD_KEY));
      this.#record = null;
    }
    return false;
  }

  #write(stored: Stored, ifUnpacked: (text: string) => string | Reference): boolean {
    const record = JSON.stringify(stored, (_, value) => {
      if (!isLarge(value)) return value;
      const keptAt = this.#keys.get(value);
      return keptAt ? { keptAt } : ifUnpacked(value);
    });
    if (!put(RECORD_KEY, record)) return false;
    this.#record = record;
    return true;
  }

  #forgetOtherTexts(stored: Stored): void {
    const texts = largeTextsOf(stored);
    const others = [...this.#keys.keys()].filter((text) => !texts.includes(text));
    for (const text of others) this.#keys.delete(text);
    // What did not fit may fit now.
    for (const [text, key] of this.#keys) if (key === null && others.length > 0) this.#keys.delete(text);
    const kept = [...this.#keys.values()];
    for (const key of attempt(() => Object.keys(sessionStorage)) ?? []) {
      const isUnused = key.startsWith(TEXT_KEY_PREFIX) && !kept.includes(key);
      if (isUnused || key === OLD_KEY) sessionStorage.removeItem(key);
    }
  }

  async #readRecord(): Promise<Stored> {
    const texts = new Map<string | null, string>(textsInHistory());
    for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(TEXT_KEY_PREFIX))) {
      const text = await unpack(sessionStorage.getItem(key) ?? "", MOST_PACKED_BYTES).catch(() => undefined);
      if (typeof text !== "string") continue;
      texts.set(key, text);
      this.#keys.set(text, key);
    }
    let isIncomplete = false;
    const { work, setAside, droppedPicks } = JSON.parse(this.#record ?? "", (_, value) => {
      if (value?.keptAt === undefined) return value;
      isIncomplete ||= !texts.has(value.keptAt);
      return texts.get(value.keptAt) ?? "";
    });
    const entries = (setAside as Entry[]).map((entry) => ({ ...portionFrom(entry), by: entry.by }));
    const hasContent = ({ schema, answer, options, documents }: Entry) =>
      schema || answer || options || documents;
    return { work: workFrom(work), setAside: entries.filter(hasContent), droppedPicks, isIncomplete };
  }
}

/** The current work, and then those that were set aside. */
function readOldFormat(): Work[] {
  const read = (): Work[] => {
    const saved: unknown[] = JSON.parse(history.state?.[OLD_KEY] ?? sessionStorage.getItem(OLD_KEY) ?? "[]");
    return saved.flatMap((work) => workFrom(work) ?? []);
  };
  return attempt(read) ?? [];
}

function newTextKey(): string {
  return TEXT_KEY_PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
}

function isLarge(value: unknown): value is string {
  return typeof value === "string" && value.length > LONGEST_UNPACKED;
}

/** The most wanted first: the current work, and then the latest that was set aside. */
function largeTextsOf({ work, setAside }: Stored): string[] {
  const within = (value: unknown): string[] => {
    if (isLarge(value)) return [value];
    return value instanceof Object ? Object.values(value).flatMap(within) : [];
  };
  return within([work, setAside.toReversed()]);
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
