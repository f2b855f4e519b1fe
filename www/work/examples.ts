import * as code from "./code-examples.ts";
import type { Work } from "./work.ts";

const pretty = (value: unknown) => JSON.stringify(value, null, 2);

const ORDER_SCHEMA = `{
  "type": "object",
  "properties": {
    "id": { "type": "string" },
    "status": {
      "enum": ["pending", "shipped"]
    },
    "currency": { "default": "EUR" },
    "lines": {
      "type": "array",
      "items": {
        "type": "object",
        "properties": {
          "sku": { "type": "string" },
          "qty": {
            "type": "integer",
            "minimum": 1
          }
        },
        "required": ["sku", "qty"],
        "additionalProperties": false
      }
    }
  },
  "required": ["id", "status", "lines"]
}`;

const ORDER = `{
  "id": "A-1042",
  "status": "Shipped",
  "lines": [
    { "sku": "TEA-250", "qty": 2 },
    { "sku": "MUG-01", "qty": "1" },
    { "sku": "LID-07", "qty": 0 }
  ]
}`;

const CHAT_REPLY = `Sure! Here is the order:

\`\`\`json
{
  "id": "A-1043",
  "status": "pending", // not sent yet
  "lines": [
    { "sku": "TEA-250", "qty": "3" },
  ]
}
\`\`\``;

const closed = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const tool = (name: string, properties: object) => ({
  type: "function",
  function: { name, parameters: closed(properties) },
});
const call = (name: string, values: object) => ({
  type: "function",
  function: { name, arguments: JSON.stringify(values) },
});

const TOOLS = pretty({
  tools: [
    tool("get_weather", { city: { type: "string" } }),
    tool("set_timer", { minutes: { type: "integer", maximum: 120 } }),
  ],
});

const CALLS = pretty({
  choices: [
    {
      message: {
        role: "assistant",
        tool_calls: [call("get_weather", { city: "Lisbon" }), call("set_timer", { minutes: 180 })],
      },
      finish_reason: "tool_calls",
    },
  ],
});

const SHAPES = pretty({
  type: "array",
  items: {
    oneOf: [
      { title: "Circle", ...closed({ kind: { const: "circle" }, radius: { type: "number" } }) },
      { title: "Square", ...closed({ kind: { const: "square" }, side: { type: "number" } }) },
    ],
  },
});

const INVOICE = pretty({
  properties: {
    qty: { title: "Qty", type: "integer" },
    due: { format: "date", title: "Due", type: "string" },
  },
  required: ["qty", "due"],
  title: "Invoice",
  type: "object",
});

const RUN = Array.from({ length: 40 }, (_, index) => {
  const qty = index % 5 === 1 ? "2" : index % 13;
  const status = index % 9 === 4 ? "sent" : "shipped";
  const line = JSON.stringify({ id: `A-${index + 1}`, status, lines: [{ sku: "TEA", qty }] });
  return index === 22 ? line.slice(0, 40) : line;
}).join("\n");

const TICKET_SCHEMA = `{
  "type": "object",
  "properties": {
    "title": { "type": "string", "maxLength": 80 },
    "link": { "type": "string", "format": "uri" },
    "priority": {
      "type": "integer",
      "minimum": 1,
      "maximum": 4
    },
    "labels": {
      "type": "array",
      "items": { "type": "string" },
      "uniqueItems": true
    }
  },
  "required": ["title", "link", "priority"]
}`;

const REFUSAL = pretty({
  error: {
    message:
      "Invalid schema for response_format 'ticket': In context=('properties', 'link'), 'uri' is not a valid format.",
    type: "invalid_request_error",
    param: "response_format",
    code: null,
  },
});

const example = (name: string, schema: string, answer: string): { name: string; work: Work } => ({
  name,
  work: { schema, answer, options: {} },
});

export const EXAMPLES = [
  example("An order with three faults", ORDER_SCHEMA, ORDER),
  example("A chat reply to repair", ORDER_SCHEMA, CHAT_REPLY),
  example("A Pydantic class", code.PYDANTIC_CLASS, code.PYDANTIC_ANSWER),
  example("A Zod schema", code.ZOD_SCHEMA, code.ZOD_ANSWER),
  example("A TypeScript type", code.TYPESCRIPT_TYPE, code.TYPESCRIPT_ANSWER),
  example("A response with two tool calls", TOOLS, CALLS),
  example(
    "A union",
    SHAPES,
    '[\n  { "kind": "circle", "radius": 2 },\n  { "kind": "square", "side": "4 cm" }\n]',
  ),
  example("Valid, but Ajv refuses it", pretty(closed({ price: { multipleOf: 0.01 } })), '{ "price": 4.35 }'),
  example("Valid, but Pydantic refuses it", INVOICE, pretty({ qty: 2, due: "March 1, 2025" })),
  example("Will a provider take this schema?", TICKET_SCHEMA, ""),
  example("A 400 from OpenAI", TICKET_SCHEMA, REFUSAL),
  example("Forty answers, for a batch", ORDER_SCHEMA, RUN),
] as const;
