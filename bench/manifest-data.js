// Real configuration files: the package.json files in node_modules, and a schema for them.
import fs from "node:fs";
import path from "node:path";
import { root } from "../scripts/run.js";

const text = { type: "string" };
const texts = { type: "array", items: text };
const textsByName = { type: "object", additionalProperties: text };
const textOr = (/** @type {Record<string, object>} */ properties) => ({
  anyOf: [text, { type: "object", properties }],
});

/** It names only some of their keys, as is usual for such files. */
export const MANIFEST_SCHEMA = JSON.stringify({
  type: "object",
  required: ["name", "version"],
  properties: {
    name: { type: "string", maxLength: 214, pattern: "^(@[a-z0-9._-]+/)?[a-z0-9._-]+$" },
    version: text,
    description: text,
    license: text,
    type: { enum: ["commonjs", "module"] },
    keywords: texts,
    files: texts,
    author: textOr({ name: text, email: text, url: text }),
    repository: textOr({ type: text, url: text }),
    scripts: textsByName,
    dependencies: textsByName,
    devDependencies: textsByName,
  },
});

export function manifestTexts() {
  const folder = path.join(root, "node_modules");
  return fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(file) === "package.json")
    .map((file) => fs.readFileSync(path.join(folder, file), "utf8"));
}
