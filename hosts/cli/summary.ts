// A batch's summary, for people and for spreadsheets.
import type { BatchSummary } from "../../worker/ts/types.ts";
import type { Output } from "./terminal.ts";
import { counted, numeral } from "./words.ts";

const BAR_COLUMNS = 20;
const GROUPS_SHOWN = 20;
const LINES_SHOWN = 5;

export function printSummary(
  out: Output,
  { total, valid, accepted, groups }: BatchSummary,
  name: string,
): void {
  const largest = groups[0]?.count ?? 0;
  const digits = numeral(largest).length;
  const indent = " ".repeat(digits + 2);
  for (const { label, count, example, lines } of groups.slice(0, GROUPS_SHOWN)) {
    const bar = "█".repeat(Math.ceil((count / largest) * BAR_COLUMNS));
    const first = lines.slice(0, LINES_SHOWN).join(", ") + (count > LINES_SHOWN ? ", …" : "");
    out.line(numeral(count).padStart(digits), "  ", ["red", bar], " ", ["bold", label]);
    out.line(indent, example);
    out.line(indent, ["dim", `${count === 1 ? "line" : "lines"} ${first}`]);
    out.line();
  }
  if (groups.length > GROUPS_SHOWN) {
    out.line(`And ${counted(groups.length - GROUPS_SHOWN, "smaller group")}, which --json and --csv list.`);
    out.line();
  }
  // Rounded down, so that 100% means all.
  const share = (count: number) => `${numeral(count)} (${Math.floor((count * 1000) / total) / 10}%)`;
  out.line(["bold", `${name}: `], `${counted(total, "answer")}, ${share(valid)} valid`);
  out.line(["bold", "Ajv's verdict: "], `${share(accepted)} accepted`);
}

export function summaryAsCsv({ groups }: BatchSummary): string {
  const columns = ["count", "kind", "label", "path", "keyword", "example"] as const;
  const rows = groups.map((group) => [
    ...columns.map((column) => group[column] ?? ""),
    group.lines.join(" "),
  ]);
  return [[...columns, "lines"], ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

/** The apostrophe keeps a spreadsheet from taking text for a formula. */
function cell(value: string | number): string {
  if (typeof value === "number") return String(value);
  return `"${value.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
}
