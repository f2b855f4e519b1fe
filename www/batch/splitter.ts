// The choice of a field that splits one log into runs, and of the two runs that are compared.
import type { BatchSummary, NamedRun } from "../../worker/library/types.ts";
import { fill, h } from "../ui/dom.ts";
import { percentage } from "./chart.ts";

export class Splitter {
  readonly element: HTMLElement;
  readonly #menu = h("select", { id: "batch-by" });
  readonly #sides = [h("select", { id: "batch-run-a" }), h("select", { id: "batch-run-b" })] as const;
  readonly #sideLabels = this.#sides.map((menu, side) => h("label", {}, side ? "B " : "A ", menu));
  #runs: NamedRun[] = [];

  constructor(onSplit: () => void, onChooseRun: () => void) {
    this.#menu.onchange = onSplit;
    for (const menu of this.#sides) menu.onchange = onChooseRun;
    const split = h("label", {}, "Split into runs by ", this.#menu);
    this.element = h(
      "div",
      { className: "batch-fields batch-split", hidden: true },
      split,
      ...this.#sideLabels,
    );
  }

  get by(): string | undefined {
    return this.#menu.value || undefined;
  }

  /** Nothing unless the log has been split into at least two. */
  get chosenRuns(): NamedRun[] {
    return this.#runs.length < 2 ? [] : this.#sides.flatMap((menu) => this.#runs[menu.selectedIndex] ?? []);
  }

  /** The summary with only the chosen runs, and the records that are in none. */
  narrowed(summary: BatchSummary): BatchSummary {
    const { chosenRuns } = this;
    const strays = summary.runs?.filter(({ name }) => name === undefined) ?? [];
    return chosenRuns.length > 0 ? { ...summary, runs: [...chosenRuns, ...strays] } : summary;
  }

  clear(): void {
    this.#runs = [];
    fill(this.#menu);
    this.element.hidden = true;
  }

  show({ splits, runs = [], at, whyNoRate }: BatchSummary): void {
    const { by } = this;
    const paths = [...new Set([...splits, ...(by ? [by] : [])])];
    fill(this.#menu, new Option("nothing", ""), ...paths.map((path) => new Option(path)));
    this.#menu.value = by ?? "";
    this.element.hidden = paths.length === 0 || at !== undefined;
    this.#runs = whyNoRate ? [] : runs.filter(({ name }) => name !== undefined);
    for (const [side, menu] of this.#sides.entries()) {
      const kept = this.#runs.findIndex(({ name }) => name === menu.value);
      const option = ({ name, summary: { passed, total } }: NamedRun) =>
        new Option(`${name} (${percentage(passed, total)})`, name);
      fill(menu, ...this.#runs.map(option));
      menu.selectedIndex = kept < 0 ? side : kept;
    }
    for (const label of this.#sideLabels) label.hidden = this.#runs.length < 2;
  }
}
