// Random schemas and answers, as text, so that keys can repeat and numbers keep their spelling.
// The pools are small, so that schema and answer often meet.

const NAMES = ["a", "b", "c", "a", "b", "ab", "1", "10", "0"];
const ODD_NAMES = [
  "",
  "constructor",
  "toString",
  "valueOf",
  "__proto__",
  "a/b",
  "~",
  "é",
  "4294967295",
  "true",
];
const NUMBERS = ["0", "1", "2", "3", "-1", "1.5", "2.0", "10"];
const ODD_NUMBERS = [
  "-0",
  "0.07",
  "0.01",
  "4.35",
  "1e21",
  "1e400",
  "1e-400",
  "1e-7",
  "9007199254740993",
  "9007199254740992",
  "1.00000000000000000001",
];
const STRINGS = [
  '""',
  '"a"',
  '"b"',
  '"ab"',
  '"abc"',
  '"1"',
  '"😀"',
  '"a\\n"',
  '"\\u0061"',
  '"__proto__"',
  '"\\ud800"',
];
const PATTERNS = ["^a", "b$", "^.$", "^[a-c]+$", "\\d", "^(a|b)+$", "^$", "1", "^\\w{2}", "^[^b]*$", "a.?c"];
const BROKEN_PATTERNS = ["(", "a\\-b", "[z-a]", "a**"];
const TYPES = ["null", "boolean", "number", "integer", "string", "array", "object", "array", "object"];
const IDS = ["https://example.com/r", "https://example.com/s/t", "n", "m.json", "urn:x:a", "s/u"];
const REFERENCES = ["#/$defs/a", "#/$defs/b", "#/$defs/c"];
const ODD_REFERENCES = [
  ...[
    "#",
    "#",
    "#",
    "#/",
    "",
    "#x",
    "#y",
    "#/properties/a",
    "#/items",
    "#/allOf/0",
    "#/anyOf/1",
    "#/definitions/a",
    "#/other",
    "#/default",
  ],
  ...[
    "#/$defs",
    "#/$defs/constructor",
    "#/$defs/a/properties/b",
    "#/%24defs/a",
    "n#x",
    "n#/$defs/a",
    "../r",
    "#/100%",
  ],
  ...[
    "https://json-schema.org/draft/2020-12/schema",
    "https://json-schema.org/draft/2020-12/meta/validation#/$defs/stringArray",
  ],
  ...IDS,
];
const DIALECTS = [
  "https://json-schema.org/draft/2020-12/schema",
  "https://json-schema.org/draft/2020-12/schema#",
  "https://json-schema.org/draft/2020-12/meta/core",
  "http://json-schema.org/draft-07/schema#",
  "",
];

const text = JSON.stringify;
const array = (items) => `[${items.join(",")}]`;
const object = (entries) => `{${entries.map(([key, value]) => `${text(key)}:${value}`).join(",")}}`;

