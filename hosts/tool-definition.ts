// What a model is told about the `schema` tool, the same over MCP and in DSH.

export const TOOL_NAME = "schema";

export const TOOL_DESCRIPTION = [
  "Check JSON against a JSON Schema (drafts 4, 6, 7, 2019-09 and 2020-12), exactly and offline.",
  "Use it before you hand over JSON that must fit a schema, or to learn why some JSON was refused.",
  "Paths are RFC 6901 pointers. Types are never coerced, `format` is not checked, and no `$ref` is fetched.",
  "Only `valid: true` is a pass. If there are no errors and no pass, `schemaIssues` says why.",
  "The schema and the data may be 256 KiB each. The schema must be JSON, and not source code.",
].join(" ");

export const TOOL_PARAMETERS = {
  type: "object" as const,
  properties: {
    action: {
      type: "string",
      enum: ["validate", "paths", "explain", "normalize"],
      description: [
        "validate (the default): every error, with its place in the data and in the schema.",
        "paths: only the failing paths and their keywords.",
        "explain: the schema's rules in plain words; needs no data.",
        "normalize: a copy of the data with the schema's defaults filled in, then validated.",
      ].join(" "),
    },
    schema: { description: "The JSON Schema: an object, a boolean, or its JSON text in a string." },
    data: { description: "The value to check. A string here is checked as a string, and is not parsed." },
    dataText: {
      type: "string",
      description: "The data as JSON text, in place of `data`. This keeps large and decimal numbers exact.",
    },
    strictSchema: {
      type: "boolean",
      description:
        "Fail on a keyword that the schema's draft does not define (default true). If false, the rest is checked, and `supportedSubsetValid` says how that went.",
    },
    maxErrors: { type: "integer", description: "How many errors to list, from 1 to 1000 (default 100)." },
  },
  required: ["schema"],
};
