import { execFileSync } from "node:child_process";
import path from "node:path";
import { pythonWithPydantic } from "../../../scripts/python.js";

/** Adds to each `{ source, model, answers }` the `schema` that Pydantic prints, and what is `expected` of each answer. */
export function askPydantic(cases) {
  const oracle = path.join(import.meta.dirname, "pydantic_oracle.py");
  const options = { input: JSON.stringify(cases), maxBuffer: 2 ** 30 };
  const told = JSON.parse(execFileSync(pythonWithPydantic(), [oracle], options));
  return cases.map((asked, index) => ({ ...asked, ...told[index] }));
}
