// The tools that tell an agent whether a provider will take a schema, rewrite it so that one will, and map
// the answers back.
import { rewriteRequest } from "../../worker/library/calls.ts";
import { REWRITE_TARGETS, TARGETS } from "../../worker/library/providers.ts";
import type {
  Checker,
  Compatibility,
  ProviderOptions,
  RewriteTarget,
  Target,
} from "../../worker/library/types.ts";
import { compact, compactRepair, DOCUMENTS, textIn } from "./check-answer.ts";

/** What goes in and comes out passes through a model's context. */
const MOST_SCHEMA_BYTES = 256 * 1024;
const MOST_LISTED = 100;

const TARGETS_IN_WORDS =
  "openai and anthropic are the strict modes; the -tools targets are tools without strict; gemini is responseJsonSchema or parametersJsonSchema; gemini-openapi is responseSchema or parameters.";

const PARAMETERS = {
  schema: {
    description:
      "A JSON Schema, a tool definition, a whole API request or an MCP tools/list result: an object, or its JSON text in a string. Source code in a string will do too: Pydantic, Zod or TypeScript.",
  },
  use: {
    type: "string",
    enum: ["format", "tool"],
    description: "What a bare schema describes: the model's answer (the default), or a tool's arguments.",
  },
  tool: { type: "string", description: "Only the tool or definition of this name, among several." },
  documents: DOCUMENTS,
  error: {
    type: "string",
    description:
      "The provider's error, as it came. It outweighs the rules, and a rewrite mends what it names.",
  },
};

const CHECK = {
  name: "check_providers",
  title: "Provider check of a schema",
  description:
    "List all that OpenAI, Anthropic and Gemini would refuse (HTTP 400), may refuse, or silently not enforce in a schema for structured output or a tool. Offline, from dated rules: no provider is called. Each target's `outcome` is accepted, doubtful or refused. For a whole request, `asSent` judges each schema in the mode that it is sent in. For an MCP tools/list, it is what MCP's clients demand.",
  run: check,
  parameters: objectWith({
    ...PARAMETERS,
    target: {
      type: "string",
      enum: TARGETS,
      description: `Only this target, and then its unenforced keywords are listed too. ${TARGETS_IN_WORDS}`,
    },
  }),
};

const REWRITE_PARAMETERS = {
  ...PARAMETERS,
  target: {
    anyOf: [
      { type: "string", enum: REWRITE_TARGETS },
      { type: "array", items: { type: "string", enum: TARGETS } },
    ],
    description: `One target, or a list of those that must all take the schema. ${TARGETS_IN_WORDS} as-sent rewrites each schema of a request for its own mode.`,
  },
};

const REWRITE = {
  name: "rewrite_schema",
  title: "Rewrite of a schema for providers",
  description:
    "Change a schema as little as one provider, or several, need to accept it. `text` is the result, which for source code is JSON Schema. Each change says whether it keeps, narrows or widens the valid answers, or re-encodes them. After one that widens or re-encodes, pass each answer through restore_answer.",
  run: rewrite,
  parameters: objectWith(REWRITE_PARAMETERS, "target"),
};

const RESTORE = {
  name: "restore_answer",
  title: "An answer to a rewritten schema, mapped back",
  description:
    'Turn a model\'s answer to the result of rewrite_schema into the shape of the original schema, and check it against the original. Give the original schema, with the same arguments as for the rewrite. `text` is the restored answer, or for parallel calls a line for each. Only `outcome: "passed"` is a pass.',
  run: restore,
  parameters: objectWith(
    {
      ...REWRITE_PARAMETERS,
      answer: { type: "string", description: "The text of the answer, or of a response that holds it." },
    },
    "answer",
    "target",
  ),
};

/** Each `run` throws for a malformed call. */
export const PROVIDER_TOOLS = [CHECK, REWRITE, RESTORE];

interface ProviderCall extends Pick<ProviderOptions, "use" | "tool" | "error" | "documents"> {
  schema?: unknown;
  answer?: unknown;
  target?: RewriteTarget | Target[];
}

function objectWith(properties: object, ...alsoRequired: string[]) {
  return { type: "object", properties, required: ["schema", ...alsoRequired] };
}

function schemaIn(call: ProviderCall): string {
  const text = textIn(call, "schema");
  if (Buffer.byteLength(text) > MOST_SCHEMA_BYTES)
    throw new Error("The schema is larger than the limit of 256 KiB.");
  return text;
}

function optionsIn({ use, tool, error, documents }: ProviderCall): ProviderOptions {
  return { use, tool, error, documents };
}

async function check(checker: Checker, call: ProviderCall): Promise<object> {
  const target = TARGETS.find((known) => known === call.target);
  if (call.target !== undefined && !target)
    throw new Error(`The target must be one of ${TARGETS.join(", ")}.`);
  const { targets, asSent, problem, rulesDate } = await checker.checkProviders(
    schemaIn(call),
    optionsIn(call),
  );
  if (problem !== undefined) throw new Error(problem);
  const named = target === undefined ? TARGETS : [target];
  return {
    ...(asSent && { asSent: brief(asSent, true) }),
    targets: Object.fromEntries(named.map((name) => [name, brief(targets[name], target !== undefined)])),
    rulesDate,
  };
}

/** The arguments that say which rewrite is meant. */
function rewriteOf(call: ProviderCall): [RewriteTarget | Target[], ProviderOptions] {
  const { target } = call;
  if (target === undefined) throw new Error(`Name a target: ${TARGETS.join(", ")}, or as-sent.`);
  return [target, optionsIn(call)];
}

async function restore(checker: Checker, call: ProviderCall): Promise<object> {
  const [schema, answer, [target, options]] = [schemaIn(call), textIn(call, "answer"), rewriteOf(call)];
  const restored = await checker.restore(schema, answer, target, { ...options, maxErrors: MOST_LISTED });
  if (restored) return { ...compactRepair(restored), ...compact(restored.report), stillWrong: undefined };
  const rewrite = await checker.attemptRewrite(schema, target, options);
  const reason =
    "reason" in rewrite
      ? rewrite.reason
      : "The text does not hold exactly one whole answer. check_answer says why.";
  // The command's outcome, which is `failed` for an answer that was cut off or refused.
  const command = {
    task: { restore: rewriteRequest(target, options) },
    schema: { name: "schema", text: schema },
  };
  const { outcome } = await checker.print(command, schema, answer, options);
  return { outcome, text: null, reason };
}

async function rewrite(checker: Checker, call: ProviderCall): Promise<object> {
  const result = await checker.attemptRewrite(schemaIn(call), ...rewriteOf(call));
  if ("reason" in result) return { text: null, reason: result.reason };
  const { text, changes, after } = result;
  const listed = changes.slice(0, MOST_LISTED).map(({ span: _, ...change }) => change);
  return { text, changes: listed, truncated: changes.length > listed.length, after: brief(after, false) };
}

/** An agent has no editor, so it needs paths and no spans. */
function brief({ findings, truncated, ...rest }: Compatibility, listsUnenforced: boolean) {
  const wanted = findings.filter(({ effect }) => listsUnenforced || effect !== "unenforced");
  const listed = wanted.slice(0, MOST_LISTED).map(({ span: _, ...finding }) => finding);
  return { ...rest, findings: listed, truncated: truncated || wanted.length > listed.length };
}
