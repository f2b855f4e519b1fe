import assert from "node:assert/strict";
import { test } from "node:test";
import { AjvJsonSchemaValidator as Sdk2 } from "@modelcontextprotocol/client/validators/ajv";
import { compile } from "../../dist/misfit.js";
import { seeded } from "../support/random.js";
import { mcpInput, quietly } from "./gates/compare.js";

/** What SDK 2 does with each answer, in the words of the note. */
function sdk2On(schema) {
  try {
    const validate = quietly(() => new Sdk2().getValidator(JSON.parse(schema)));
    return (answer) => (validate(JSON.parse(answer)).valid ? "accept it" : "refuse it");
  } catch {
    return () => "refuse the schema";
  }
}

test("where MCP's clients are said to differ, SDK 2 does what is said of it", () => {
  const seen = new Set();
  for (let seed = 0; seed < 300; seed++) {
    const { schema, answers } = mcpInput(seeded(seed), seed);
    const [compiled, theirs] = [compile(schema, { unwrap: false, gates: ["mcp"] }), sdk2On(schema)];
    for (const answer of answers) {
      const note = compiled.check(answer).notes.find(({ kind }) => kind === "clients-differ");
      const said = note?.message.match(/SDK 2 would ([a-z ]+),/)?.[1];
      if (!said) continue;
      assert.equal(said, theirs(answer), `${schema} ${answer}`);
      seen.add(said);
    }
    compiled.free();
  }
  assert.equal(seen.size, 3);
});
