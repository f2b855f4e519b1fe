// node bench/python/main.js [--corpus FILE] builds the Python package, and races it against jsonschema-rs and Pydantic.
// The data is that of the JavaScript benchmark.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { installPackage, MATURIN, PYDANTIC, PYTHON_PEERS, pythonWith } from "../../scripts/python.js";
import { root, run } from "../../scripts/run.js";
import { generateCorpus, INVOICE_SCHEMA, invoiceLog, invoices, readCorpus } from "../data.js";
import { MANIFEST_SCHEMA, manifestTexts } from "../manifest-data.js";

const { values } = parseArgs({ options: { corpus: { type: "string" } } });
const python = pythonWith("bench", [MATURIN, ...PYTHON_PEERS, ...PYDANTIC]);
process.env.PYTHONPATH = installPackage(python, "release");

const folder = path.join(root, "target/python/bench");
const cases = {
  corpus: values.corpus ? readCorpus(values.corpus) : generateCorpus(500),
  manifests: [{ schema: MANIFEST_SCHEMA, answers: manifestTexts() }],
  invoices: [
    {
      schema: INVOICE_SCHEMA,
      answers: JSON.parse(invoices(1e5)).map((/** @type {object} */ one) => JSON.stringify(one)),
    },
  ],
};
fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(path.join(folder, "cases.json"), JSON.stringify(cases));
fs.writeFileSync(path.join(folder, "log.jsonl"), invoiceLog(200_000));
run(python, "bench/python/race.py", folder);
