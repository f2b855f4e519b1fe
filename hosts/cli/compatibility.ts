// How the commands `providers` and `rewrite` speak of a provider's findings.
import type { Acceptance, Compatibility, Effect } from "../../worker/library/types.ts";
import type { Output, Style } from "./terminal.ts";

export const STYLES: Record<Acceptance | Effect, Style> = {
  accepted: "green",
  refused: "red",
  doubtful: "yellow",
  degraded: "yellow",
  unenforced: "cyan",
};

export function printOutcome(
  out: Output,
  { label, outcome, summary, caveat }: Compatibility,
  name: string,
  isAsSent: boolean,
): void {
  out.line(
    ["bold", `${name}, ${isAsSent ? `as sent (${label})` : label}: `],
    [STYLES[outcome], outcome],
    `, ${summary}`,
  );
  if (caveat) out.line(["yellow", caveat]);
}

export const within = (tool: string | undefined, schemaPath: string) =>
  tool === undefined ? schemaPath : `${schemaPath} in ${tool}`;
