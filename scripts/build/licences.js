// The licences of the packages that a bundle holds.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { output, root } from "../run.js";
import { TARGET } from "../setup.js";

/** @typedef {{ name: string, folder: string | undefined, declared?: string }} Package */

const COPYRIGHT = /^\W*copyright (\(c\)|©|\d{4}).*$/gim;
/** Where a package offers a choice, the first of these is taken. */
const LICENCE_FILES = [/^licen[cs]e.(mit|boost)/i, /^licen[cs]e(\.\w+)?$/i, /^licen[cs]e.apache/i];

/**
 * The npm packages that these bundled files come from.
 * @param {string[]} files
 * @returns {Package[]}
 */
export function packagesOf(files) {
  const folders = files.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => ({
    name: folder.split("node_modules/").at(-1) ?? folder,
    folder: path.resolve(root, folder),
  }));
}

/**
 * The crates that the WebAssembly is built from, but for this workspace's own.
 * @returns {Package[]}
 */
export function cratesOfCore() {
  const what = ["--package=misfit-worker", `--target=${TARGET}`, "--edges=normal,no-proc-macro"];
  const tree = output("cargo", "tree", "--locked", ...what, "--prefix=none", "--format={p}|{l}|");
  if (!tree) throw new Error("cargo tree could not list the core's crates.");
  const sources = path.join(process.env.CARGO_HOME ?? path.join(os.homedir(), ".cargo"), "registry", "src");
  const registries = fs.existsSync(sources) ? fs.readdirSync(sources) : [];
  const lines = new Set(tree.match(/^\S+ v[^\s|]+\|.*\|/gm));
  return [...lines].sort().map((line) => {
    const [name = "", version, declared] = line.split(/ v(?=\d)|\|/);
    const folders = registries.map((registry) => path.join(sources, registry, `${name}-${version}`));
    return { name, folder: folders.find(fs.existsSync), declared };
  });
}

/**
 * Each licence's text once, below the packages that have it and their copyright lines.
 * @param {Package[]} packages
 */
export function licencesOf(packages) {
  /** @type {Map<string, Set<string>>} */
  const holdersByTerms = new Map();
  for (const bundled of packages) {
    for (const text of licenceTextsOf(bundled)) {
      const terms = text.replace(COPYRIGHT, "").replace(/\s+/g, " ").trim();
      const holder = [bundled.name, ...(text.match(COPYRIGHT) ?? [])].map((line) => line.trim()).join(". ");
      holdersByTerms.set(terms, (holdersByTerms.get(terms) ?? new Set()).add(holder));
    }
  }
  return [...holdersByTerms]
    .map(([terms, holders]) => `${[...holders].join("\n")}\n\n${terms}\n`)
    .join("\n---\n\n");
}

/**
 * Unicode's licence for its tables applies beside the chosen one. Some crates are published with no licence file.
 * @param {Package} bundled
 */
function licenceTextsOf({ name, folder, declared }) {
  const files = folder ? fs.readdirSync(folder).sort() : [];
  const [chosen] = LICENCE_FILES.flatMap((pattern) => files.filter((file) => pattern.test(file)));
  if (!folder || !chosen) {
    if (!declared) throw new Error(`${name} is bundled, but has no licence file.`);
    return [`Copyright their authors, under the licence ${declared}.`];
  }
  const applying = [chosen, ...files.filter((file) => /^licen[cs]e.unicode/i.test(file))];
  return applying.map((file) => fs.readFileSync(path.join(folder, file), "utf8"));
}
