// What a user would write instead of `misfit batch SCHEMA LOG --at $.output`. It prints how many records pass.
import fs from "node:fs";
import readline from "node:readline";
import { Ajv2020 } from "ajv/dist/2020.js";

const [schema = "", log = ""] = process.argv.slice(2);
const validate = new Ajv2020().compile(JSON.parse(fs.readFileSync(schema, "utf8")));
let passed = 0;
for await (const line of readline.createInterface({ input: fs.createReadStream(log) })) {
  if (validate(JSON.parse(line).output)) passed++;
}
console.log(passed);
