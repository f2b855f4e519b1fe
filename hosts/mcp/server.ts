// Serves the `schema` tool over standard input and output.
import {
  fromJsonSchema,
  INVALID_REQUEST,
  type JsonSchemaType,
  McpServer,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { name, version } from "../../package.json";
import { schemaTool, type ToolCall } from "../../worker/ts/index.ts";
import { TOOL_DESCRIPTION, TOOL_NAME, TOOL_PARAMETERS } from "../tool-definition.ts";
import { cutLongLines, MOST_MESSAGE_BYTES } from "./long-messages.ts";

/** The tool judges its own arguments, so that a bad call gets the same words on every host. */
const inputSchema = fromJsonSchema<ToolCall>(TOOL_PARAMETERS as JsonSchemaType, {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
});

function createServer(): McpServer {
  const server = new McpServer({ name, version });
  const annotations = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };
  const definition = { title: "JSON Schema check", description: TOOL_DESCRIPTION, inputSchema, annotations };
  server.registerTool(TOOL_NAME, definition, async (call) => {
    const result = await schemaTool(call);
    return {
      content: [{ type: "text", text: JSON.stringify(result) }],
      structuredContent: { ...result },
      // Data that does not fit is an answer, not a failure of the tool.
      isError: result.schemaIssues.some(({ code }) => code === "bad-call"),
    };
  });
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
