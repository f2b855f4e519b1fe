// Real configuration files: the package.json files in node_modules. The schema names only some of their keys,
// as is usual for such files.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { root } from "../scripts/run.js";
import { misfit } from "./module.js";
import { ajvPeer } from "./peers.js";
import { printRace, race } from "./race.js";

const text = { type: "string" };
const texts = { type: "array", items: text };
const textsByName = { type: "object", additionalProperties: text };
const textOr = (/** @type {Record<string, object>} */ properties) => ({
  anyOf: [text, { type: "object", properties }],
});

const SCHEMA = JSON.stringify({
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

export function manifests() {
  const [schema, validate] = [misfit.compile(SCHEMA), ajvPeer(SCHEMA)];
  const folder = path.join(root, "node_modules");
  const answers = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(file) === "package.json")
    .map((file) => fs.readFileSync(path.join(folder, file), "utf8"))
    .filter((answer) => validate(answer) === null);
  const passAll = (/** @type {(answer: string) => boolean} */ passes) => () =>
    assert.ok(answers.every(passes));
  const contestants = {
    "Misfit check": passAll((answer) => schema.check(answer).verdict.outcome === "accepted"),
    "Misfit verdict": passAll((answer) => schema.verdict(answer).outcome === "accepted"),
    Ajv: passAll((answer) => validate(answer) === null),
  };
  const title = `Manifests: ${answers.length} valid package.json files, under one compiled schema`;
  printRace(title, race(contestants, 200), answers.length);
}
