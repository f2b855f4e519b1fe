import { counted } from "../../../worker/wording/words.ts";
import { EXIT, type ExitCode } from "../exit-code.ts";
import { ReportPrinter } from "../report-printer.ts";
import { stdout } from "../terminal.ts";
import type { Job } from "./job.ts";

export async function explain({ checker, schema, options, format }: Job): Promise<ExitCode> {
  const explanation = await checker.explain(schema.content, options);
  const { nodes, truncated } = explanation;
  if (format === "json") {
    stdout.json(explanation);
  } else {
    const printer = new ReportPrinter(stdout, schema);
    printer.remarks(explanation);
    if (nodes.length > 0) printer.gap();
    for (const { depth, label, summary } of nodes)
      stdout.line("  ".repeat(depth), ["bold", label], ": ", summary);
    if (truncated) stdout.line(["yellow", `The tree was cut short after ${counted(nodes.length, "rule")}.`]);
  }
  return nodes.length > 0 && !truncated ? EXIT.passed : EXIT.trouble;
}
