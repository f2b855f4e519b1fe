import { deflateSync } from "node:zlib";

export const ORDER = {
  type: "object",
  properties: {
    id: { type: "string" },
    lines: {
      type: "array",
      items: { type: "object", properties: { qty: { type: "integer", minimum: 1 } }, required: ["qty"] },
    },
  },
  required: ["id"],
  additionalProperties: false,
};

export const GOOD_ORDER = { id: "A", lines: [{ qty: 1 }] };
export const BAD_ORDER = { id: 7, lines: [{ qty: 1 }, { qty: 0 }] };

/** Checking the second against the first would take years. */
export const BACKTRACKING = { type: "string", pattern: "^(?=a)(a+)+$" };
export const RUNAWAY = JSON.stringify(`${"a".repeat(60)}!`);

export const tool = (name, parameters) => ({ type: "function", function: { name, parameters } });
export const call = (name, values) => ({
  type: "function",
  function: { name, arguments: JSON.stringify(values) },
});
export const response = (message, reason = "stop") => ({
  choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason: reason }],
});
export const jsonLines = (...values) =>
  values.map((value) => `${typeof value === "string" ? value : JSON.stringify(value)}\n`).join("");

export const fragmentOf = (work) =>
  `#v1.${deflateSync(typeof work === "string" ? work : JSON.stringify(work)).toString("base64url")}`;
