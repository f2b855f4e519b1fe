// Texts that are too large for session storage go into the tab's history entry. That holds more, and outlasts a reload.

const STATE_KEY = "misfit.2";
/** About the most that Firefox stores in a history entry. */
const MOST_CHARACTERS = 16_000_000;

/** By key. */
export function textsInHistory(): Map<string, string> {
  return new Map(Object.entries(history.state?.[STATE_KEY] ?? {}));
}

/** Keeps as many of these texts as fit, the first ones first, in place of all that was there. Gives each one's key. */
export function keepInHistory(texts: string[], newKey: () => string): Map<string, string> {
  const oldKeys = new Map([...textsInHistory()].map(([key, text]) => [text, key]));
  const keys = new Map<string, string>();
  let room = MOST_CHARACTERS;
  for (const text of new Set(texts)) {
    if (text.length > room) continue;
    room -= text.length;
    keys.set(text, oldKeys.get(text) ?? newKey());
  }
  if (keys.size === 0) {
    if (history.state) history.replaceState(null, "");
    return keys;
  }
  // Writing copies every text, which would be felt after each edit.
  if (keys.size === oldKeys.size && [...keys.keys()].every((text) => oldKeys.has(text))) return keys;
  try {
    history.replaceState(
      { [STATE_KEY]: Object.fromEntries([...keys].map(([text, key]) => [key, text])) },
      "",
    );
    return keys;
  } catch {
    return new Map();
  }
}
