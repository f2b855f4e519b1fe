// The `check_answer` tool: what the page shows for a schema and an answer, in few tokens.
import type { Checker, Gate, Options, Repair, Report, SchemaIssue } from "../../worker/library/types.ts";
import { DECIDERS, refusingGates, withLikelyLibrary } from "../../worker/wording/gates.ts";

const DESCRIPTION = [
  "Find out whether a model's answer passes, why not, and mend it. Give both texts just as you have them:",
  "the schema may be a whole API request, a tool definition, or source code (Pydantic classes, Zod schemas or",
  "TypeScript types, read and never run), and the answer a whole response, a stream,",
  "or JSON in a fence or in prose. You get each violation with a hint, notes on how the texts were read,",
  "what Ajv would say, an estimate for Pydantic, Zod or MCP's TypeScript SDK 1, and the repaired text if there is one.",
  'Only `outcome: "passed"` is a pass. "failed" and "unchecked" are not, even with `status: "valid"`,',
  "and the same holds for `repair.outcome`. Paths are JSONPath. Nothing is fetched.",
].join(" ");

const DEFAULT_VIOLATIONS = 20;
const MOST_VIOLATIONS = 1000;
/** Of notes, schema issues, edits and failing parts, each. */
const MOST_LISTED = 20;
/** A longer text would crowd a model's context, and a part of it is of no use. */
const MOST_REPAIRED_CHARACTERS = 256 * 1024;

export const DOCUMENTS = {
  type: "object",
  additionalProperties: { type: "string" },
  description:
    "The texts of files that the source code imports or a `$ref` needs, by name, such as places.py.",
};

const PARAMETERS = {
  type: "object",
  properties: {
    schema: {
      type: "string",
      description: "The text of the schema, of a request or tool that holds it, or of its source code.",
    },
    answer: { type: "string", description: "The text of the answer, or of a response that holds it." },
    gate: {
      type: "string",
      enum: DECIDERS,
      description:
        "The validator that decides `outcome`: ajv, or an estimate of Pydantic, Zod or MCP's TypeScript SDK 1. By default the source code's own library, or else ajv.",
    },
    tool: {
      type: "string",
      description: "Which of several schemas or definitions to use, if the answer names none.",
    },
    documents: DOCUMENTS,
    at: {
      type: "string",
      description:
        'The JSONPath of the answer within the text, as a note offers it. "$" says that the whole value is meant.',
    },
    maxErrors: { type: "integer", description: "How many violations to list, from 1 to 1000 (default 20)." },
  },
  required: ["schema", "answer"],
};

export const CHECK_ANSWER = {
  name: "check_answer",
  title: "Check and repair a model's answer",
  description: DESCRIPTION,
  run: checkAnswer,
  parameters: PARAMETERS,
};

/** The core refuses an option of the wrong type, and names it. */
interface CheckAnswerCall extends Options {
  schema?: unknown;
  answer?: unknown;
}

/** Throws a `TypeError` for a malformed call. */
async function checkAnswer(checker: Checker, call: CheckAnswerCall): Promise<object> {
  const { gate, tool, at, documents, maxErrors = DEFAULT_VIOLATIONS } = call;
  if (!Number.isInteger(maxErrors) || maxErrors < 1) {
    throw new TypeError(`maxErrors must be a whole number from 1 to ${MOST_VIOLATIONS}.`);
  }
  const options = withLikelyLibrary({
    gate,
    tool,
    at,
    documents,
    maxErrors: Math.min(maxErrors, MOST_VIOLATIONS),
  });
  const [schema, answer] = [textIn(call, "schema"), textIn(call, "answer")];
  const report = await checker.check(schema, answer, options);
  const isWorthRepairing = report.status === "invalid" || report.status === "not-json";
  const repair = isWorthRepairing ? await checker.repair(schema, answer, options) : null;
  return { ...compactWhole(report), repair: repair?.edits.length ? compactRepair(repair) : undefined };
}

/** Models often send the value where its text was asked for. */
export function textIn(call: CheckAnswerCall, name: "schema" | "answer"): string {
  const given = call[name];
  if (given === undefined) throw new TypeError(`The call needs the ${name}.`);
  return typeof given === "string" ? given : JSON.stringify(given);
}

/** Of several parts, only those that have something to say are given. */
function compactWhole(report: Report): object {
  if (!report.parts) return compact(report);
  const parts = report.parts.filter(
    ({ report }) =>
      report.outcome !== "passed" || report.cause !== "match" || refusingGates(report).length > 0,
  );
  return {
    ...outcomes(report),
    partCount: report.parts.length,
    parts: firstFew(parts.map(({ label, report }) => ({ label, ...compact(report) }))),
    truncated: parts.length > MOST_LISTED || undefined,
  };
}

function outcomes(report: Report): object {
  const { outcome, gate, headline, status, cause, verdict, verdictWithoutSchemaLine } = report;
  return {
    outcome,
    gate,
    headline,
    status,
    cause,
    verdict,
    verdictWithoutSchemaLine,
    estimates: estimatesOf(report),
  };
}

function estimatesOf({ gates }: Report): object | undefined {
  const brief = (gate: Gate) =>
    gate.outcome === "refused" ? { outcome: gate.outcome, message: gate.printed } : gate;
  return gates && Object.fromEntries(Object.entries(gates).map(([name, gate]) => [name, brief(gate)]));
}

export function compact(report: Report): object {
  const { violations, notes, schemaIssues, tools, truncated } = report;
  const listed = violations.map(({ path, span, message, hint, unenforced, letThrough }) => ({
    path,
    line: span.line,
    message,
    hint: hint?.message,
    unenforced,
    letThrough: letThrough && Object.values(letThrough).join(" "),
  }));
  return {
    ...outcomes(report),
    violations: listed.length > 0 ? listed : undefined,
    notes: firstFew(notes.map(({ kind, span, message, at }) => ({ kind, line: span?.line, message, at }))),
    schemaIssues: firstFew(schemaIssues.map(compactIssue)),
    tools: report.tool === undefined ? tools : undefined,
    truncated: truncated || Math.max(notes.length, schemaIssues.length) > MOST_LISTED || undefined,
  };
}

/** A place in source code that was not read has a line, and no path in the JSON Schema. */
function compactIssue({ code, schemaPath, span, message, missingDocument }: SchemaIssue): object {
  return { ...(code === "unread" ? { line: span.line } : { schemaPath }), message, missingDocument };
}

export function compactRepair({ text, edits, report }: Repair): object {
  return {
    outcome: report.outcome,
    text: text.length > MOST_REPAIRED_CHARACTERS ? undefined : text,
    edits: firstFew([...new Set(edits.map(({ message }) => message))]),
    status: report.status,
    estimates: estimatesOf(report),
    stillWrong: firstFew(report.violations.map(({ path }) => path)),
  };
}

/** The first few, or nothing at all for an empty list. */
function firstFew<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list.slice(0, MOST_LISTED) : undefined;
}
