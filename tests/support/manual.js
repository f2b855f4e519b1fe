import fs from "node:fs";
import path from "node:path";
import { root } from "../../scripts/run.js";

/** The fenced blocks of a page in docs/. A fence may name its block: ```json answer.json */
export function examplesOf(page) {
  const text = fs.readFileSync(path.join(root, "docs", page), "utf8");
  const blocks = text.matchAll(/^(`{3,})(\w+) ?(.*)\n([\s\S]*?)^\1$/gm);
  return Array.from(blocks, ([, , language, name, body]) => ({ language, name, body }));
}

export function exampleOf(page, name) {
  const example = examplesOf(page).find((block) => block.name === name);
  if (!example) throw new Error(`docs/${page} has no example named ${name}.`);
  return example.body;
}
