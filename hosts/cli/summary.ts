// A batch's summary, as a bar chart.
import type { BatchSummary } from "../../worker/ts/types.ts";
import { counted, numeral, percentage } from "../../worker/ts/words.ts";
import type { Output } from "./terminal.ts";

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
  const share = (count: number) => `${numeral(count)} (${percentage(count, total)})`;
  out.line(["bold", `${name}: `], `${counted(total, "answer")}, ${share(valid)} valid`);
  out.line(["bold", "Ajv's verdict: "], `${share(accepted)} accepted`);
}
