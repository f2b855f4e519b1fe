// How often Misfit reads a real class as the schema that Pydantic prints for it. docs/source-code.md has the method.
// Run it after a build: node bench/sources/pydantic.js [LIST]
// LIST is where the classes are listed. If that file exists, nothing is installed or listed again.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { schemaOf } from "../../dist/misfit.js";
import { PYDANTIC, pythonWith } from "../../scripts/python.js";
import { run } from "../../scripts/run.js";
import { toolCache } from "../../scripts/setup.js";

/** Each package, and the modules that it brings. */
const PACKAGES = {
  "a2a-sdk==1.4.1": ["a2a"],
  "ag-ui-protocol==1.0.0": ["ag_ui"],
  "anthropic==2.25.0": ["anthropic"],
  "autogen-core==0.7.5": ["autogen_core"],
  "instructor==1.18.0": ["instructor"],
  "langchain-core==1.9.8": ["langchain_core"],
  "langgraph==1.3.6": ["langgraph", "langgraph_sdk"],
  "langsmith==0.18.4": ["langsmith"],
  "mcp==2.4.1": ["mcp", "mcp_types"],
  "mcp-server-fetch==2026.10.24": ["mcp_server_fetch"],
  "mcp-server-git==2026.10.19": ["mcp_server_git"],
  "mcp-server-time==2026.10.19": ["mcp_server_time"],
  "ollama==0.6.5": ["ollama"],
  "openai-agents==0.30.0": ["agents"],
  "pydantic-ai-slim==2.85.0": ["pydantic_ai"],
  "smolagents==1.26.0": ["smolagents"],
};

const list = process.argv[2] ?? path.join(toolCache, "python-classes.jsonl");
if (!fs.existsSync(list)) {
  const python = pythonWith("sources", [...PYDANTIC, ...Object.keys(PACKAGES)]);
  run(python, path.join(import.meta.dirname, "installed_models.py"), list, ...Object.values(PACKAGES).flat());
}

const tally = () => ({ same: 0, "says what was unread": 0, "differs in silence": 0, "not read": 0 });
const counts = { "stands alone": tally(), "needs another file": tally() };
for (const line of fs.readFileSync(list, "utf8").trim().split("\n")) {
  const { file, name, schema, standsAlone } = JSON.parse(line);
  const result = compare(fs.readFileSync(file), name, JSON.parse(schema));
  counts[standsAlone ? "stands alone" : "needs another file"][result] += 1;
  if (result === "differs in silence" || result === "not read") console.log(`${result}: ${file}:${name}`);
}
console.table(counts);

/**
 * @param {Uint8Array} code
 * @param {string} name
 * @param {unknown} printed
 */
function compare(code, name, printed) {
  const read = schemaOf(code, { tool: name });
  if (!read) return "not read";
  if (isDeepStrictEqual(JSON.parse(read.text), printed)) return "same";
  return read.unread.length > 0 ? "says what was unread" : "differs in silence";
}
