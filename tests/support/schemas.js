// Small schemas for the tests of providers.

export const STRING = { type: "string" };

/** An object that every strict mode takes, as long as its properties are fine. */
export const closed = (properties, more = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
  ...more,
});

/** The same, with one property `a`. */
export const holding = (schema, more) => closed({ a: schema }, more);
