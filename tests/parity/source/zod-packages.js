// Compares Misfit with Zod on the definitions in installed packages. It runs those definitions, so trust the packages.
// node tests/parity/source/zod-packages.js FOLDER, where FOLDER/node_modules has the packages and acorn.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { isDeepStrictEqual as same } from "node:util";
import { z } from "zod";
import { schemaOf } from "../../../dist/misfit.js";

const folder = path.resolve(process.argv[2], "node_modules");
const acorn = createRequire(`${folder}/`)("acorn");

function* nodesIn(node, isLeaf = () => false) {
  yield node;
  if (isLeaf(node)) return;
  for (const [key, value] of Object.entries(node)) {
    if ((key === "property" || key === "key") && !node.computed) continue;
    for (const child of [value].flat()) if (child?.type) yield* nodesIn(child, isLeaf);
  }
}

/** Each outermost call of Zod's, after the file's own declarations that it needs. */
function* definitionsIn(text) {
  const program = acorn.parse(text, { ecmaVersion: "latest", sourceType: "module" });
  const code = (node) => text.slice(node.start, node.end);
  const statements = program.body.map((statement) => statement.declaration ?? statement);
  const imports = statements.filter(
    (it) => it.type === "ImportDeclaration" && /^zod(\/v\d)?$/.test(it.source.value),
  );
  const specifiers = imports
    .flatMap((it) => it.specifiers)
    .filter((it) => (it.imported?.name ?? "z") === "z");
  const namespaces = new Set(specifiers.map((it) => it.local.name));
  const declarations = statements.flatMap(
    (it) => it.declarations ?? (it.type === "FunctionDeclaration" ? [it] : []),
  );
  const declared = new Map(declarations.map((it) => [it.id?.name, it]));
  const startsWithZod = (node, depth = 0) => {
    while (node?.callee ?? node?.object) node = node.callee ?? node.object;
    return (
      namespaces.has(node?.name) ||
      (depth < 9 && !!node && startsWithZod(declared.get(node.name)?.init, depth + 1))
    );
  };
  const isUse = (call) => /^(parse|safeParse|registry|toJSONSchema)/.test(call.callee.property?.name);
  const isSchema = (node) => node.type === "CallExpression" && startsWithZod(node) && !isUse(node);
  for (const call of [...nodesIn(program, isSchema)].filter(isSchema)) {
    const own = declarations.find((it) => it.init === call);
    const [needed, names] = [new Set([own ?? call]), new Set()];
    for (const part of needed) {
      for (const { name } of nodesIn(part)) {
        if (namespaces.has(name)) names.add(name);
        else if (name && declared.has(name)) needed.add(declared.get(name));
      }
    }
    needed.delete(call);
    const lines = [...needed]
      .sort((a, b) => a.start - b.start)
      .map((it) => (it.body ? code(it) : `var ${code(it)};`));
    if (!own) lines.push(`const Root = ${code(call)};`);
    yield { names: [...names], body: lines.join("\n"), root: own?.id.name ?? "Root", own: code(call) };
  }
}

function* allDefinitions() {
  const seen = new Set();
  for (const file of fs.readdirSync(folder, { recursive: true }).sort()) {
    if (!/\.m?js$/.test(file) || /(^|\/)zod\//.test(file) || !fs.statSync(path.join(folder, file)).isFile())
      continue;
    const text = fs.readFileSync(path.join(folder, file), "utf8");
    if (!/^import .* from ["']zod/m.test(text)) continue;
    for (const definition of definitionsIn(text)) {
      const key = definition.own.replace(/\bz\d+\b/g, "z").replace(/\s/g, "");
      // A lone `z.string()` would flatter the figure.
      if (!seen.has(key) && key.includes("({")) yield { file, ...definition };
      seen.add(key);
    }
  }
}

const tally = {};
for (const { file, names, body, root } of allDefinitions()) {
  const source = `${names.map((name) => `import { z as ${name} } from "zod";`).join("\n")}\n${body}`;
  const read = schemaOf(source, { tool: root });
  let result;
  try {
    const schema = new Function(...names, `${body}\nreturn ${root};`)(...names.map(() => z));
    const printed = { ...z.toJSONSchema(schema, { io: "input" }) };
    if (read && same(JSON.parse(read.text), printed)) result = "stands alone: the same schema";
    else
      result = `stands alone: ${read?.unread.length ? "another schema, and says what is unread" : "WRONG"}`;
  } catch (error) {
    if (error.name !== "ReferenceError") result = "Zod prints no schema";
    else result = `needs another file: ${read?.unread.length ? "says what is unread" : "SILENT"}`;
  }
  if (/WRONG|SILENT|another schema/.test(result))
    console.log(file, root, result, read?.unread[0]?.message ?? "");
  tally[result] = (tally[result] ?? 0) + 1;
}
console.log(tally);
