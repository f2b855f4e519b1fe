// Two runs side by side: both rates, and a pair of bars for each way of failing.
import type { CaseList, Comparison, Difference, ListedCase, Rate, Row } from "../../worker/library/types.ts";
import { numeral } from "../../worker/wording/words.ts";
import { disclosure } from "../ui/disclosure.ts";
import { button, type Child, h } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";
import {
  BARS_AT_FIRST,
  exampleOf,
  nameOf,
  notice,
  OUTCOME_TONES,
  percentage,
  rateCard,
  rowsOf,
  track,
  uncheckedWarning,
} from "./chart.ts";
import type { Run } from "./run.ts";

const TONES = { better: "good", worse: "bad", "within-chance": "neutral" } as const;

const fractionOf = ({ count, total }: Rate) => count / total;
const percentageOf = ({ count, total }: Rate) => percentage(count, total);

export function comparisonOf(
  { passed, groups, conclusion, intervals, method, pairs, objections }: Comparison,
  runs: [Run, Run],
  open: (run: Run, row: Row) => void,
): Child[] {
  const largest = Math.max(...groups.flatMap(({ before, after }) => [before, after].map(fractionOf)));
  const card = (rate: Rate, letter: string, { name }: Run, interval: string) =>
    rateCard(
      percentageOf(rate),
      `pass in ${letter}: ${name}`,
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
        h("p", {}, `${numeral(group.count)} in ${run.name}`),
        ...rowsOf(group, run.summary, (row) => open(run, row)),
      ]),
    ];
    return h("li", {}, disclosure("group", head, body));
  };

  const cases = (title: string, { count, cases }: CaseList, run: Run) => {
    const item = ({ id, row, label }: ListedCase) =>
      h(
        "li",
        {},
        row ? button(id, () => open(run, row)) : h("code", {}, id),
        label && h("span", { className: "muted" }, ` ${label}`),
      );
    const head = [
      h("span", { className: "group-name" }, title),
      h("span", { className: "group-count" }, ` ${numeral(count)}`),
    ];
    const body = () => [
      new PagedList("cases", cases, item, 24).element,
      ...(count > cases.length
        ? [h("p", { className: "muted" }, `These are the first ${numeral(cases.length)}.`)]
        : []),
    ];
    return count > 0 && disclosure("group changed", head, body);
  };

  return [
    h(
      "div",
      { className: "rates" },
      card(passed.before, "A", runs[0], intervals[0]),
      card(passed.after, "B", runs[1], intervals[1]),
    ),
    notice(TONES[passed.trend], conclusion),
    ...objections.map(({ outcome, message }) => notice(OUTCOME_TONES[outcome], message)),
    uncheckedWarning(runs[0].summary, "A"),
    uncheckedWarning(runs[1].summary, "B"),
    h("p", { className: "batch-remark muted" }, method),
    pairs && cases("Cases that broke", pairs.broke, runs[1]),
    pairs && cases("Cases that were mended", pairs.mended, runs[0]),
    pairs && cases("Cases that B lacks", pairs.missing, runs[0]),
    groups.length > 0 && h("h4", {}, "Failures, by the change in points from A to B"),
    new PagedList("groups", groups, pair, BARS_AT_FIRST).element,
  ];
}
