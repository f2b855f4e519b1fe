// Wording that the page and the command share.

// Made on first use, since each takes milliseconds and most runs need neither.
let numberFormat: Intl.NumberFormat | undefined;
let listFormat: Intl.ListFormat | undefined;

export function numeral(count: number): string {
  numberFormat ??= new Intl.NumberFormat("en");
  return numberFormat.format(count);
}

export function counted(count: number, noun: string): string {
  return `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** As in "a, b and c". */
export function listed(words: string[]): string {
  listFormat ??= new Intl.ListFormat("en-GB");
  return listFormat.format(words);
}

export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most).toWellFormed()}\n… and ${counted(text.length - most, "more character")}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
