// What bench/features.js times: each feature's input at any size, and how each interface is asked for it.
import { INVOICE_SCHEMA, INVOICES_SCHEMA, invoiceLog, invoices } from "./data.js";

/** @typedef {import("../worker/library/types.ts").Checker} Checker */
/** @typedef {{ schema: string, answer: string }} Input */

/**
 * @typedef {object} InPage
 * @property {string[]} [files] The names under which the answer is dropped.
 * @property {(string | [selector: string, words: string])[]} steps A button to click, or a text to wait for.
 */

/**
 * @typedef {object} Feature
 * @property {(size: number) => Input} input Size 1 is what a person pastes. The input grows in step with the size.
 * @property {(calls: Checker, input: Input) => unknown} call The module's calls and a checker's are alike.
 * @property {boolean} [needsWorker] The module has no such call.
 * @property {string[]} command The input is in the files `schema` and `answer`.
 * @property {[tool: string, more?: object]} [mcp]
 * @property {InPage} [page]
 * @property {RegExp} shows What each interface's result has as JSON, if the work was done.
 */

export const SIZES = [1, 100];

const json = JSON.stringify;
/** @type {<T>(length: number, make: (index: number) => T) => T[]} */
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
/** @type {(count: number, make: (index: number) => unknown) => object} */
const byPart = (count, make) => Object.fromEntries(times(count, (index) => [`part${index}`, make(index)]));
const someInvoices = (/** @type {number} */ size) => invoices(3000 * size);

const TARGETS = /** @type {const} */ (["openai", "anthropic", "gemini"]);
const TARGET_FLAGS = TARGETS.flatMap((target) => ["--target", target]);

/** Each gives an order that has so many kinds of part. */
const CODE = {
  Pydantic: (/** @type {number} */ kinds) => [
    "from typing import Literal\nfrom pydantic import BaseModel, Field",
    ...times(
      kinds,
      (index) =>
        `class Part${index}(BaseModel):\n    sku: str = Field(min_length=2)\n    qty: int = Field(ge=1)\n    state: Literal["open", "paid"]\n    note: str | None = None`,
    ),
    "class Order(BaseModel):",
    ...times(kinds, (index) => `    part${index}: Part${index}`),
  ],
  Zod: (/** @type {number} */ kinds) => [
    'import { z } from "zod";',
    ...times(
      kinds,
      (index) =>
        `const Part${index} = z.object({ sku: z.string().min(2), qty: z.number().int().min(1), state: z.enum(["open", "paid"]), note: z.string().optional() });`,
    ),
    `export const Order = z.object({ ${times(kinds, (index) => `part${index}: Part${index}`).join(", ")} });`,
  ],
  TypeScript: (/** @type {number} */ kinds) => [
    ...times(
      kinds,
      (index) =>
        `interface Part${index} {\n  /** @minLength 2 */\n  sku: string;\n  /** @minimum 1 */\n  qty: number;\n  state: "open" | "paid";\n  note?: string;\n}`,
    ),
    `export interface Order { ${times(kinds, (index) => `part${index}: Part${index};`).join(" ")} }`,
  ],
};

/** @type {(write: (kinds: number) => string[]) => Feature["input"]} */
const inCode = (write) => (size) => ({
  schema: write(3 * size).join("\n"),
  answer: json(byPart(3 * size, (index) => ({ sku: "HX", qty: index, state: "open" }))),
});

const PART = {
  type: "object",
  properties: {
    sku: { type: "string", minLength: 2 },
    qty: { type: "integer", minimum: 1, default: 1 },
    labels: { type: "object", additionalProperties: { type: "string" } },
  },
  required: ["sku"],
};

/** @type {Feature["input"]} */
const wideSchema = (size) => ({
  schema: json({
    type: "object",
    properties: byPart(3 * size, () => PART),
    required: times(3 * size, (index) => `part${index}`),
  }),
  answer: "",
});

const completion = (/** @type {string} */ content) =>
  `ChatCompletion(id='c', choices=[Choice(finish_reason='stop', message=ChatCompletionMessage(content='${content}', role='assistant'))], object='chat.completion')`;
const withFault = (/** @type {number} */ size) => someInvoices(size).replace('"qty":1,', '"qty":0,');

/** @type {Omit<Feature, "input">} */
const CHECK = {
  call: (calls, { schema, answer }) => calls.check(schema, answer),
  command: ["check", "schema", "answer"],
  mcp: ["check_answer"],
  page: { steps: [["#status", "1 violation"]] },
  shows: /"cause":"violation"/,
};

