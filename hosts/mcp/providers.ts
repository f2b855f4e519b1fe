// The tools that tell an agent whether a provider will take a schema, and rewrite it so that one will.
import { REWRITE_TARGETS, TARGETS } from "../../worker/library/providers.ts";
import type { Checker, Compatibility, ProviderOptions, RewriteTarget } from "../../worker/library/types.ts";

/** What goes in and comes out passes through a model's context. */
const MOST_SCHEMA_BYTES = 256 * 1024;
const MOST_LISTED = 100;

const TARGETS_IN_WORDS =
  "openai and anthropic are the strict modes; the -tools targets are tools without strict; gemini is responseJsonSchema or parametersJsonSchema; gemini-openapi is responseSchema or parameters.";

const PARAMETERS = {
  schema: {
    description:
      "A JSON Schema, a tool definition, a whole API request or an MCP tools/list result: an object, or its JSON text in a string.",
  },
  use: {
    type: "string",
    enum: ["format", "tool"],
    description: "What a bare schema describes: the model's answer (the default), or a tool's arguments.",
  },
  tool: { type: "string", description: "Only the tool of this name, among several." },
};

const CHECK = {
  name: "check_providers",
  title: "Provider check of a schema",
  description:
    "List all that OpenAI, Anthropic and Gemini would refuse (HTTP 400), may refuse, or silently not enforce in a schema for structured output or a tool. Offline, from dated rules: no provider is called. Each target's `outcome` is accepted, doubtful or refused. For a whole request, `asSent` judges each schema in the mode that it is sent in.",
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

const REWRITE = {
  name: "rewrite_schema",
  title: "Rewrite of a schema for a provider",
  description:
    "Change a schema as little as a provider needs to accept it. `text` is the result. Each change says whether it keeps, narrows or widens the valid answers, or re-encodes them: after one that widens, validate answers against the original; after one that re-encodes, map them back.",
  run: rewrite,
  parameters: objectWith(
    {
      ...PARAMETERS,
      target: {
        type: "string",
        enum: REWRITE_TARGETS,
        description: `${TARGETS_IN_WORDS} as-sent rewrites each schema of a request for its own mode.`,
      },
    },
    "target",
  ),
};

/** Each `run` throws for a malformed call. */
export const PROVIDER_TOOLS = [CHECK, REWRITE];

interface ProviderCall extends Pick<ProviderOptions, "use" | "tool"> {
  schema: unknown;
  target?: RewriteTarget;
}

function objectWith(properties: object, ...alsoRequired: string[]): object {
  return { type: "object", properties, required: ["schema", ...alsoRequired] };
}

function textOf(schema: unknown): string {
  if (schema === undefined) throw new Error("Give a schema.");
  const text = typeof schema === "string" ? schema : JSON.stringify(schema);
  if (Buffer.byteLength(text) > MOST_SCHEMA_BYTES)
    throw new Error("The schema is larger than the limit of 256 KiB.");
  return text;
}

async function check(checker: Checker, { schema, target: wanted, use, tool }: ProviderCall): Promise<object> {
  const target = TARGETS.find((known) => known === wanted);
  if (wanted != null && !target) throw new Error(`The target must be one of ${TARGETS.join(", ")}.`);
  const { targets, asSent, problem, rulesDate } = await checker.checkProviders(textOf(schema), {
    use,
    tool: tool ?? undefined,
  });
  if (problem !== undefined) throw new Error(problem);
  const named = target === undefined ? TARGETS : [target];
  return {
    ...(asSent && { asSent: brief(asSent, true) }),
    targets: Object.fromEntries(named.map((name) => [name, brief(targets[name], target !== undefined)])),
    rulesDate,
  };
}

async function rewrite(checker: Checker, { schema, target, use, tool }: ProviderCall): Promise<object> {
  if (target == null) throw new Error(`Name a target: ${TARGETS.join(", ")}, or as-sent.`);
  const result = await checker.attemptRewrite(textOf(schema), target, { use, tool: tool ?? undefined });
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
