// Runs the tables in tests/cases across the real boundary. tests/cases.rs runs them on the core.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { check, createChecker, repair, retryPrompt, schemaTool } from "../../dist/misfit.js";
import { CASE_FILES, casesIn, fits } from "../support/cases.js";
import { faults, issueCodes, selected } from "../support/helpers.js";

const checker = createChecker();
after(() => checker.close());

/** What a case must give exactly. */
const SUMMARIES = {
  outcome: ({ outcome }) => outcome,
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
  repaired: (_, { schema, answer, options }) => repair(schema, answer, options)?.text ?? false,
};

/** What a case gives an outline of. */
const RESULTS = {
  report: (report) => report,
  repair: (_, { schema, answer, options }) => repair(schema, answer, options),
  filled: (_, { schema, answer, options }) => checker.fillDefaults(schema, answer, options),
  explanation: (_, { schema, options }) => checker.explain(schema, options),
  retry: retryPrompt,
  result: (_, { schema, answer, call }) => schemaTool({ ...call, schema, dataText: answer }),
};

/** A copy in which each span has the `text` that it selects. */
function withSpanTexts(value, { schema, answer, options }) {
  const sourceOfSpanIn = (owner) => {
    if (owner.document !== undefined) return options.documents[owner.document];
    return owner.fatal !== undefined || owner.about === "schema" ? schema : answer;
  };
  return JSON.parse(JSON.stringify(value), function (key, field) {
    if (key === "span") return { ...field, text: selected(sourceOfSpanIn(this), field) };
    if (key === "schemaSpan") return { ...field, text: selected(schema, field) };
    return field;
  });
}

async function assertHolds(trial, expectations) {
  const report = check(trial.schema, trial.answer, trial.options);
  for (const [key, expected] of Object.entries(expectations)) {
    const difference = (found) =>
      `${key} is ${JSON.stringify(found)}, not ${JSON.stringify(expected)}\n${trial.schema}\n${trial.answer}`;
    if (key === "says") {
      const words = [...report.notes, ...report.schemaIssues].map(({ message }) => message).join("\n");
      assert.ok(words.includes(expected), difference(words));
    } else if (key === "note") {
      const notes = withSpanTexts(report.notes, trial);
      assert.ok(
        notes.some((note) => fits(note, expected)),
        difference(notes),
      );
    } else if (key in RESULTS) {
      const found = withSpanTexts(await RESULTS[key](report, trial), trial);
      assert.ok(fits(found, expected), difference(found));
    } else {
      const found = SUMMARIES[key](report, trial);
      assert.deepEqual(found, expected, difference(found));
    }
  }
}

for (const file of CASE_FILES) {
  for (const { name, trials, expected } of casesIn(file)) {
    test(`${file}: ${name}`, async () => {
      for (const trial of trials) await assertHolds(trial, expected);
    });
  }
}
