// Two runs side by side: both rates, and a pair of bars for each way of failing.
import type { Comparison, Difference, Rate, Row } from "../../worker/library/types.ts";
import { numeral, percentage } from "../../worker/wording/words.ts";
import { disclosure } from "../ui/disclosure.ts";
import { type Child, h, symbol } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";
import { BARS_AT_FIRST, exampleOf, nameOf, rateCard, rowsOf, track } from "./chart.ts";
import type { Run } from "./run.ts";

const TONES = { better: "good", worse: "bad", "within-chance": "neutral" } as const;

const fractionOf = ({ count, total }: Rate) => count / total;
const percentageOf = ({ count, total }: Rate) => percentage(count, total);

export function comparisonOf(
  { passed, groups, conclusion, intervals }: Comparison,
  runs: [Run, Run],
  open: (run: Run, row: Row) => void,
): Child[] {
  const largest = Math.max(...groups.flatMap(({ before, after }) => [before, after].map(fractionOf)));
  const card = (rate: Rate, letter: string, { file }: Run, interval: string) =>
    rateCard(
      percentageOf(rate),
      `pass in ${letter}: ${file.name}`,
      `${numeral(rate.count)} of ${numeral(rate.total)}`,
      interval,
    );
  const halfPair = (rate: Rate, letter: string) =>
    h(
      "span",
      { className: "half-pair" },
      `${letter} `,
      track(fractionOf(rate) / largest, `run-${letter}`),
      ` ${percentageOf(rate)} `,
    );

  const pair = ({ label, before, after, points, trend }: Difference) => {
    const found = runs.flatMap((run) => {
      const group = run.summary.groups.find((group) => group.label === label);
      return group ? [{ run, group }] : [];
    });
    const [first] = found;
    const head = [
      first ? nameOf(first.group) : label,
      h("span", { className: `group-change ${TONES[trend]}` }, ` ${points}, ${trend.replace("-", " ")} `),
      halfPair(before, "A"),
      halfPair(after, "B"),
    ];
    const body = () => [
      ...(first ? [exampleOf(first.group)] : []),
      ...found.flatMap(({ run, group }) => [
        h("p", {}, `${numeral(group.count)} in ${run.file.name}`),
        ...rowsOf(group, run.summary, (row) => open(run, row)),
      ]),
    ];
    return h("li", {}, disclosure("group", head, body));
  };

  return [
    h(
      "div",
      { className: "rates" },
      card(passed.before, "A", runs[0], intervals[0]),
      card(passed.after, "B", runs[1], intervals[1]),
    ),
    h("p", { className: `batch-notice ${TONES[passed.trend]}` }, symbol(TONES[passed.trend]), conclusion),
    groups.length > 0 && h("h4", {}, "Failures, by the change in points from A to B"),
    new PagedList("groups", groups, pair, BARS_AT_FIRST).element,
  ];
}
