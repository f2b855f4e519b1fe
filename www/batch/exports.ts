// The buttons that save a batch's results.
import type { Comparison } from "../../worker/library/types.ts";
import { csvOf, csvOfComparison, FAILURES_HEADER } from "../../worker/wording/csv.ts";
import { byId } from "../ui/dom.ts";
import { saveFile } from "../ui/files.ts";
import type { Run } from "./run.ts";

export function offerExports(runs: [Run, ...Run[]], comparison: Comparison | undefined): void {
  const [{ summary }] = runs;
  const complete = runs.every((run) => run.summary.complete);
  const whole = comparison
    ? { runs: runs.map((run) => ({ file: run.file.name, ...run.summary })), comparison, complete }
    : summary;
  byId("batch-exports").hidden = false;
  byId("batch-json").onclick = () =>
    saveFile("misfit-batch.json", "application/json", `${JSON.stringify(whole, null, 2)}\n`);
  byId("batch-csv").onclick = () =>
    saveFile(
      "misfit-batch.csv",
      "text/csv",
      comparison ? csvOfComparison(comparison, complete) : csvOf(summary),
    );
  byId("batch-failures").onclick = () =>
    saveFile("misfit-failures.csv", "text/csv", FAILURES_HEADER, ...runs.flatMap((run) => run.failures));
}
