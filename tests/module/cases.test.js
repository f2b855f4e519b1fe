// tests/cases.rs judges the results. This only checks that the module gives the same ones as the native core.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createChecker, retryPrompt, schemaTool } from "../../dist/misfit.js";
import { recordedCalls } from "../support/cases.js";

const checker = createChecker();
after(() => checker.close());

/** Makes one of the core's calls as a user of the module would. */
function replay({ call, schema, answer, options }) {
  const [name, given] = typeof call === "string" ? [call, {}] : Object.entries(call)[0];
  if (name === "retryPrompt") return retryPrompt(given);
  if (name === "tool") {
    const { data, ...rest } = given;
    return schemaTool({ ...rest, dataText: data ?? undefined });
  }
  const { target, ...more } = given;
  const between = [target, answer].filter((argument) => typeof argument === "string");
  return checker[name](schema, ...between, { ...options, ...more });
}

const calls = recordedCalls();

for (const table of new Set(calls.map((made) => made.table))) {
  test(`the module gives the core's results for ${table}.toml`, async () => {
    for (const made of calls.filter((made) => made.table === table))
      assert.deepEqual(await replay(made), made.result, made.name);
  });
}
