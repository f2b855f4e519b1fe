// The buttons that save a batch's results.
import { CALLS, request } from "../../worker/library/calls.ts";
import { ask } from "../core.ts";
import { byId } from "../ui/dom.ts";
import { saveFile } from "../ui/files.ts";
import type { Run } from "./run.ts";

export function offerExports(runs: Run[]): void {
  const logs = runs.map(({ file, summary }) => ({ file: file.name, summary }));
  byId("batch-exports").hidden = false;
  byId("batch-json").onclick = () => {
    const whole = JSON.parse(ask(CALLS.printBatch(logs, { format: "json" })).stdout);
    saveFile("misfit-batch.json", "application/json", `${JSON.stringify(whole, null, 2)}\n`);
  };
  byId("batch-csv").onclick = () =>
    saveFile("misfit-batch.csv", "text/csv", ask(request<string>({ batchCsv: logs })));
  byId("batch-failures").onclick = () => {
    const header = ask(CALLS.failuresCsv("header"));
    saveFile("misfit-failures.csv", "text/csv", header, ...runs.flatMap((run) => run.failures));
  };
}
