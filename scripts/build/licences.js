import fs from "node:fs";
import path from "node:path";
import { root } from "../run.js";

/**
 * The licence of each package that these bundled files come from.
 * @param {string[]} files
 */
export function licencesOf(files) {
  const packages = new Set(
    files.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const sections = [...packages].sort().map((folder) => {
    const licence = fs.readdirSync(path.resolve(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!licence) throw new Error(`${folder} is bundled, but has no licence file.`);
    const text = fs.readFileSync(path.resolve(root, folder, licence), "utf8");
    return `=== ${folder.split("node_modules/").at(-1)} ===\n\n${text.trim()}\n`;
  });
  return sections.join("\n");
}
