// The command that rewrites a schema for a provider.
import type { Rewrite } from "../../../worker/library/types.ts";
import { printOutcome, STYLES, within } from "../compatibility.ts";
import { EXIT, type ExitCode } from "../exit-code.ts";
import { placeIn } from "../report-printer.ts";
import type { Source } from "../source.ts";
import { complain, stderr, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";

/** The new text alone goes to standard output, so that it can be piped. */
export async function rewrite({ checker, schema, options, format, targets }: Job): Promise<ExitCode> {
  const [target = "as-sent"] = targets;
  const result = await checker.attemptRewrite(schema.content, target, options);
  if (format === "json") stdout.json(result);
  if ("reason" in result) {
    complain(`${schema.name}: ${result.reason}`);
    return EXIT.trouble;
  }
  if (format === "text") {
    stdout.lines(result.text);
    printChanges(result, schema);
    printOutcome(stderr, result.after, "<rewritten>", target === "as-sent");
  }
  return result.after.outcome === "refused" ? EXIT.failed : EXIT.passed;
}

function printChanges({ changes, after }: Rewrite, schema: Source): void {
  for (const { effect, span, tool, schemaPath, message } of changes) {
    const style = effect === "keeps" ? "green" : "yellow";
    stderr.line(
      ["bold", `${placeIn(schema, span)}: `],
      [style, effect],
      ` at ${within(tool, schemaPath)}: ${message}`,
    );
  }
  if (changes.length === 0) stderr.line(["bold", `${schema.name}: `], "Nothing was changed.");
  stderr.line();
  for (const { effect, tool, schemaPath, message } of after.findings) {
    if (effect !== "refused" && effect !== "doubtful") continue;
    stderr.line([STYLES[effect], `still ${effect}`], ` at ${within(tool, schemaPath)}: ${message}`);
  }
}
