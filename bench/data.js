// The benchmark's own data, and the reader for a corpus file.
import fs from "node:fs";
import { gunzipSync } from "node:zlib";

/** @typedef {{ schema: string, answers: string[] }} Case */

/**
 * JSON Lines of `{"schema": TEXT, "answers": [{"text": TEXT}]}`, gzipped if the name ends in .gz.
 * @param {string} file
 * @returns {Case[]}
 */
export function readCorpus(file) {
  const bytes = fs.readFileSync(file);
  const lines = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trim().split("\n");
  return lines.map((line) => {
    const { schema, answers } = JSON.parse(line);
    return { schema, answers: answers.map((/** @type {{ text: string }} */ answer) => answer.text) };
  });
}

const WORDS =
  "id name title status total items owner created note address city tags price kind size code".split(" ");

/** @type {[schema: object, fits: unknown, misfits: unknown][]} */
const FIELDS = [
  [
    { type: "string", description: "A short line of text, as the customer wrote it" },
    "Leave it at the door",
    7,
  ],
  [{ type: "string", minLength: 1, maxLength: 80 }, "Rue des Écoles", ""],
  [{ type: "string", pattern: "^[A-Z]{2}-\\d{3}$" }, "HX-204", "hx204"],
  [{ type: "string", enum: ["open", "paid", "void"] }, "paid", "Paid"],
  [{ type: "integer", minimum: 0, description: "How many there are" }, 12, -1],
  [{ type: "number" }, 14.5, "14.5"],
  [{ type: "boolean" }, true, null],
  [{ anyOf: [{ type: "string" }, { type: "null" }] }, null, 0],
];

/**
 * Nested objects of many sizes, each with a fitting answer and one that has a fault.
 * @param {number} count
 * @returns {Case[]}
 */
export function generateCorpus(count) {
  let state = 1;
  const below = (/** @type {number} */ limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  /** @type {(depth: number) => [object, unknown, unknown]} */
  const field = (depth) => {
    const kind = below(FIELDS.length + depth);
    if (kind !== FIELDS.length) return FIELDS[kind] ?? object(depth - 1);
    const [items, fits, misfits] = object(depth - 1);
    return [{ type: "array", items }, [fits, fits], [fits, misfits]];
  };
  /** @type {(depth: number) => [object, unknown, unknown]} */
  const object = (depth) => {
    const fields = WORDS.slice(below(8))
      .slice(0, 2 + below(8))
      .map((word) => ({ key: `${word}_${below(99)}`, made: field(depth) }));
    const faulty = below(fields.length);
    const pick = (/** @type {(at: number) => number} */ which) =>
      Object.fromEntries(fields.map(({ key, made }, at) => [key, made[which(at)]]));
    const schema = {
      type: "object",
      properties: pick(() => 0),
      required: fields.map(({ key }) => key),
      additionalProperties: false,
    };
    return [schema, pick(() => 1), pick((at) => (at === faulty ? 2 : 1))];
  };
  return Array.from({ length: count }, (_, index) => {
    const [schema, ...answers] = object(2).map((value) => JSON.stringify(value));
    return { schema: schema ?? "", answers: index % 2 ? answers : answers.reverse() };
  });
}

const closed = (/** @type {Record<string, object>} */ properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

export const INVOICES_SCHEMA = JSON.stringify({
  type: "array",
  items: closed({
    id: { type: "integer", minimum: 0 },
    vendor: { type: "string", minLength: 1 },
    currency: { enum: ["EUR", "USD", "GBP"] },
    paid: { type: "boolean" },
    note: { anyOf: [{ type: "string" }, { type: "null" }] },
    lines: {
      type: "array",
      minItems: 1,
      items: closed({
        sku: { type: "string" },
        qty: { type: "integer", minimum: 1 },
        price: { type: "number", minimum: 0 },
      }),
    },
  }),
});

/**
 * A valid array of invoices, of about so many bytes.
 * @param {number} bytes
 */
export function invoices(bytes) {
  const vendors = ["Northwind Traders", "Müller & Söhne", "Harbour Supplies Ltd", "京都商事", "Acme Tools"];
  const rows = [];
  for (let id = 0, size = 0; size < bytes; id++) {
    const row = JSON.stringify({
      id,
      vendor: vendors[id % vendors.length],
      currency: ["EUR", "USD", "GBP"][id % 3],
      paid: id % 2 === 0,
      note: id % 4 ? null : `Order ${id} is to be delivered before noon`,
      lines: Array.from({ length: 1 + (id % 4) }, (_, line) => ({
        sku: `HX-${(id * 7 + line) % 9973}`,
        qty: 1 + ((id + line) % 12),
        price: ((id * 31 + line) % 40000) / 100,
      })),
    });
    size += Buffer.byteLength(row) + 1;
    rows.push(row);
  }
  return `[${rows.join(",")}]`;
}

export const INVOICE_SCHEMA = JSON.stringify(JSON.parse(INVOICES_SCHEMA).items);

/**
 * JSON Lines of about 300 bytes, each with an invoice under `output`. Every tenth has a fault.
 * @param {number} count
 */
export function invoiceLog(count) {
  const some = JSON.parse(invoices(1e6));
  const lines = Array.from({ length: count }, (_, index) => {
    const invoice = some[index % some.length];
    const output = index % 10 ? invoice : { ...invoice, currency: "euro" };
    return JSON.stringify({
      request: `req-${index}`,
      model: "small-2",
      startedAt: "2025-03-01T09:30:00Z",
      latencyMs: 200 + (index % 900),
      output,
    });
  });
  return `${lines.join("\n")}\n`;
}
