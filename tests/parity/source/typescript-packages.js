// Compares Misfit with ts-json-schema-generator on the types that installed packages declare.
// node tests/parity/source/typescript-packages.js FOLDER FILE…, where FOLDER/node_modules has that generator.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { schemaOf } from "../../../dist/misfit.js";

const [folder, ...files] = process.argv.slice(2);
const generators = createRequire(path.resolve(folder, "node_modules/_"))("ts-json-schema-generator");
const DEPTH = 6;

/** What a schema asks for, without references, annotations or a choice of spelling: a sorted list of options. */
function options(schema, root, depth = 0) {
  if (schema.$ref) {
    const keys = schema.$ref.split("/").slice(1).map(decodeURIComponent);
    return options(
      keys.reduce((node, key) => node[key], root),
      root,
      depth,
    );
  }
  if (schema.anyOf) {
    const each = new Set(schema.anyOf.flatMap((one) => options(one, root, depth)));
    return [...each].filter((one) => !(one.startsWith('"') && each.has("string"))).sort();
  }
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (values) return [...new Set(values.map((value) => JSON.stringify(value)))].sort();
  const inner = (part) => (part && depth < DEPTH ? options(part, root, depth + 1).join("|") : "any");
  const describe = (type) => {
    if (type === "array") return `[${[schema.prefixItems ?? schema.items].flat().map(inner)}]`;
    if (type !== "object") return type;
    const field = ([key, part]) => `${key}${schema.required?.includes(key) ? "" : "?"}:${inner(part)}`;
    return `{${Object.entries(schema.properties ?? {})
      .map(field)
      .sort()};${inner(schema.additionalProperties)}}`;
  };
  return [schema.type ?? "any"].flat().map(describe).sort();
}

const config = { ...generators.DEFAULT_CONFIG, skipTypeCheck: true, additionalProperties: true };
const tally = {};
for (const file of files) {
  const code = fs.readFileSync(file, "utf8");
  const generator = generators.createGenerator({ ...config, path: file });
  for (const [, name] of code.matchAll(/^export (?:interface|type) (\w+) /gm)) {
    const read = schemaOf(code, { tool: name });
    let result = "says what is unread";
    if (!read?.unread.length) {
      const [expected, found] = [generator.createSchema(name), JSON.parse(read?.text ?? "{}")];
      result = `${options(expected, expected)}` === `${options(found, found)}` ? "the same" : "different";
      if (result === "different") console.log(file, name);
    }
    tally[result] = (tally[result] ?? 0) + 1;
  }
}
console.log(tally);
