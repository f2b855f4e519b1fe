// The user's work as data, and how to read it from a link or from storage.
import { DRAFTS } from "../../worker/library/input.ts";
import { REWRITE_TARGETS } from "../../worker/library/providers.ts";
import type { Options, RewriteTarget, Side } from "../../worker/library/types.ts";

/** What is chosen in the Providers tab. */
export interface ProviderChoice {
  /** "Sent as". Without it, the schema is the answer's format. */
  use?: "tool";
  /** The provider and mode whose findings are shown. */
  target?: RewriteTarget;
}

export interface Settings
  extends ProviderChoice,
    Pick<Options, "unwrap" | "draft" | "tool" | "at" | "formats" | "documents"> {
  /** The choice under "Your validator": a library's name, "all" or "none". */
  gate?: string;
}

/** All that the user has put in. It is what a tab keeps and a link carries. */
export interface Work {
  schema: string;
  answer: string;
  options: Settings;
}

/** A part of the work, such as only the answer. Putting it in leaves the other parts as they are. */
export interface Portion extends Partial<Work> {
  /** Single supplied documents, by address. An empty text stands for none. */
  documents?: Record<string, string>;
}

export const SIDES: readonly Side[] = ["schema", "answer"];

/** All settings but the documents. */
export const OPTION_NAMES = ["unwrap", "draft", "tool", "formats", "at", "gate", "use", "target"] as const;

export function draftNamed(name: unknown): Settings["draft"] {
  return DRAFTS.find((draft) => draft === name);
}

/** Anyone can write a link, so only known fields of the right type are taken. */
export function portionFrom(value: unknown): Portion {
  const { schema, answer, options, documents } = Object(value) as Record<string, unknown>;
  return {
    schema: stringFrom(schema),
    answer: stringFrom(answer),
    options: options === undefined ? undefined : settingsFrom(options),
    documents: documentsFrom(documents),
  };
}

export function workFrom(value: unknown): Work | undefined {
  const { schema, answer, options = {} } = portionFrom(value);
  return schema === undefined || answer === undefined ? undefined : { schema, answer, options };
}

/** Whether it names both texts and the options, as an example or a link does. */
export function isWhole({ schema, answer, options }: Portion): boolean {
  return schema !== undefined && answer !== undefined && options !== undefined;
}

/** The settings that every call takes. `gateOptions` turns `gate` into options for those that check an answer. */
export function optionsOf({ gate: _gate, use: _use, target: _target, ...options }: Settings): Options {
  return options;
}

/** Whether an answer is checked alike under both. */
export function areSameSettings(one: Settings, other: Settings): boolean {
  const spelt = (settings: Settings) => JSON.stringify([optionsOf(settingsFrom(settings)), settings.gate]);
  return one === other || spelt(one) === spelt(other);
}

export function withDocuments(settings: Settings, documents: Record<string, string>): Settings {
  const supplied = Object.entries({ ...settings.documents, ...documents }).filter(([, text]) => text !== "");
  return { ...settings, documents: documentsFrom(Object.fromEntries(supplied)) };
}

export function documentAt(documents: Settings["documents"], address: string): string | undefined {
  return documents && Object.hasOwn(documents, address) ? documents[address] : undefined;
}

function settingsFrom(value: unknown): Settings {
  const { unwrap, draft, tool, formats, documents, at, gate, use, target } = Object(value) as Record<
    string,
    unknown
  >;
  return {
    unwrap: unwrap === false ? false : undefined,
    draft: draftNamed(draft),
    tool: stringFrom(tool),
    formats: formats === true || undefined,
    documents: documentsFrom(documents),
    at: stringFrom(at),
    gate: stringFrom(gate),
    use: use === "tool" ? use : undefined,
    target: REWRITE_TARGETS.find((known) => known === target),
  };
}

function documentsFrom(value: unknown): Settings["documents"] {
  const texts = Object.entries(Object(value)).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string",
  );
  return texts.length > 0 ? Object.fromEntries(texts) : undefined;
}

function stringFrom(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
