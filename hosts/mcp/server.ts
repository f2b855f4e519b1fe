// Serves Misfit's tools over standard input and output.
import {
  fromJsonSchema,
  INVALID_REQUEST,
  type JsonSchemaType,
  McpServer,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { name, version } from "../../package.json";
import { createChecker, schemaTool, type ToolCall } from "../../worker/library/index.ts";
import { refuseUnknown } from "../../worker/library/input.ts";
import { TOOL_DESCRIPTION, TOOL_NAME, TOOL_PARAMETERS } from "../tool-definition.ts";
import { CHECK_ANSWER } from "./check-answer.ts";
import { cutLongLines, MOST_MESSAGE_BYTES } from "./long-messages.ts";
import { PROVIDER_TOOLS } from "./providers.ts";

/** Each tool judges its own arguments, so that a bad call gets the same words on every host. */
function unchecked<Call>(parameters: object) {
  return fromJsonSchema<Call>(parameters as JsonSchemaType, {
    getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
  });
}

function asResult(value: object) {
  const text = JSON.stringify(value);
  return { content: [{ type: "text" as const, text }], structuredContent: JSON.parse(text) };
}

function createServer(): McpServer {
  const server = new McpServer({ name, version });
  const annotations = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };
  const inputSchema = unchecked<ToolCall>(TOOL_PARAMETERS);
  const definition = { title: "JSON Schema check", description: TOOL_DESCRIPTION, inputSchema, annotations };
  server.registerTool(TOOL_NAME, definition, async (call) => {
    const result = await schemaTool(call);
    // Data that does not fit is an answer, not a failure of the tool.
    return { ...asResult(result), isError: result.schemaIssues.some(({ code }) => code === "bad-call") };
  });
  const checker = createChecker();
  // The SDK turns what is thrown into a result with `isError`.
  for (const { name, parameters, run, ...words } of [CHECK_ANSWER, ...PROVIDER_TOOLS]) {
    const definition = { ...words, inputSchema: unchecked(parameters), annotations };
    server.registerTool(name, definition, async (call) => {
      // Models send null for an argument that they do not use. As the answer, it is the JSON value.
      const isGiven = ([name, value]: [string, unknown]) => value !== null || name === "answer";
      const given = Object.fromEntries(Object.entries(call as object).filter(isGiven));
      refuseUnknown(given, Object.keys(parameters.properties));
      return asResult(await run(checker, given as never));
    });
  }
  return server;
}

export function serve(onerror: (error: Error) => void): void {
  const input = cutLongLines(() => {
    const message = `The message is larger than the limit of ${MOST_MESSAGE_BYTES / 2 ** 20} MiB.`;
    transport.send({ jsonrpc: "2.0", error: { code: INVALID_REQUEST, message } }).catch(onerror);
  });
  const transport = new StdioServerTransport(process.stdin.pipe(input), process.stdout, {
    maxBufferSize: Number.POSITIVE_INFINITY,
  });
  // The transport lets go of its own input when it closes, and the process can end only if this follows.
  process.stdout.on("error", () => process.stdin.unpipe(input));
  serveStdio(createServer, { transport, onerror });
}
