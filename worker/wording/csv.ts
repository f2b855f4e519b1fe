// A batch's results as CSV, for the page and the command.
import type { BatchSummary, Comparison, Failure } from "../library/types.ts";

/** Where a spreadsheet would see a formula. Some split cells at a semicolon or a tab, whatever the quotes say. */
const FORMULA_START = /(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g;
/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";
const STOPPED = "The run was stopped. Only the records before that are counted.";

type Cell = string | number | boolean | undefined;

export function csvOf({ groups, complete }: BatchSummary): string {
  const header = ["count", "kind", "label", "path", "keyword", "example", "lines", "ids", "truncated"];
  const rows: Cell[][] = groups.map(
    ({ count, kind, label, path, keyword, example, lines, rows, truncated }) => {
      const ids = rows.flatMap(({ id }) => id ?? []);
      return [count, kind, label, path, keyword, example, lines.join(" "), ids.join(" "), truncated];
    },
  );
  if (!complete) rows.push([undefined, "incomplete", STOPPED]);
  return table(header, rows);
}

export function csvOfComparison({ passed, groups }: Comparison, isComplete: boolean): string {
  const header = [
    "label",
    "before",
    "before_total",
    "after",
    "after_total",
    "difference",
    "low",
    "high",
    "trend",
  ];
  const rows: Cell[][] = [passed, ...groups].map(({ label, before, after, difference, interval, trend }) => {
    const shares = [difference, ...interval].map((share) => Number(share.toFixed(5)));
    return [label, before.count, before.total, after.count, after.total, ...shares, trend];
  });
  if (!isComplete) rows.push([STOPPED]);
  return table(header, rows);
}

/** The failures' header, rows and last row are apart, so that rows can be written as they are found. */
export const FAILURES_HEADER = table(["file", "line", "record", "id", "cause", "path", "message"], []);

export function csvOfFailures(file: string, failures: Failure[]): string {
  return failures
    .map(({ line, number, id, cause, path, message }) => row([file, line, number, id, cause, path, message]))
    .join("");
}

export function csvOfStop(file: string): string {
  return row([file, undefined, undefined, undefined, "incomplete", undefined, STOPPED]);
}

/** A short row is filled up with empty cells. */
function table(header: string[], rows: Cell[][]): string {
  const fullRows = rows.map((cells) => header.map((_, column) => cells[column]));
  return BYTE_ORDER_MARK + [header, ...fullRows].map(row).join("");
}

function row(cells: Cell[]): string {
  return `${cells.map(cell).join(",")}\r\n`;
}

function cell(value: Cell = ""): string {
  const text = typeof value === "string" ? value.replace(FORMULA_START, "$1'") : String(value);
  return `"${text.replaceAll('"', '""')}"`;
}