/** @type {Omit<Feature, "input" | "call" | "command">} */
const BATCH = { needsWorker: true, shows: /"total":\d+0,/ };
const twoModels = (/** @type {number} */ size) =>
  invoiceLog(100 * size).replace(/([0-4]","model":)"small-2"/g, '$1"large-1"');

/** @type {Record<string, Feature>} */
export const FEATURES = {
  "check, to compare with": {
    ...CHECK,
    input: (size) => ({ schema: INVOICES_SCHEMA, answer: withFault(size) }),
  },
  "Pydantic as the schema": { ...CHECK, input: inCode(CODE.Pydantic) },
  "Zod as the schema": { ...CHECK, input: inCode(CODE.Zod) },
  "TypeScript as the schema": { ...CHECK, input: inCode(CODE.TypeScript) },
  schemaOf: {
    input: inCode(CODE.Pydantic),
    call: (calls, { schema }) => calls.schemaOf(schema),
    command: ["schema", "schema"],
    page: { steps: ["JSON Schema", ["#plain-schema", "minLength"]] },
    shows: /minLength/,
  },
  "a framework's trace": {
    ...CHECK,
    input: (size) => ({
      schema: INVOICES_SCHEMA,
      answer: `[ModelRequest(parts=[UserPromptPart(content='List them.')]), ModelResponse(parts=[TextPart(content='${withFault(size)}')], model_name='m')]`,
    }),
  },
  "an exception": {
    ...CHECK,
    input: (size) => ({
      schema: INVOICES_SCHEMA,
      answer: `Traceback (most recent call last):\n  File "retry.py", line 9, in retry\n    raise InstructorRetryException(\ninstructor.exceptions.InstructorRetryException: <failed_attempts>\n<generation number="1">\n<exception>\n    1 validation error\n</exception>\n<completion>\n    ${completion(withFault(size))}\n</completion>\n</generation>\n</failed_attempts>`,
    }),
  },
  providers: {
    input: wideSchema,
    call: (calls, { schema }) => calls.checkProviders(schema),
    command: ["providers", "schema"],
    mcp: ["check_providers"],
    page: { steps: ["Providers", ["#providers", "refused"]] },
    shows: /oa-closed/,
  },
  "a rewrite for three targets": {
    input: wideSchema,
    call: (calls, { schema }) => calls.rewriteFor(schema, [...TARGETS]),
    command: ["rewrite", "schema", ...TARGET_FLAGS],
    mcp: ["rewrite_schema", { target: TARGETS }],
    page: { steps: ["Providers", "Rewrite for all", ["dialog[open]", "pairs"]] },
    shows: /list of pairs/,
  },
  restore: {
    input: (size) => ({
      schema: json({ type: "array", items: PART }),
      answer: json({
        value: times(50 * size, (index) => ({
          sku: "HX-204",
          qty: 1 + index,
          labels: index % 2 ? [{ key: "shelf", value: "A" }] : null,
        })),
      }),
    }),
    call: (calls, { schema, answer }) => calls.restore(schema, answer, "openai"),
    command: ["restore", "schema", "answer", "--target", "openai"],
    mcp: ["restore_answer", { target: "openai" }],
    page: { steps: ["Restore", ["dialog[open]", "pairs"]] },
    shows: /"outcome":"passed"/,
  },
  explanation: {
    input: wideSchema,
    call: (calls, { schema }) => calls.explain(schema),
    command: ["explain", "schema"],
    page: { steps: ["Schema explained", ["#explanation", "part0"]] },
    shows: /at least 2/,
  },
  "repair, of a slip in every row": {
    input: (size) => ({
      schema: INVOICES_SCHEMA,
      answer: someInvoices(size).replace(/"id":(\d+)/g, '"id":"$1"'),
    }),
    call: (calls, { schema, answer }) => calls.repair(schema, answer),
    command: ["repair", "schema", "answer"],
    page: { steps: ["Repair", ["dialog[open]", "Removed the quotes"]] },
    mcp: ["check_answer"],
    shows: /Removed the quotes/,
  },
  "defaults, one in every row": {
    input: (size) => ({
      schema: INVOICES_SCHEMA.replace('"paid":', '"terms":{"type":"integer","default":30},"paid":'),
      answer: someInvoices(size),
    }),
    call: (calls, { schema, answer }) => calls.fillDefaults(schema, answer),
    command: ["normalize", "schema", "answer"],
    page: { steps: ["Fill defaults", ["dialog[open]", "with its default"]] },
    shows: /with its default/,
  },
  "a batch with --by": {
    ...BATCH,
    input: (size) => ({ schema: INVOICE_SCHEMA, answer: twoModels(size) }),
    call: (calls, { schema, answer }) => calls.batch(schema, [answer], { at: "$.output", by: "$.model" }),
    command: ["batch", "schema", "answer", "--at", "$.output", "--by", "$.model"],
  },
  "a batch at [*]": {
    ...BATCH,
    input: (size) => ({
      schema: INVOICE_SCHEMA,
      answer: `{"results": [${twoModels(size).trim().replaceAll("\n", ",")}]}`,
    }),
    call: (calls, { schema, answer }) => calls.batch(schema, [answer], { at: "$.results[*].output" }),
    command: ["batch", "schema", "answer", "--at", "$.results[*].output"],
  },
  "two batches, compared by id": {
    ...BATCH,
    input: (size) => ({ schema: INVOICE_SCHEMA, answer: twoModels(size) }),
    async call(calls, { schema, answer }) {
      const run = () => calls.batch(schema, [answer], { at: "$.output", id: "$.request" });
      return calls.compare(await run(), await run());
    },
    command: ["batch", "schema", "answer", "answer", "--at", "$.output", "--id", "$.request"],
    page: {
      files: ["a.jsonl", "b.jsonl"],
      steps: [
        ["#batch-state", "a.jsonl: The records seem"],
        "Check this field",
        ["#batch-state", "b.jsonl: The records seem"],
        "Check this field",
        ["#batch-chart", "currency"],
      ],
    },
    shows: /"pairs"/,
  },
};
