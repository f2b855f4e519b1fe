// tests/cases.rs judges the results. This only checks that the module gives the same ones as the native core.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { recordedCalls } from "../support/cases.js";

const misfit = await import("../../dist/misfit.js");
const checker = misfit.createChecker();
after(() => checker.close());

/** Makes one of the core's calls as a user of the module would. */
async function replay({ call, schema, answer, options }) {
  const [name, given] = typeof call === "string" ? [call, {}] : Object.entries(call)[0];
  switch (name) {
    case "explain":
    case "schemaOf":
    case "schemaTraits":
    case "checkProviders":
      return misfit[name](schema, { ...options, ...given });
    case "explainWith":
      return misfit.explainWith(schema, answer, given.part, options);
    case "fields":
      return misfit.fields(answer);
    case "providersMarkdown":
      return misfit.providersMarkdown(schema, given.target, { ...options, use: given.use });
    case "rewriteFor":
    case "attemptRewrite":
      return misfit[name](schema, given.target, { ...options, use: given.use, error: given.error });
    case "restore":
      return misfit.restore(schema, answer, given.target, { ...options, use: given.use, error: given.error });
    case "offerRestore":
      return misfit.offerRestore(schema, answer, options);
    case "retryPrompt":
      return misfit.retryPrompt(given);
    case "batch":
      return checker.batch(schema, [answer], { ...options });
    case "tool": {
      const { data, ...rest } = given;
      // With `dataText`, the module also asks the core for `valueText`, which the cases do not.
      const { valueText: _, ...result } = await misfit.schemaTool({ ...rest, dataText: data ?? undefined });
      return result;
    }
    default:
      return misfit[name](schema, answer, { ...options, ...given });
  }
}

const calls = recordedCalls();

for (const table of new Set(calls.map((made) => made.table))) {
  test(`the module gives the core's results for ${table}.toml`, async () => {
    for (const made of calls.filter((made) => made.table === table))
      assert.deepEqual(await replay(made), made.result, made.name);
  });
}
