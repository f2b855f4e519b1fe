// Runs the tables in tests/cases across the real boundary. tests/cases.rs runs them on the core.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { parse } from "smol-toml";
import { check, repair } from "../../dist/misfit.js";
import { faults, issueCodes } from "../support/helpers.js";

const folder = new URL("../cases/", import.meta.url);

const OBSERVATIONS = {
  status: ({ status }) => status,
  cause: ({ cause }) => cause,
  verdict: ({ verdict }) => verdict.outcome,
  faults,
  messages: ({ violations }) => violations.map(({ message }) => message),
  hints: ({ violations }) => violations.map(({ hint }) => hint?.kind ?? ""),
  notes: ({ notes }) => notes.filter(({ severity }) => severity !== "info").map(({ kind }) => kind),
  issues: issueCodes,
  offers: ({ notes }) => notes.flatMap(({ at }) => at ?? []),
  parts: ({ parts = [] }) => parts.map(({ label, report }) => `${label} ${report.cause}`),
};

for (const file of fs.readdirSync(folder).filter((name) => name.endsWith(".toml"))) {
  const table = parse(fs.readFileSync(new URL(file, folder), "utf8"));
  for (const { name, schema = table.schema, answer, options, repaired, says, ...expected } of table.case) {
    test(`${file}: ${name}`, () => {
      const report = check(schema, answer, options);
      const observed = Object.keys(expected).map((key) => [key, OBSERVATIONS[key](report)]);
      assert.deepEqual(Object.fromEntries(observed), expected);
      if (repaired !== undefined) assert.equal(repair(schema, answer, options)?.text ?? false, repaired);
      const words = [...report.notes, ...report.schemaIssues].map(({ message }) => message).join("\n");
      if (says !== undefined) assert.ok(words.includes(says), words);
    });
  }
}