export function generator({ pick, chance, times, below }) {
  const name = () => pick(chance(0.1) ? ODD_NAMES : NAMES);
  const names = () => text([...new Set(times(0, 3, name))]);
  const number = () => pick(chance(0.15) ? ODD_NUMBERS : NUMBERS);
  const count = () => String(below(4));
  const pattern = () => pick(chance(0.01) ? BROKEN_PATTERNS : PATTERNS);
  const boolean = () => pick(["true", "false"]);

  function value(depth = 3) {
    const kind = below(depth > 0 ? 12 : 5);
    if (kind === 0) return pick(["null", "true", "false"]);
    if (kind < 3) return number();
    if (kind < 5) return pick(STRINGS);
    if (kind < 8) return array(times(0, 4, () => value(depth - 1)));
    return object(times(0, 4, () => [name(), value(depth - 1)]));
  }

  function keywords(depth) {
    const one = () => schema(depth - 1);
    const list = () => array(times(1, 3, one));
    const map = (key) => () => object(times(1, 3, () => [key(), one()]));
    const closing = () => (chance(0.5) ? "false" : one());
    const leaves = {
      type: () => text(chance(0.7) ? pick(TYPES) : [...new Set(times(1, 3, () => pick(TYPES)))]),
      const: () => value(1),
      enum: () => array(times(chance(0.03) ? 0 : 1, chance(0.1) ? 20 : 4, () => value(1))),
      required: names,
      $ref: () => text(pick(chance(0.15) ? ODD_REFERENCES : REFERENCES)),
    };
    const limits = {
      ...Object.fromEntries(
        ["maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum"].map((key) => [key, number]),
      ),
      ...Object.fromEntries(
        ["Length", "Items", "Properties", "Contains"].flatMap((of) => [
          [`max${of}`, count],
          [`min${of}`, count],
        ]),
      ),
      multipleOf: () => pick(["1", "2", "0.5", "0.01", "3"]),
      pattern: () => text(pattern()),
      uniqueItems: () => pick(["true", "true", "false"]),
      format: () => '"date"',
      dependentRequired: () => object(times(1, 2, () => [name(), names()])),
      $dynamicAnchor: () => text(pick(["x", "y"])),
      $dynamicRef: () => text(pick(["#x", "#y", "#"])),
    };
    const rare = {
      $id: () => text(pick(IDS)),
      $anchor: () => text(pick(["x", "y"])),
      $recursiveRef: () => '"#"',
      $comment: () => '"c"',
      nullable: boolean,
      title: () => '"t"',
      default: () => value(1),
      constructor: () => "1",
      ...(chance(0.2) && { id: () => '"i"', $async: boolean, $recursiveAnchor: boolean }),
      ...(depth > 0 && {
        other: one,
        additionalItems: one,
        contentSchema: one,
        definitions: map(name),
        $defs: map(name),
      }),
    };
    const applicators = {
      ...{ allOf: list, anyOf: list, oneOf: list, prefixItems: list },
      ...Object.fromEntries(
        ["not", "if", "then", "else", "items", "contains", "propertyNames"].map((key) => [key, one]),
      ),
      ...{ additionalProperties: closing, unevaluatedProperties: closing, unevaluatedItems: closing },
      ...{ properties: map(name), patternProperties: map(pattern), dependentSchemas: map(name) },
      dependencies: () => object(times(1, 2, () => [name(), chance(0.5) ? names() : one()])),
    };
    return { leaves, limits, rare, applicators };
  }

  /** Keywords that act on each other, which a uniform draw would seldom bring together. */
  const FAMILIES = [
    [
      "properties",
      "patternProperties",
      "unevaluatedProperties",
      "anyOf",
      "oneOf",
      "allOf",
      "if",
      "then",
      "else",
      "$ref",
      "dependentSchemas",
    ],
    [
      "prefixItems",
      "items",
      "contains",
      "unevaluatedItems",
      "uniqueItems",
      "anyOf",
      "allOf",
      "if",
      "then",
      "$ref",
      "minContains",
      "maxContains",
    ],
    ["properties", "required", "additionalProperties", "propertyNames", "dependencies", "type", "items"],
    ["$ref", "$id", "$anchor", "$dynamicAnchor", "$dynamicRef", "items", "properties", "type", "$defs"],
  ];
  let family = [];

  function entries(depth) {
    const { leaves, limits, rare, applicators } = keywords(depth);
    const all = { ...leaves, ...limits, ...rare, ...(depth > 0 && applicators) };
    return times(chance(0.1) ? 0 : 1, depth > 0 ? 4 : 2, () => {
      const pool = chance(0.06)
        ? rare
        : pick(depth > 0 ? [leaves, limits, applicators, applicators] : [leaves, leaves, limits]);
      const related = family.filter((key) => Object.hasOwn(all, key));
      const key = pick(related.length > 0 && chance(0.8) ? related : Object.keys(pool));
      return [key, chance(0.003) ? value(1) : all[key]()];
    });
  }

  const schema = (depth) => (chance(0.1) ? pick(["true", "true", "false"]) : object(entries(depth)));

  function root() {
    family = chance(0.6) ? pick(FAMILIES) : [];
    const members = entries(1 + below(3));
    const definitions = object(["a", "b", "c"].map((key) => [key, schema(below(3))]));
    if (chance(0.1)) members.push(["$schema", text(pick(DIALECTS))]);
    if (chance(0.1)) members.push(["$id", text(pick(IDS))]);
    if (members.some(([, written]) => written.includes("#"))) members.push(["$defs", definitions]);
    return object(members);
  }

  return { schema: root, answer: () => value(3) };
}
