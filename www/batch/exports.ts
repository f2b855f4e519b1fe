// The buttons that save a batch's results.
import { CALLS, request } from "../../worker/library/calls.ts";
import type { Log } from "../../worker/library/types.ts";
import { ask } from "../core.ts";
import { byId } from "../ui/dom.ts";
import { saveFile } from "../ui/files.ts";
import type { Run } from "./run.ts";

/** `logs` have the runs that are shown. The failures are those of the whole `files`. */
export function offerExports(logs: Log[], files: Run[]): void {
  byId("batch-exports").hidden = false;
  byId("batch-json").onclick = () => {
    const whole = JSON.parse(ask(CALLS.printBatch(logs, { format: "json" })).stdout);
    saveFile("misfit-batch.json", "application/json", `${JSON.stringify(whole, null, 2)}\n`);
  };
  byId("batch-csv").onclick = () =>
    saveFile("misfit-batch.csv", "text/csv", ask(request<string>({ batchCsv: logs })));
  byId("batch-markdown").onclick = () =>
    saveFile("misfit-batch.md", "text/markdown", ask(CALLS.printBatch(logs, { format: "markdown" })).stdout);
  byId("batch-failures").onclick = () => {
    const header = ask(CALLS.failuresCsv("header"));
    saveFile("misfit-failures.csv", "text/csv", header, ...files.flatMap((run) => run.failures));
  };
}
