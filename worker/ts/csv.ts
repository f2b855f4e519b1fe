import type { BatchSummary } from "./types.ts";

/** Also after a semicolon or a tab, where some spreadsheets split cells whatever the quotes say. */
const FORMULA_START = /(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g;
/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

export function csvOf({ groups }: BatchSummary): string {
  const rows = [
    ["count", "kind", "label", "path", "keyword", "example", "lines"],
    ...groups.map(({ kind, label, path = "", keyword = "", count, example, lines }) =>
      [count, kind, label, path, keyword, example, lines.join(" ")].map(String),
    ),
  ];
  return BYTE_ORDER_MARK + rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

function cell(text: string): string {
  return `"${text.replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`;
}
