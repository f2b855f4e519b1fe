// Makes JSON Lines of pasted text that holds several answers.

import { partsOf } from "../../worker/ts/parts.ts";
import type { Report } from "../../worker/ts/types.ts";
import { noteOf } from "../result/summary.ts";
import type { Source } from "./source.ts";

const STRING_OR_BRACKET = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[[\]{}]/g;

/** The calls or choices of a single response are parts too, but would make a batch of one. */
export function mayBeBatch(text: string, report: Report): boolean {
  if (noteOf(report, "several-values")) return true;
  return report.parts !== undefined && (isOnePerLine(text) || valuesOf(text, report).length > 1);
}

export function sourceOfPasted(text: string, report: Report): Source {
  const source = (noun: Source["noun"], lines: string) => ({
    file: new File([lines], "Pasted text"),
    noun,
    isPasted: true,
  });
  if (isOnePerLine(text)) return source("Line", text);
  // To JSON, "\r" is what "\n" is: blank between tokens, and a fault inside a string.
  const lines = valuesOf(text, report).map((value) => value.replaceAll("\n", "\r"));
  return source("Value", lines.join("\n"));
}

/** By the majority, since a run has its broken lines. */
function isOnePerLine(text: string): boolean {
  const lines = text.split("\n").filter((line) => line.trim());
  const whole = lines.filter((line) => /^[[{]/.test(line) && /[\]}]$/.test(line.trimEnd()));
  return lines.length > 1 && 2 * whole.length > lines.length;
}

function valuesOf(text: string, report: Report): string[] {
  const parts = partsOf(report);
  const spans = parts.flatMap((part) => (part.decoded ? [] : (noteOf(part, "several-values")?.span ?? [])));
  if (spans.length === parts.length) return spans.map(({ start, end }) => text.slice(start, end));
  // The report points inside API responses, and past its limit on parts it points nowhere.
  const values = outermostValues(text);
  const isOneStream = report.parts !== undefined && values.length > parts.length;
  return isOneStream || values.length === 0 ? [text] : values;
}

/** An opening bracket at the margin starts a new value, so that one that was cut off does not swallow the rest. */
function outermostValues(text: string): string[] {
  const values: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACKET)) {
    if (token === "{" || token === "[") {
      if (depth > 0 && token === text[start] && text[index - 1] === "\n") {
        values.push(text.slice(start, index).trimEnd());
        depth = 0;
      }
      if (depth++ === 0) start = index;
    } else if ((token === "}" || token === "]") && depth > 0 && --depth === 0) {
      values.push(text.slice(start, index + 1));
    }
  }
  return depth > 0 ? [...values, text.slice(start)] : values;
}
