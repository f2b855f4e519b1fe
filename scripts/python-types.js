// Turns the TypeScript declarations that Rust generates into the Python package's result classes.

/** What the package's functions give or take. Every type that these lead to is written too. */
const ROOTS =
  "Report Repair Rewrite ProviderReport PlainSchema BatchSummary Failure Comparison Draft Decider Use".split(
    " ",
  );
/** These have methods, in a class of misfit/_methods.py. */
const WITH_METHODS = ["Report", "Verdict", "Repair", "ProviderReport", "BatchSummary", "Comparison"];
/** TypeScript has one type of number. Every other field holds integers. */
const FRACTIONS = ["difference", "interval", "pValue"];
/** Where Python differs from JavaScript, and one name that is Ajv's and so keeps its spelling. */
const REPLACEMENTS = [
  [
    /"""A place in a text\..*"""/,
    '"""A place in a text. What stands there is `text[span.start : span.end]`."""',
  ],
  [/UTF-16 units/g, "characters"],
  ["`validate_formats`", "`validateFormats`"],
  ['"nested", "table"]', '"nested", "table", "given"]'],
];

/** As in ruff.toml. */
const LINE_LENGTH = 110;

const HEADER = `# Written by \`node scripts/types.js\` from the Rust types of the same names. Edit those.
"""The types of Misfit's results. A field that the JSON leaves out is \`None\`, \`False\` or empty."""

from __future__ import annotations

from typing import Literal

from . import _methods
from ._result import Result
`;

/**
 * @typedef {{ name: string, doc: string, isOptional: boolean, type: Type }} Field
 * @typedef {{ literal: string } | { name: string } | { options: Type[] } | { fields: Field[] }
 *   | { container: string, of: Type[] }} Type
 */

/** @param {string} declarations */
export function forPython(declarations) {
  const declared = parse(declarations);
  const wanted = new Set(ROOTS);
  /** @type {[string[], string[]]} */
  const [aliases, classes] = [[], []];

  /** @type {(type: Type, number?: string) => string} */
  function annotation(type, number = "int") {
    if ("literal" in type) return `Literal[${type.literal}]`;
    if ("fields" in type) return "dict[str, str]";
    if ("of" in type)
      return `${type.container}[${type.of.map((inner) => annotation(inner, number)).join(", ")}]`;
    if ("options" in type) {
      const options = new Set(type.options.map((option) => annotation(option, number)));
      return [...options].join(" | ").replaceAll("] | Literal[", ", ");
    }
    const primitive = { string: "str", boolean: "bool", number }[type.name];
    if (!primitive) wanted.add(type.name);
    return primitive ?? type.name;
  }

  /** @param {Field} field */
  function attribute({ name, doc, isOptional, type }) {
    const present = annotation(type, FRACTIONS.includes(name) ? "float" : "int");
    const orNone = isOptional && !/^(list|dict|bool)\b/.test(present) ? " | None" : "";
    return `    ${snakeCase(name)}: ${present}${orNone}\n${docstring(doc, "    ")}`;
  }

  // The set grows while it is read.
  for (const name of wanted) {
    const declaration = declared.get(name);
    if (!declaration) throw new Error(`Rust declares no type ${name}.`);
    const { doc, type } = declaration;
    const fields = fieldsOf(type);
    if (fields) {
      const base = WITH_METHODS.includes(name) ? `_methods.${name}Methods` : "Result";
      classes.push(
        `\n\nclass ${name}(${base}):\n${docstring(doc, "    ")}\n${fields.map(attribute).join("")}`,
      );
    } else {
      aliases.push(`\n${wrapped(`${name} = ${annotation(type)}`)}\n${docstring(doc, "")}`);
    }
  }
  const text = [HEADER, ...aliases.sort(), ...classes.sort()].join("");
  return REPLACEMENTS.reduce((text, [old = "", fresh]) => text.replace(old, String(fresh)), text);
}

/**
 * The fields of an object. A union of objects becomes one class, in which a field that some lack is optional.
 * @param {Type} type
 * @returns {Field[] | undefined}
 */
