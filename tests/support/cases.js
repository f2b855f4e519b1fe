// Reads the tables in tests/cases. Their README has the keys, and the rules for outlines.
import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";

const folder = new URL("../cases/", import.meta.url);

export const CASE_FILES = fs.readdirSync(folder).filter((name) => name.endsWith(".toml"));

/** Each case of a file, with a trial for each of its schemas and answers. */
export function casesIn(file) {
  const table = structuredClone(parse(fs.readFileSync(new URL(file, folder), "utf8")));
  return table.case.map((row) => {
    const { name, schema = table.schema, answer = table.answer, ...rest } = row;
    const { schemas = [schema], answers = [answer], options, call, ...expected } = rest;
    const trials = schemas.flatMap((schema) => answers.map((answer) => ({ schema, answer, options, call })));
    return { name, trials, expected };
  });
}

export function fits(found, outline) {
  if (typeof outline === "string") {
    return typeof found === "string" ? hasWords(found, outline) : isJsonOf(found ?? null, outline);
  }
  if (typeof outline !== "object") return found === outline;
  if (typeof found !== "object" || found === null) return false;
  if (Array.isArray(outline) && found.length !== outline.length) return false;
  return Object.entries(outline).every(([key, field]) => fits(found[key], field));
}

function hasWords(text, words) {
  const pieces = words.split("…").map((piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return new RegExp(`^${pieces.join(".*")}$`, "s").test(text);
}

function isJsonOf(value, json) {
  try {
    return isDeepStrictEqual(value, JSON.parse(json));
  } catch {
    return false;
  }
}
