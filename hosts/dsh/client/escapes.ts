/** A run of \u escapes is one match, so that a surrogate pair stays whole. */
const ESCAPE = /(?:\\u[0-9a-f]{4})+|\\r\\n|\\./gi;
/** As characters these would hide or reorder what the call says. */
const INVISIBLE = /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}\p{Cs}]/u;

/** JSON text with its escapes as characters. Other text is left alone: `C:\new` has no line break in it. */
export function renderEscapes(text: string): string {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return text.replace(ESCAPE, (escaped) => {
    const characters = JSON.parse(`"${escaped}"`);
    return INVISIBLE.test(characters) ? escaped : characters;
  });
}
