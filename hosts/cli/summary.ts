// A batch's summary and a comparison of two, as bar charts.
import type { BatchSummary, Comparison, GateName } from "../../worker/library/types.ts";
import {
  conclusionOf,
  fractionOf,
  intervalOf,
  largestFraction,
  percentageOf,
  pointsOf,
  repairRemark,
  rowName,
  TRENDS,
} from "../../worker/wording/batch.ts";
import { GATE_LABELS } from "../../worker/wording/gates.ts";
import { counted, numeral, percentage } from "../../worker/wording/words.ts";
import type { Output } from "./terminal.ts";

const BAR_COLUMNS = 20;
const GROUPS_SHOWN = 20;
const ROWS_SHOWN = 3;
const STYLES = { better: "green", worse: "red", "within-chance": "dim" } as const;

const bar = (share: number) => "█".repeat(Math.ceil(share * BAR_COLUMNS));

export function printSummary(out: Output, summary: BatchSummary, name: string): void {
  const { total, valid, accepted, groups, layout, gates = {}, complete } = summary;
  const largest = groups[0]?.count ?? 0;
  const digits = numeral(largest).length;
  const indent = " ".repeat(digits + 2);
  for (const { label, count, example, rows } of groups.slice(0, GROUPS_SHOWN)) {
    const first = rows.slice(0, ROWS_SHOWN).map((row) => rowName(row, layout));
    out.line(numeral(count).padStart(digits), "  ", ["red", bar(count / largest)], " ", ["bold", label]);
    out.line(indent, example);
    out.line(indent, ["dim", first.join(", ") + (count > ROWS_SHOWN ? ", …" : "")]);
    out.line();
  }
  printRemainder(out, groups.length);
  const share = (count: number) => `${numeral(count)} (${percentage(count, total)})`;
  out.line(
    ["bold", `${name}: `],
    `${counted(total, "answer")}${complete ? "" : " before the stop"}, ${share(valid)} valid`,
  );
  out.line(["bold", "Ajv's verdict: "], `${share(accepted)} accepted`);
  for (const [gate, { accepted, unknown }] of Object.entries(gates)) {
    const figure = unknown > 0 ? `none for ${counted(unknown, "answer")}` : `${share(accepted)} accepted`;
    out.line(["bold", `${GATE_LABELS[gate as GateName]} (estimate): `], figure);
  }
  const remark = repairRemark(summary);
  if (remark) out.line(remark);
}

export function printComparison(out: Output, { passed, groups }: Comparison, names: string[]): void {
  const largest = largestFraction(groups);
  for (const { label, before, after, difference, trend } of groups.slice(0, GROUPS_SHOWN)) {
    out.line(["bold", label], "  ", [STYLES[trend], `${pointsOf(difference)} points, ${TRENDS[trend]}`]);
    for (const [letter, rate] of [
      ["A", before],
      ["B", after],
    ] as const) {
      out.line(`  ${letter} ${percentageOf(rate).padStart(6)} `, ["red", bar(fractionOf(rate) / largest)]);
    }
    out.line();
  }
  printRemainder(out, groups.length);
  for (const [index, rate] of [passed.before, passed.after].entries()) {
    const figures = `${percentageOf(rate)} pass (${numeral(rate.count)} of ${numeral(rate.total)}; ${intervalOf(rate)})`;
    out.line(["bold", `${"AB"[index]}, ${names[index]}: `], figures);
  }
  out.line(["bold", conclusionOf(passed, "B")]);
}

function printRemainder(out: Output, groups: number): void {
  if (groups <= GROUPS_SHOWN) return;
  out.line(`And ${counted(groups - GROUPS_SHOWN, "more group")}, which --json and --csv list.`);
  out.line();
}
