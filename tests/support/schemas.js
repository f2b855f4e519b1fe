// Small schemas for the tests of providers.

export const STRING = { type: "string" };
export const INTEGER = { type: "integer" };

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

export const many = (count, schema) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}`, schema]));

export const nested = (levels) => (levels === 0 ? STRING : holding(nested(levels - 1)));

export const ref = (name) => ({ $ref: `#/$defs/${name}` });

/** A definition that refers to itself through the property `next`. */
export const chain = (next) => holding(ref("Link"), { $defs: { Link: closed({ id: INTEGER, next }) } });
