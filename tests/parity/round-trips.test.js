// A library's schema goes out through a rewrite, an answer comes back through `restore`, and the library judges it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { z } from "zod";
import { check, restore, rewriteFor } from "../../dist/misfit.js";
import { pythonWithPydantic } from "../../scripts/python.js";
import { range } from "../support/helpers.js";
import { seeded } from "../support/random.js";
import { answerTo } from "./rewrites/answers.js";

const TARGETS = ["openai", "anthropic", ["openai", "anthropic", "gemini"]];
const ANSWERS_PER_REWRITE = 20;

/** The answers that pass once restored, before and after. The others break what the rewrite could not keep. */
function roundTrips(original) {
  const schema = JSON.stringify(original);
  return TARGETS.flatMap((target) => {
    const rewritten = rewriteFor(schema, target).text;
    const trips = range(ANSWERS_PER_REWRITE, (seed) => answerTo(JSON.parse(rewritten), seeded(seed))).map(
      (sent) => {
        assert.equal(
          check(rewritten, sent, { at: "$" }).verdict.outcome,
          "accepted",
          `${rewritten}\n${sent}`,
        );
        return { sent, ...restore(schema, sent, target) };
      },
    );
    const passed = trips.filter(({ report }) => report.outcome === "passed");
    assert.ok(passed.length > 0, `nothing passed for ${target}: ${JSON.stringify(trips[0])}`);
    return passed;
  });
}

function zodModels() {
  const Category = z.object({
    name: z.string(),
    get children() {
      return z.array(Category).optional();
    },
  });
  const Line = z.strictObject({
    sku: z.string().min(2),
    qty: z.int().min(1).default(1),
    note: z.string().optional(),
  });
  return [
    z.array(Category),
    z.object({ mail: z.email().optional(), site: z.url().nullish(), size: z.enum(["S", "L"]).optional() }),
    z.record(z.string(), z.record(z.string(), Line)),
    z.object({
      body: z.union([z.string(), z.record(z.string(), z.unknown())]),
      any: z.unknown(),
      meta: z.json(),
    }),
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("text"), body: z.string() }),
      z.object({ kind: z.literal("data"), body: z.looseObject({}), lines: z.array(Line).optional() }),
    ]),
    z.intersection(z.object({ a: z.string().optional() }), z.object({ b: z.record(z.string(), z.int()) })),
  ];
}

test("Zod takes each restored answer that passes, though it refuses most of them as they were sent", () => {
  const refusedAsSent = zodModels().flatMap((model) =>
    roundTrips(z.toJSONSchema(model, { io: "input" })).map(({ sent, text }) => {
      assert.ifError(model.safeParse(JSON.parse(text)).error);
      return !model.safeParse(JSON.parse(sent)).success;
    }),
  );
  assert.ok(refusedAsSent.filter(Boolean).length > refusedAsSent.length / 2);
});

test("Pydantic takes each restored answer that passes, though it refuses many of them as they were sent", () => {
  const gate = ["-B", path.join(import.meta.dirname, "rewrites", "pydantic_gate.py")];
  const python = pythonWithPydantic();
  const ask = (words, question) =>
    JSON.parse(execFileSync(python, [...gate, ...words], { input: JSON.stringify(question) }));
  const trips = ask(["schemas"]).flatMap((schema, model) =>
    roundTrips(schema).map((trip) => ({ model, ...trip })),
  );
  const objectionsTo = (side) =>
    ask(
      [],
      trips.map((trip) => [trip.model, trip[side]]),
    ).filter(Boolean);
  assert.deepEqual(objectionsTo("text"), []);
  assert.ok(objectionsTo("sent").length > trips.length / 3);
});
