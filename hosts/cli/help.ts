export const HELP = `Misfit shows everything in a model's JSON answer that does not fit its schema.

Usage:
  misfit check SCHEMA ANSWER...    List each violation, then give Ajv's verdict
  misfit batch SCHEMA FILE         Give a log's pass rate, and group its failures
  misfit batch SCHEMA A B          Compare two runs
  misfit repair SCHEMA ANSWER      Print the answer with mechanical slips mended
  misfit normalize SCHEMA ANSWER   Print the answer with the defaults filled in
  misfit explain SCHEMA            Print the schema's rules in plain words
  misfit schema SCHEMA             Print the JSON Schema that code stands for
  misfit providers SCHEMA...       List what providers would refuse or ignore
  misfit rewrite SCHEMA --target T Print the schema as those providers take it
  misfit restore SCHEMA ANSWER --target T
                                   Map an answer to that rewrite back, and check it
  misfit open                      Open the page in your browser
  misfit mcp                       Serve Misfit's tools to an agent, over stdio

SCHEMA may be JSON or YAML, a whole API request, an OpenAPI document, or code:
Pydantic, Zod or TypeScript, which is never run. models.py:Invoice names one
definition. ANSWER may be a whole response, a stream, or prose with JSON in it.
A log may be JSON Lines, a JSON array, CSV or TSV. A file named - is standard
input.

Options:
  --json                Print the result as JSON
  --csv                 Print a batch's groups as CSV
  --markdown            Print a batch's summary for a CI job or a pull request
  --by PATH             Split a log into runs by a field, such as $.model
  --baseline NAME       Which of those runs the others are compared with
  --id PATH             The field that pairs the records of two runs
  --failures FILE       Write every failing record of a batch to a CSV file
  --min-pass PERCENT    Exit 0 if so much of a batch passes, and 1 if not
  --draft DRAFT         For a schema without $schema: 4, 6, 7, 2019-09, 2020-12
  --tool NAME           Which tool or OpenAPI schema, if the answer names none
  --at PATH             The field that holds the answer, such as $.output or
                        $.results[*].output; two logs can have one each
  --gate NAME           Which validator decides: ajv, pydantic, zod or mcp.
                        By default the code's own library, or else ajv
  --target TARGET       openai, openai-tools, anthropic, anthropic-tools, gemini,
                        gemini-openapi, or as-sent for a request; may be repeated
  --use USE             What a bare schema is sent as: format (default) or tool
  --error FILE          A provider's error, to be believed and mended
  --formats             Also check "format" (Ajv's verdict never does)
  --document URI=FILE   A file that a $ref or an import needs; may be repeated
  --no-unwrap           Do not look inside requests, responses or prose
  --max-errors N        How many violations to list (default 1000)
  --timeout SECONDS     The deadline for each answer (default 10)
  -h, --help            Print this help
  -v, --version         Print the version

Exit code:
  0  Passed: the whole answer fits, and the validator does not refuse it
  1  Failed: invalid, not JSON, refused, cut off, or no answer at all;
     for "providers", a target refuses the schema; for two runs, the second
     is worse beyond chance, is below --min-pass, or lacks records
  2  Unchecked: Misfit could not tell, as with a bad schema or a missing file
`;