function fieldsOf(type) {
  if ("fields" in type) return type.fields;
  if (!("options" in type && type.options.every((option) => "fields" in option))) return undefined;
  const all = type.options.flatMap((option) => option.fields);
  return [...new Set(all.map(({ name }) => name))].map((name) => {
    const copies = all.filter((field) => field.name === name);
    return {
      name,
      doc: copies
        .map(({ doc }) => doc)
        .join(" Or: ")
        .replace(/^( Or: )+$/, ""),
      isOptional: copies.length < type.options.length || copies.some((copy) => copy.isOptional),
      type: { options: copies.map((copy) => copy.type) },
    };
  });
}

/**
 * A `Literal` that is too long for its line gets a line for each value, as ruff would give it.
 * @param {string} line
 */
function wrapped(line) {
  if (line.length <= LINE_LENGTH) return line;
  return line.replace("[", "[\n    ").replaceAll(", ", ",\n    ").replace(/\]$/, ",\n]");
}

/** @param {string} name */
const snakeCase = (name) => name.replace(/(?<=[a-z])[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/**
 * The first paragraph of a comment. The others are examples in Rust, or are about Rust.
 * @param {string} comment
 * @param {string} indent
 */
function docstring(comment, indent) {
  const [first = ""] = comment
    .replace(/\/\*\*|\*\/|^ *\* ?(?!\/)/gm, "")
    .trim()
    .split("\n\n");
  const words = first
    .replace(/\s+/g, " ")
    .replace(/`(\w+\.)?([a-z]\w*)`/g, (_, owner = "", name) => `\`${owner}${snakeCase(name)}\``);
  return words && `${indent}"""${words.replaceAll("\\", "\\\\").replace(/"$/, '\\"')}"""\n`;
}

/**
 * Reads the little of TypeScript's syntax that the generator writes.
 * @param {string} source
 */
function parse(source) {
  const tokens = source.replace(/^\/\/.*/gm, "").match(/\/\*\*[\s\S]*?\*\/|"[^"]*"|\w+|\S/g) ?? [];
  let position = 0;
  const next = () => tokens[position++] ?? "";
  const skip = (/** @type {string} */ token) => tokens[position] === token && Boolean(next());
  const comment = () => (tokens[position]?.startsWith("/**") ? next() : "");

  /** @type {() => Type} */
  function union() {
    skip("|");
    const options = [single()];
    while (skip("|")) options.push(single());
    return options.length > 1 ? { options } : /** @type {Type} */ (options[0]);
  }

  /** @type {(end: string) => Type[]} */
  function listUntil(end) {
    const types = [];
    while (!skip(end)) {
      types.push(union());
      skip(",");
    }
    return types;
  }

  /** @type {() => Type} */
  function single() {
    const token = next();
    if (token.startsWith('"')) return { literal: token };
    if (token === "[") return { container: "tuple", of: listUntil("]") };
    if (token === "{") return skip("[") ? mapped() : object();
    if (!/^\w/.test(token)) throw new Error(`A type cannot start with "${token}".`);
    return skip("<")
      ? { container: token === "Array" ? "list" : "dict", of: listUntil(">") }
      : { name: token };
  }

  /** The rest of `{ [key in Name]?: Value }`. @type {() => Type} */
  function mapped() {
    position += ["key", "in"].length;
    const key = listUntil("]");
    skip("?");
    skip(":");
    return { container: "dict", of: [...key, ...listUntil("}")] };
  }

  /** @type {() => Type} */
  function object() {
    const fields = [];
    while (!skip("}")) {
      const [doc, name, isOptional] = [comment(), next(), skip("?")];
      skip(":");
      fields.push({ doc, name, isOptional, type: union() });
      skip(";");
    }
    return { fields };
  }

  /** @type {Map<string, { doc: string, type: Type }>} */
  const declared = new Map();
  while (position < tokens.length) {
    const [doc, _export, _type, name, _equals] = [comment(), next(), next(), next(), next()];
    declared.set(name, { doc, type: union() });
    skip(";");
  }
  return declared;
}
