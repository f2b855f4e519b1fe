// Plays a model whose answers a provider holds to a rewritten schema. It knows nothing of the original.

const FORMATTED = {
  date: "2026-03-01",
  "date-time": "2026-03-01T09:30:00Z",
  duration: "P1D",
  email: "ada@example.com",
  uri: "https://example.com/",
  uuid: "7f1c1f0e-52a4-4d6b-9a55-0c2f6f3d8e11",
};
const WORDS = ["AB", "CDE", "12345", "word", "{}", "null"];
const DEEPEST = 6;

const leastItems = ({ minItems, description }) => description?.match(/minItems: (\d+)/)?.[1] ?? minItems;

export function answerTo(root, random) {
  const { below: upTo, chance, pick } = random;

  function string({ format, pattern, description = "" }) {
    // A model reads descriptions, too.
    const named = format ?? description.match(/format: ([\w-]+)/)?.[1];
    if (named in FORMATTED) return FORMATTED[named];
    const listed = description.match(/enum: (\[.*\])/)?.[1];
    if (listed) return pick(JSON.parse(listed));
    if (description.includes("written as a string")) return JSON.stringify({ list: [upTo(10), null] });
    return pick(WORDS.filter((word) => new RegExp(pattern ?? "", "u").test(word))) ?? "";
  }

  function value(schema, depth) {
    const below = (inner) => value(inner, depth + 1);
    const choose = (list, isNull) => (depth > DEEPEST && list.find(isNull)) || pick(list);
    if (schema.$ref)
      return value(
        schema.$ref
          .split("/")
          .slice(1)
          .reduce((node, key) => node[key], root),
        depth,
      );
    if ("const" in schema) return schema.const;
    if (schema.enum) return pick(schema.enum);
    // A Decimal is a number or a string, and its schema does not say which strings.
    if (schema.anyOf?.map(({ type }) => type).join() === "number,string") return pick([1.5, "2.50"]);
    if (schema.anyOf)
      return value(
        choose(schema.anyOf, ({ type }) => type === "null"),
        depth,
      );
    switch (choose([schema.type].flat(), (type) => type === "null")) {
      case "object": {
        // Pydantic needs a union's tag even where its schema calls that optional.
        const isGiven = ([name, inner]) =>
          schema.required?.includes(name) || "const" in inner || (depth <= DEEPEST && chance(0.5));
        const given = Object.entries(schema.properties ?? {}).filter(isGiven);
        return Object.fromEntries(given.map(([name, inner]) => [name, below(inner)]));
      }
      case "array":
        if (schema.description?.includes("prefixItems")) return schema.items.anyOf.map(below);
        return Array.from({ length: leastItems(schema) ?? (depth > DEEPEST ? 0 : upTo(3)) }, () =>
          below(schema.items),
        );
      case "string":
        return string(schema);
      case "integer":
      case "number":
        return 1 + upTo(3);
      case "boolean":
        return chance(0.5);
      default:
        return null;
    }
  }

  return JSON.stringify(value(root, 0));
}
