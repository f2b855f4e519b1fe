// One line of the user's text with a span underlined, cut to the terminal's width.
import stringWidth from "string-width";
import type { Span } from "../../worker/library/types.ts";
import { type Output, type Style, visible } from "./terminal.ts";

const NARROWEST = 20;
/** Enough UTF-16 units to fill a column, even with accents and emoji. */
const UNITS_PER_COLUMN = 4;
const graphemes = new Intl.Segmenter();

export function printFrame(out: Output, text: string, span: Span, style: Style): void {
  const gutter = String(span.line).padStart(5);
  const room = Math.max(NARROWEST, out.width - gutter.length - 4);
  const reach = room * UNITS_PER_COLUMN;
  const from = span.start - Math.min(span.column - 1, reach);
  const rest = text.slice(span.start, span.start + reach).replace(/\r?\n.*/s, "");
  const [head, tail] = [shown(text.slice(from, span.start)), shown(rest)];
  if (!(head + tail).trim()) return;

  // The span gets two thirds of the room, and what comes before it whatever is left.
  const before = fit(head, Math.max(Math.floor(room / 3), room - stringWidth(tail)), "end");
  const after = fit(tail, room - stringWidth(before), "start");
  const marked = Math.min(stringWidth(shown(rest.slice(0, span.end - span.start))), stringWidth(after));
  const carets = "^".repeat(Math.max(1, marked));
  out.line(["dim", `${gutter} | `], before, after);
  out.line(["dim", `${" ".repeat(gutter.length)} | `], " ".repeat(stringWidth(before)), [style, carets]);
}

const shown = (text: string) => visible(text.replaceAll("\t", "  "));

/** As much of the text's start or end as fits, with an ellipsis where it was cut. */
function fit(text: string, columns: number, keep: "start" | "end"): string {
  if (stringWidth(text) <= columns) return text;
  const cells = Array.from(graphemes.segment(text), ({ segment }) => segment);
  if (keep === "end") cells.reverse();
  let used = 1;
  const overflow = cells.findIndex((cell) => {
    used += stringWidth(cell);
    return used > columns;
  });
  const kept = [...cells.slice(0, overflow), "…"];
  return (keep === "end" ? kept.reverse() : kept).join("");
}
