// A batch's pass rates, and its failures as bars that open to their rows.
import type { BatchGroup, BatchSummary } from "../../worker/ts/types.ts";
import { counted, numeral, percentage } from "../../worker/ts/words.ts";
import { disclosure } from "../ui/disclosure.ts";
import { button, type Child, h } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";

interface Rows {
  noun: string;
  open(line: number): void;
}

export function chartOf({ total, valid, accepted, groups }: BatchSummary, rows: Rows): Child[] {
  const largest = groups[0]?.count ?? 1;
  const rate = (count: number, label: string) =>
    h(
      "p",
      {},
      h("strong", {}, percentage(count, total)),
      ` ${label} `,
      h("span", { className: "muted" }, `${numeral(count)} of ${numeral(total)}`),
    );
  const bar = (group: BatchGroup) => {
    const length = h("span", { className: "bar" });
    length.style.width = `${(100 * group.count) / largest}%`;
    const name = group.path
      ? [h("code", { className: "path" }, group.path), " ", h("span", { className: "tag" }, group.keyword)]
      : [group.label];
    const summary = [
      h("span", { className: "group-name" }, ...name),
      h("span", { className: "group-count" }, ` ${numeral(group.count)} `),
      h("span", { className: "track" }, length),
    ];
    return h(
      "li",
      {},
      disclosure("group", summary, () => rowsOf(group, rows)),
    );
  };
  return [
    h("div", { className: "rates" }, rate(valid, "match the schema"), rate(accepted, "pass the gate")),
    groups.length > 0 && h("h4", {}, "Failures, by the number of answers that have them"),
    new PagedList("groups", groups, bar, 25).element,
  ];
}

function rowsOf({ example, lines, count }: BatchGroup, { noun, open }: Rows): Node[] {
  const row = (line: number) =>
    h(
      "li",
      {},
      button(`${noun} ${numeral(line)}`, () => open(line)),
    );
  const shown = count > lines.length ? ` The first ${counted(lines.length, "row")} can be opened.` : "";
  return [
    h("p", { className: "muted" }, `For example: ${example}${shown}`),
    new PagedList("lines", lines, row, 24).element,
  ];
}
