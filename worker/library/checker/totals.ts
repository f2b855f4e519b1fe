// Adds up the core's tallies of a log's blocks, in bounded memory.
import type { Counts, GateCounts, GateName, Group, Row, Survey, Tally } from "../generated.ts";
import type { BatchGroup, BatchSummary } from "../types.ts";

const MOST_GROUPS = 1000;
const MOST_ROWS = 1000;

export class Totals {
  readonly #counts: Counts = {
    total: 0,
    valid: 0,
    accepted: 0,
    refused: 0,
    passed: 0,
    failed: 0,
    compared: 0,
    repairable: 0,
  };
  readonly #gates: Partial<Record<GateName, GateCounts>> = {};
  readonly #groups = new Map<string, BatchGroup>();
  #survey: Survey | undefined;
  #problem: string | undefined;

  begin(survey: Survey): void {
    this.#survey = survey;
  }

  add({ counts, gates, groups, problem }: Tally): void {
    for (const name of Object.keys(counts) as (keyof Counts)[]) this.#counts[name] += counts[name];
    for (const [name, more] of Object.entries(gates) as [GateName, GateCounts][]) {
      const { accepted = 0, unknown = 0 } = this.#gates[name] ?? {};
      this.#gates[name] = { accepted: accepted + more.accepted, unknown: unknown + more.unknown };
    }
    this.#problem ??= problem;
    const others = new Map<number, Row>();
    for (const group of groups) {
      const hasRoom =
        group.kind !== "violation" || this.#groups.size < MOST_GROUPS || this.#groups.has(group.label);
      if (hasRoom) this.#addGroup(group);
      else for (const row of group.rows) others.set(row.number, row);
    }
    if (others.size > 0) {
      this.#addGroup({
        kind: "other",
        label: "Other violations",
        example: `More than ${MOST_GROUPS} different failures were found.`,
        rows: [...others.values()].sort((a, b) => a.number - b.number),
      });
    }
  }

  #addGroup(group: Group): void {
    const known: BatchGroup = this.#groups.get(group.label) ?? {
      ...group,
      count: 0,
      rows: [],
      lines: [],
      truncated: false,
    };
    const count = known.count + group.rows.length;
    const added = group.rows.slice(0, MOST_ROWS - known.rows.length);
    // Summaries that were handed out keep their own lists.
    const rows = added.length > 0 ? known.rows.concat(added) : known.rows;
    const lines = added.length > 0 ? rows.map(({ line }) => line) : known.lines;
    this.#groups.set(group.label, { ...known, count, lines, rows, truncated: count > rows.length });
  }

  summary(complete: boolean): BatchSummary {
    const { at, fields = [], cursor } = this.#survey ?? {};
    const problem = this.#counts.compared === 0 ? this.#problem : undefined;
    return {
      ...this.#counts,
      ...(Object.keys(this.#gates).length > 0 && { gates: { ...this.#gates } }),
      ...(at !== undefined && { at }),
      ...(problem !== undefined && { problem }),
      layout: cursor?.layout ?? { kind: "lines" },
      fields,
      groups: [...this.#groups.values()].sort((a, b) => b.count - a.count),
      complete,
    };
  }
}
