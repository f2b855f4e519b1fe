import type { TextRange } from "./marks.ts";

const isBlank = (character: string | undefined) =>
  character === " " || character === "\n" || character === "\r" || character === "\t";

/** Maps offsets in a text to the same text indented differently, so that underlines survive formatting. */
export function carry(places: TextRange[], from: string, to: string): TextRange[] {
  // A span's end follows its last character, so that the span does not grow over new white space.
  const offsets = places.flatMap(({ start, end }) => [start, Math.max(start, end - 1)]);
  const carried = new Map<number, number>();
  let old = 0;
  let fresh = 0;
  for (const offset of offsets.toSorted((one, other) => one - other)) {
    while (old < offset) {
      if (from[old] === to[fresh]) {
        old++;
        fresh++;
      } else if (isBlank(to[fresh])) fresh++;
      else old++;
    }
    while (!isBlank(from[old]) && isBlank(to[fresh])) fresh++;
    carried.set(offset, fresh);
  }
  return places.map((place) => {
    const start = carried.get(place.start) ?? 0;
    const end = place.start < place.end ? (carried.get(place.end - 1) ?? 0) + 1 : start;
    return { start, end: Math.min(end, to.length) };
  });
}
