// The command, with source code as the schema.
import assert from "node:assert/strict";
import { test } from "node:test";
import { misfit } from "./support/command.js";

const MODELS = `from pydantic import BaseModel, Field

class Invoice(BaseModel):
    qty: int = Field(ge=1)

class Receipt(BaseModel):
    paid: bool
`;
const TRIP = `from pydantic import BaseModel
from .places import Place

class Trip(BaseModel):
    to: Place
`;
const FILES = {
  "models.py": MODELS,
  "trip.py": TRIP,
  "places.py": "from pydantic import BaseModel\n\nclass Place(BaseModel):\n    city: str\n",
  "step.ts": "export const Step = z.object({ level: z.enum(['easy', 'hard']) });",
  "ticket.ts": "interface Ticket { title: string }",
  "zero.json": { qty: 0 },
  "quoted.json": { qty: "2" },
  "trip.json": { to: { city: "Oslo" } },
};
const run = (args, more = {}) => misfit(args, { ...FILES, ...more });

test("FILE:NAME picks a definition, and the rule is placed in the code", () => {
  const { status, stdout } = run("check models.py:Invoice zero.json");
  assert.equal(status, 1);
  assert.match(stdout, /rule: minimum, at models\.py:4:22/);
  assert.equal(run("check models.py zero.json").status, 2);
  assert.match(run("check models.py:Bill zero.json").stdout, /does not define "Bill"\. It has "Invoice"/);
});

test("a file that has the whole name is taken as it is", { skip: process.platform === "win32" }, () => {
  const files = { "models.py:Invoice": { type: "object" }, "C:\\models.py": MODELS };
  assert.equal(run("check models.py:Invoice zero.json", files).status, 0);
  assert.equal(run("check C:\\models.py:Invoice zero.json", files).status, 1);
  assert.match(run("check D:\\gone.py zero.json").stderr, /Cannot read D:\\gone\.py: no such file/);
});

test("the code's library decides and comes first, unless --gate ajv is given", () => {
  const { status, stdout } = run("check models.py:Invoice quoted.json");
  assert.equal(status, 0);
  assert.match(stdout, /\nPydantic.*: accepted\nAjv's verdict: refused/);
  assert.equal(run("check models.py:Invoice quoted.json --gate ajv").status, 1);
});

test("what only the code shows is not blamed on a union", () => {
  const files = {
    "word.ts": "z.object({ word: z.string().regex(/^[a-z]+$/i) })",
    "word.json": { word: "Ab" },
  };
  const { status, stdout } = run("check word.ts word.json", files);
  assert.equal(status, 0);
  assert.match(stdout, /let through: Zod accepts it, by something in the code/);
});

test("schema prints the JSON Schema alone on standard output", () => {
  const { status, stdout, stderr } = run("schema models.py:Invoice");
  assert.deepEqual([status, stderr], [0, ""]);
  assert.deepEqual(JSON.parse(stdout).properties, { qty: { minimum: 1, title: "Qty", type: "integer" } });
  assert.deepEqual(JSON.parse(run("schema ticket.ts").stdout).required, ["title"]);
  assert.equal(JSON.parse(run("schema step.ts --json").stdout).language, "zod");
});

test("schema says why it prints nothing", () => {
  const several = run("schema models.py");
  assert.deepEqual([several.status, several.stdout], [2, ""]);
  assert.match(several.stderr, /Choose "Invoice" or "Receipt"/);
  const broken = run("schema broken.py", { "broken.py": "class A(BaseModel):\n    x: list[int\n" });
  assert.deepEqual([broken.status, broken.stdout], [2, ""]);
  assert.match(broken.stderr, /broken\.py:\d+:\d+: schema error/);
});

test("a missing file is named, keeps an answer from passing, and can be supplied", () => {
  const { status, stdout, stderr } = run("schema trip.py");
  assert.deepEqual([status, JSON.parse(stdout).title], [2, "Trip"]);
  assert.match(stderr, /trip\.py:5:9: .*--document \S*places\.py/);
  assert.equal(run("check trip.py trip.json").status, 2);
  assert.equal(run("check trip.py trip.json --document places.py").status, 0);
  assert.equal(run("schema trip.py --document places.py").status, 0);
});

test("each schema that providers is given has its own definition", () => {
  const { stdout } = run("providers models.py:Invoice models.py:Receipt --target anthropic --json");
  const keywords = (line) => JSON.parse(line).targets.anthropic.findings.map(({ keyword }) => keyword);
  const [invoice, receipt] = stdout.trim().split("\n").map(keywords);
  assert.deepEqual([invoice.includes("minimum"), receipt.includes("minimum")], [true, false]);
});

test("rewrite prints JSON Schema", () => {
  const { status, stdout } = run("rewrite models.py:Invoice --target openai");
  assert.deepEqual([status, JSON.parse(stdout).additionalProperties], [0, false]);
});

test("explain, repair and batch work from source", () => {
  assert.match(run("explain models.py:Invoice").stdout, /qty.*at least 1/);
  const repaired = run("repair step.ts loose.txt", { "loose.txt": "{level: 'easy',}" });
  assert.deepEqual([repaired.status, JSON.parse(repaired.stdout)], [0, { level: "easy" }]);
  const log = { "log.jsonl": '{"qty": 1}\n{"qty": "2"}\n{"qty": 0}\n' };
  assert.match(run("batch models.py:Invoice log.jsonl", log).stdout, /3 answers, 2 \(66\.7%\) passed/);
});

test("--failures does not overwrite the code", () => {
  const { status, stderr } = run("batch models.py:Invoice zero.json --failures models.py");
  assert.equal(status, 2);
  assert.match(stderr, /would overwrite models\.py/);
});
