// Rewrites held to what they claim, and to OpenAI's own SDK.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { toStrictJsonSchema } from "openai/lib/transform";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { zodToJsonSchema } from "zod-to-json-schema";
import { attemptRewrite, check, checkProviders, compile, rewriteFor } from "../../dist/misfit.js";
import { range } from "../support/helpers.js";
import { seeded } from "../support/random.js";
import { models } from "./gates/models.js";
import { generator } from "./generate.js";

const TARGETS = Object.keys(checkProviders("{}").targets);
const RANDOM_SCHEMAS = Number(process.env.MISFIT_REWRITES ?? 150);

const schemasIn = (file) =>
  fs
    .readFileSync(new URL(file, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).schema);

function zodSchemas() {
  const Category = z.object({
    name: z.string(),
    get children() {
      return z.array(Category).optional();
    },
  });
  const written = [
    Category,
    z.array(Category),
    z.object({ mail: z.email(), site: z.url().nullish(), meta: z.json(), any: z.unknown().optional() }),
    z.intersection(z.object({ a: z.string() }), z.object({ b: z.int().optional() })),
    z.looseObject({ id: z.string().meta({ id: "Id", description: "The key" }).optional() }),
  ];
  const generated = range(60, (seed) => models(seeded(seed), "zod").root.zod);
  const settings = [{}, { io: "input", reused: "ref" }, { target: "draft-7" }];
  return [...written, ...generated].flatMap((model) => settings.map((some) => z.toJSONSchema(model, some)));
}

function zod3Schemas() {
  const place = z3.object({
    at: z3.tuple([z3.number(), z3.number().positive()]),
    note: z3.string().nullable(),
  });
  const trip = z3.object({
    from: place,
    to: place.optional().describe("Where it ends"),
    tags: z3.set(z3.string()),
  });
  return [{}, "Trip", { target: "openApi3" }].map((settings) => zodToJsonSchema(trip, settings));
}

const LIBRARIES = {
  "Zod 4": zodSchemas(),
  "Zod 3": zod3Schemas(),
  Pydantic: [...schemasIn("rewrites/pydantic.jsonl"), ...schemasIn("gates/pydantic.jsonl")],
};

for (const [library, schemas] of Object.entries(LIBRARIES)) {
  test(`OpenAI's toStrictJsonSchema takes the rewrite of each schema from ${library}`, () => {
    const throws = (schema) => {
      try {
        return !toStrictJsonSchema(schema);
      } catch {
        return true;
      }
    };
    assert.ok(schemas.filter(throws).length > schemas.length / 4, "the originals are too easy");
    for (const schema of schemas) {
      const { text } = rewriteFor(JSON.stringify(schema), "openai");
      assert.doesNotThrow(() => toStrictJsonSchema(JSON.parse(text)), text);
    }
  });

  test(`every target has a rewrite of each schema from ${library}`, () => {
    for (const [index, schema] of schemas.entries()) {
      for (const target of TARGETS) {
        const result = attemptRewrite(JSON.stringify(schema), target, { use: index % 2 ? "tool" : "format" });
        assert.match(result.after?.outcome ?? result.reason, /^(accepted|doubtful)$/, JSON.stringify(schema));
      }
    }
  });
}

const faultsOf = (schema, options) =>
  check(schema, "0", options)
    .schemaIssues.filter(({ fatal }) => fatal)
    .map(({ code }) => code);

test("on random schemas a rewrite is accepted, is usable, is final, and changes statuses only as it says", () => {
  let compared = 0;
  for (const seed of range(RANDOM_SCHEMAS)) {
    const generate = generator(seeded(seed));
    // As a property, since most targets would wrap a root of any type, after which no answer compares.
    const written = generate.schema();
    const isWrapped = !written.includes("#") && !written.includes("$schema");
    const schema = isWrapped ? `{"type":"object","properties":{"a":${written}},"required":["a"]}` : written;
    const answers = range(25, () => (isWrapped ? `{"a":${generate.answer()}}` : generate.answer()));
    const original = compile(schema, { unwrap: false });
    const statuses = answers.map((answer) => original.check(answer).status);
    for (const target of TARGETS) {
      const options = { unwrap: false, use: seed % 2 ? "tool" : "format" };
      const rewrite = rewriteFor(schema, target, options);
      if (!rewrite) continue;
      const context = `seed ${seed}, ${target}\n${schema}\n${rewrite.text}`;
      assert.notEqual(rewrite.after.outcome, "refused", context);
      assert.deepEqual(rewriteFor(rewrite.text, target, options)?.changes, [], context);
      const claims = new Set(rewrite.changes.map(({ effect }) => effect));
      // The dialect is read only where pastes are unwrapped.
      const reading = { unwrap: target === "gemini-openapi" };
      if (claims.size > 0) {
        // A loop of dynamic references shows only while an answer is checked, so the original's may stay.
        const mayStay = (code) =>
          code.includes("pattern") ||
          (code === "reference-loop" && faultsOf(schema, { unwrap: false }).includes(code));
        assert.deepEqual(
          faultsOf(rewrite.text, reading).filter((code) => !mayStay(code)),
          [],
          context,
        );
      }
      if (claims.has("re-encodes")) continue;
      const rewritten = compile(rewrite.text, reading);
      for (const [index, answer] of answers.entries()) {
        const { status } = rewritten.check(answer);
        if (statuses[index] === "valid" && !claims.has("narrows"))
          assert.notEqual(status, "invalid", `${context}\n${answer}`);
        if (statuses[index] === "invalid" && !claims.has("widens"))
          assert.notEqual(status, "valid", `${context}\n${answer}`);
        compared += 1;
      }
      rewritten.free();
    }
    original.free();
  }
  assert.ok(compared > RANDOM_SCHEMAS * 50, `only ${compared} answers were compared`);
});
