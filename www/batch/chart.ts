// A batch's pass rates, and its failures as bars that open to their rows.

import { request } from "../../worker/library/calls.ts";
import type { BatchGroup, BatchSummary, GateName, Layout, Row } from "../../worker/library/types.ts";
import { GATE_LABELS } from "../../worker/wording/gates.ts";
import { capitalised, counted, numeral } from "../../worker/wording/words.ts";
import { ask } from "../core.ts";
import { disclosure } from "../ui/disclosure.ts";
import { button, type Child, h, symbol, type Tone } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";

export const BARS_AT_FIRST = 25;
export const OUTCOME_TONES = { passed: "good", unchecked: "warning", failed: "bad" } as const;

export function chartOf(summary: BatchSummary, open: (row: Row) => void): Child[] {
  const { total, passed, valid, accepted, repairRemark, groups, gates = {} } = summary;
  const largest = groups[0]?.count ?? 1;
  const rate = (count: number, label: string) =>
    rateCard(percentage(count, total), label, `${numeral(count)} of ${numeral(total)}`);
  const gateRates = Object.entries(gates).map(([gate, counts]) => {
    const name = GATE_LABELS[gate as GateName];
    if (counts.unknown === 0) return rate(counts.accepted, `would pass ${name}`);
    return rateCard("–", `No estimate for ${name}`, `on ${counted(counts.unknown, "answer")}`);
  });
  const bar = (group: BatchGroup) => {
    const head = [
      nameOf(group),
      h("span", { className: "group-count" }, ` ${numeral(group.count)} `),
      track(group.count / largest, group.outcome === "failed" ? "" : "not-failed"),
    ];
    return h(
      "li",
      {},
      disclosure("group", head, () => [exampleOf(group), ...rowsOf(group, summary, open)]),
    );
  };
  return [
    h(
      "div",
      { className: "rates" },
      rate(passed, "pass"),
      rate(valid, "match the schema"),
      rate(accepted, "accepted by Ajv"),
      ...gateRates,
    ),
    uncheckedWarning(summary),
    repairRemark && h("p", { className: "batch-remark muted" }, repairRemark),
    groups.length > 0 && h("h4", {}, "What was found, by the number of answers"),
    new PagedList("groups", groups, bar, BARS_AT_FIRST).element,
  ];
}

/** A rate counts these answers as not passing, which would otherwise read as a failure. */
export function uncheckedWarning({ unchecked }: BatchSummary, run?: "A" | "B"): Child {
  const answers = counted(unchecked, "answer") + (run ? ` in ${run}` : "");
  return (
    unchecked > 0 && notice("warning", `${answers} could not be fully checked, and did not count as passing.`)
  );
}

export function notice(tone: Tone, sentence: string): HTMLElement {
  return h("p", { className: `batch-notice ${tone}` }, symbol(tone), sentence);
}

export function rowName(row: Row, layout: Layout): string {
  return ask(request<string>({ rowName: [row, layout] }));
}

export function percentage(part: number, whole: number): string {
  return ask(request<string>({ percentage: [part, whole] }));
}

export function rateCard(figure: string, label: string, ...details: string[]): HTMLElement {
  const muted = details.map((detail) => h("span", { className: "muted" }, ` ${detail}`));
  return h("p", {}, h("strong", {}, figure), ` ${label}`, ...muted);
}

export function track(share: number, className = ""): HTMLElement {
  const length = h("span", { className: `bar ${className}`, hidden: share === 0 });
  length.style.width = `${100 * share}%`;
  return h("span", { className: "track" }, length);
}

export function nameOf({ label, path, keyword, property }: BatchGroup): HTMLElement {
  if (path === undefined) return h("span", { className: "group-name" }, label);
  return h(
    "span",
    { className: "group-name" },
    h("code", { className: "path" }, path),
    " ",
    h("span", { className: "tag" }, keyword),
    property !== undefined && h("code", {}, ` ${JSON.stringify(property)}`),
  );
}

export function exampleOf({ example }: BatchGroup): HTMLElement {
  return h("p", { className: "muted" }, `For example: ${example}`);
}

export function rowsOf(
  { rows, count, truncated }: BatchGroup,
  { layout }: BatchSummary,
  open: (row: Row) => void,
): Node[] {
  const item = (row: Row) =>
    h(
      "li",
      {},
      button(capitalised(rowName(row, layout)), () => open(row)),
    );
  const cut = `These are the first ${numeral(rows.length)} of ${numeral(count)}. Export failures has them all.`;
  return [
    new PagedList("lines", rows, item, 24).element,
    ...(truncated ? [h("p", { className: "muted" }, cut)] : []),
  ];
}
