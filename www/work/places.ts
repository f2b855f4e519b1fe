// The work as a set of places that each hold one value. Undo and setting aside treat them all alike.
import { documentAt, OPTION_NAMES, type Portion, type Settings, SIDES, withDocuments } from "./work.ts";

type OptionName = (typeof OPTION_NAMES)[number];

/** A box, an option or a supplied document, as in "answer", "option draft" or "document id.json". */
export type Place = "schema" | "answer" | `option ${OptionName}` | `document ${string}`;

/** An option that is not set, and a document that is not supplied, are `undefined`. */
export type Values = Map<Place, unknown>;

const OPTION = "option ";
const DOCUMENT = "document ";

export function isBox(place: Place): place is "schema" | "answer" {
  return place === "schema" || place === "answer";
}

/** What the portion would put where. Its `options` are complete, so they also unset those of `current` that they lack. */
export function valuesOf(portion: Portion, current: Settings): Values {
  const { options, documents = {} } = portion;
  const values: Values = new Map();
  for (const side of SIDES) if (portion[side] !== undefined) values.set(side, portion[side]);
  if (options) {
    for (const name of OPTION_NAMES) values.set(`${OPTION}${name}`, options[name]);
    for (const address of Object.keys({ ...current.documents, ...options.documents })) {
      values.set(`${DOCUMENT}${address}`, documentAt(options.documents, address));
    }
  }
  for (const [address, text] of Object.entries(documents))
    values.set(`${DOCUMENT}${address}`, text || undefined);
  return values;
}

export function settingAt(settings: Settings, place: Place): unknown {
  return place.startsWith(DOCUMENT)
    ? documentAt(settings.documents, place.slice(DOCUMENT.length))
    : settings[place.slice(OPTION.length) as OptionName];
}

export function withSetting(settings: Settings, place: Place, value: unknown): Settings {
  return place.startsWith(DOCUMENT)
    ? withDocuments(settings, { [place.slice(DOCUMENT.length)]: String(value ?? "") })
    : { ...settings, [place.slice(OPTION.length)]: value };
}

/** The part of the settings that covers these places: all of them for any option, or else single documents. */
export function settingsPortion(settings: Settings, places: Place[]): Portion {
  if (places.some((place) => place.startsWith(OPTION))) return { options: settings };
  const documents = places
    .filter((place) => place.startsWith(DOCUMENT))
    .map((place) => [place.slice(DOCUMENT.length), settingAt(settings, place) ?? ""]);
  return documents.length > 0 ? { documents: Object.fromEntries(documents) } : {};
}
