// Providers' shapes around a given schema or answer.

const line = (event) => JSON.stringify(event);
const sse = (events, name = () => "") =>
  events.map((event) => `${name(event)}data: ${line(event)}\n\n`).join("");
const named = (event) => `event: ${event.type}\n`;
const lines = (events) => events.map(line).join("\n");
const pieces = (text) => text.match(/.{1,7}/gs);

export const chatCall = (name, text, id = "c") => ({
  id,
  type: "function",
  function: { name, arguments: text },
});
export const chat = (message, finish_reason = "stop") => ({
  object: "chat.completion",
  choices: [{ index: 0, message: { role: "assistant", content: null, ...message }, finish_reason }],
});
export const chatTool = (name, parameters) => ({ type: "function", function: { name, parameters } });
const chatChunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
const anthropic = (...content) => ({ type: "message", role: "assistant", content, stop_reason: "end_turn" });
const gemini = (parts, finishReason) => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
});
const responses = (...output) => ({
  object: "response",
  status: "completed",
  output,
  text: { format: { type: "text" } },
});
const outputText = (text) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text }],
});
const bedrock = (...content) => ({
  output: { message: { role: "assistant", content } },
  stopReason: "end_turn",
});

/** Each takes the schema. */
export const REQUESTS = {
  "OpenAI Chat": (schema) => ({
    model: "m",
    messages: [],
    response_format: { type: "json_schema", json_schema: { name: "n", schema } },
  }),
  "OpenAI Responses": (schema) => ({ text: { format: { type: "json_schema", name: "n", schema } } }),
  "Chat tool": (schema) => ({ tools: [chatTool("run", schema)] }),
  "Responses namespace": (parameters) => ({
    tools: [
      { type: "web_search" },
      { type: "namespace", name: "ns", tools: [{ type: "function", name: "run", parameters }] },
    ],
  }),
  "legacy function": (parameters) => ({ functions: [{ name: "run", parameters }], function_call: "auto" }),
  "Anthropic format": (schema) => ({ output_config: { format: { type: "json_schema", schema } } }),
  "Anthropic tool": (input_schema) => ({
    tools: [
      { type: "bash_20250124", name: "bash" },
      { name: "run", input_schema },
    ],
  }),
  "Anthropic batch": (schema) => ({
    requests: [{ custom_id: "1", params: { output_format: { type: "json_schema", schema } } }],
  }),
  "Gemini JSON Schema": (response_json_schema) => ({
    request: { generation_config: { response_json_schema } },
  }),
  "Gemini formats": (schema) => ({
    config: { response_format: [{ text: { mime_type: "application/json", schema } }] },
  }),
  "Gemini function": (schema) => ({
    tools: [
      {
        function_declarations: [
          { name: "run", parameters_json_schema: schema, response_json_schema: { type: "null" } },
        ],
      },
    ],
  }),
  "Bedrock tool": (json) => ({
    tool_config: { tools: [{ tool_spec: { name: "run", input_schema: { json } } }] },
  }),
  "Bedrock format": (schema) => ({
    output_config: {
      text_format: { type: "json_schema", structure: { json_schema: { schema: line(schema) } } },
    },
  }),
  MCP: (input_schema) => ({
    jsonrpc: "2.0",
    result: { tools: [{ name: "run", input_schema, output_schema: { type: "null" } }] },
  }),
  Ollama: (format) => ({ model: "m", format }),
  vLLM: (schema) => ({ extra_body: { structured_outputs: { json: line(schema) } } }),
  "older vLLM": (guided_json) => ({ extra_body: { guided_json } }),
  Cohere: (json_schema) => ({ response_format: { type: "json_object", json_schema } }),
  Mistral: (schema_definition) => ({ response_format: { json_schema: { name: "n", schema_definition } } }),
};

/** Each takes the model's text, and the same as a value. */
export const RESPONSES = {
  "OpenAI Chat": (content) => chat({ content }),
  "Chat call": (text) => chat({ content: "On it.", tool_calls: [chatCall("run", text)] }, "tool_calls"),
  "legacy call": (text) => chat({ function_call: { name: "run", arguments: text } }),
  "legacy completion": (text) => ({ object: "text_completion", choices: [{ text, finish_reason: "stop" }] }),
  "OpenAI Responses": (text) => ({
    ...responses(
      { type: "reasoning", summary: [{ type: "summary_text", text: "{}" }] },
      { ...outputText("{}"), phase: "commentary" },
      outputText(text),
    ),
    output_text: text,
  }),
  "Responses call": (text) => responses({ type: "function_call", id: "f", name: "run", arguments: text }),
  Anthropic: (text) => anthropic({ type: "thinking", thinking: "{}" }, { type: "text", text }),
  "Anthropic call": (_, input) =>
    anthropic({ type: "text", text: "On it." }, { type: "tool_use", id: "t", name: "run", input }),
  Gemini: (text) => gemini([{ text: "{}", thought: true }, { text }], "STOP"),
  "Gemini call": (_, args) => gemini([{ function_call: { name: "run", args } }], "STOP"),
  "Gemini Interactions": (text) => ({
    status: "completed",
    steps: [{ type: "thought" }, { type: "model_output", content: [{ type: "text", text }] }],
  }),
  "Interactions call": (_, value) => ({
    status: "requires_action",
    steps: [{ type: "function_call", name: "run", arguments: value }],
  }),
  Bedrock: (text) => bedrock({ reasoning_content: { reasoning_text: { text: "{}" } } }, { text }),
  "Bedrock call": (_, input) => bedrock({ tool_use: { tool_use_id: "t", name: "run", input } }),
  Ollama: (content) => ({ model: "m", message: { role: "assistant", content, thinking: "{}" }, done: true }),
  "Ollama generate": (response) => ({ model: "m", response, done: true, done_reason: "stop" }),
  "Ollama call": (_, value) => ({
    message: {
      role: "assistant",
      content: "",
      tool_calls: [{ function: { name: "run", arguments: value } }],
    },
    done: true,
  }),
  Mistral: (text) =>
    chat({
      content: [
        { type: "thinking", thinking: [{ type: "text", text: "{}" }] },
        { type: "text", text },
      ],
    }),
  "Cohere v1": (text) => ({ text, generation_id: "g", finish_reason: "COMPLETE" }),
  "Cohere v1 call": (_, parameters) => ({
    text: "On it.",
    finish_reason: "COMPLETE",
    tool_calls: [{ name: "run", parameters }],
  }),
  "MCP call": (_, value) => ({
    jsonrpc: "2.0",
    method: "tools/call",
    params: { name: "run", arguments: value },
  }),
  "MCP result": (_, value) => ({
    jsonrpc: "2.0",
    result: { content: [{ type: "text", text: "{}" }], structured_content: value },
  }),
  "MCP text": (text) => ({ jsonrpc: "2.0", result: { content: [{ type: "text", text }] } }),
  Vercel: (text) => ({
    text,
    finish_reason: "stop",
    content: [{ type: "text", text }],
    steps: [{ text, finish_reason: "stop" }],
  }),
  "Vercel call": (_, input) => ({ type: "tool-call", tool_call_id: "t", tool_name: "run", input }),
  "Vercel result with a call": (_, input) => {
    const calls = [{ type: "tool-call", tool_call_id: "t", tool_name: "run", input }];
    return {
      text: "",
      finish_reason: "tool-calls",
      content: calls,
      tool_calls: calls,
      steps: [{ content: calls }],
    };
  },
  "OpenAI batch": (content) => ({
    custom_id: "1",
    response: { status_code: 200, body: chat({ content }) },
    error: null,
  }),
  "Anthropic batch": (text) => ({
    custom_id: "1",
    result: { type: "succeeded", message: anthropic({ type: "text", text }) },
  }),
  "Gemini batch": (text) => ({ key: "1", response: gemini([{ text }], "STOP") }),
  "Bedrock batch": (text) => ({
    model_input: { messages: [] },
    model_output: anthropic({ type: "text", text }),
  }),
};

/** Each takes the model's text, and gives the stream's text. */
export const STREAMS = {
  Chat: (text) =>
    `${sse([...pieces(text).map((content) => chatChunk({ content })), chatChunk({}, "stop"), { choices: [], usage: {} }])}data: [DONE]\n`,
  "Chat call": (text) => {
    const calls = [
      { ...chatCall("run", ""), index: 0 },
      ...pieces(text).map((piece) => ({ index: 0, function: { arguments: piece } })),
    ];
    return sse([...calls.map((call) => chatChunk({ tool_calls: [call] })), chatChunk({}, "tool_calls")]);
  },
  Responses: (text) =>
    sse(
      [
        { type: "response.reasoning_summary_text.delta", delta: "{}" },
        ...pieces(text).map((delta) => ({ type: "response.output_text.delta", item_id: "m", delta })),
        { type: "response.output_text.done", item_id: "m", text },
        { type: "response.content_part.done", item_id: "m", part: { type: "output_text", text } },
        { type: "response.completed", response: responses(outputText(text)) },
      ],
      named,
    ),
  "Responses call": (text) => {
    const item = { type: "function_call", id: "f", call_id: "c", name: "run", arguments: text };
    return sse(
      [
        { type: "response.output_item.added", output_index: 0, item: { ...item, arguments: "" } },
        ...pieces(text).map((delta) => ({
          type: "response.function_call_arguments.delta",
          item_id: "f",
          delta,
        })),
        { type: "response.function_call_arguments.done", item_id: "f", name: "run", arguments: text },
        { type: "response.output_item.done", output_index: 0, item },
        { type: "response.completed", response: responses(item) },
      ],
      named,
    );
  },
  "Anthropic call": (text) =>
    sse(
      [
        { type: "message_start", message: { ...anthropic(), stop_reason: null } },
        { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "{}" } },
        { type: "content_block_delta", index: 1, delta: { type: "text_delta", text: "On it." } },
        {
          type: "content_block_start",
          index: 2,
          content_block: { type: "tool_use", id: "t", name: "run", input: {} },
        },
        ...["", ...pieces(text)].map((partial_json) => ({
          type: "content_block_delta",
          index: 2,
          delta: { type: "input_json_delta", partial_json },
        })),
        { type: "message_delta", delta: { stop_reason: "tool_use" } },
        { type: "message_stop" },
      ],
      named,
    ),
  Gemini: (text) =>
    JSON.stringify(
      [...pieces(text).map((piece) => gemini([{ text: piece }])), gemini([{ text: "" }], "STOP")],
      null,
      1,
    ),
  "Gemini Interactions": (text) =>
    sse([
      ...pieces(text).map((piece) => ({
        event_type: "step.delta",
        index: 0,
        delta: { type: "text", text: piece },
      })),
      { event_type: "interaction.completed", interaction: { status: "completed" } },
    ]),
  "Bedrock call": (text) =>
    lines([
      { messageStart: { role: "assistant" } },
      { contentBlockStart: { contentBlockIndex: 1, start: { toolUse: { toolUseId: "t", name: "run" } } } },
      ...pieces(text).map((input) => ({
        contentBlockDelta: { contentBlockIndex: 1, delta: { toolUse: { input } } },
      })),
      { messageStop: { stopReason: "tool_use" } },
    ]),
  "Ollama generate": (text) =>
    lines([
      ...pieces(text).map((response) => ({ model: "m", response, done: false })),
      { model: "m", response: "", done: true },
    ]),
  "Cohere call": (text) =>
    sse(
      [
        { type: "tool-plan-delta", delta: { message: { tool_plan: "{}" } } },
        { type: "tool-call-start", index: 0, delta: { message: { tool_calls: chatCall("run", "") } } },
        ...pieces(text).map((piece) => ({
          type: "tool-call-delta",
          index: 0,
          delta: { message: { tool_calls: { function: { arguments: piece } } } },
        })),
        { type: "message-end", delta: { finish_reason: "TOOL_CALL" } },
      ],
      named,
    ),
  "Vercel call": (text) =>
    sse([
      { type: "reasoning-delta", id: "r", delta: "{}" },
      { type: "tool-input-start", toolCallId: "t", toolName: "run" },
      ...pieces(text).map((inputTextDelta) => ({
        type: "tool-input-delta",
        toolCallId: "t",
        inputTextDelta,
      })),
      { type: "tool-input-available", toolCallId: "t", toolName: "run", input: JSON.parse(text) },
      { type: "finish" },
    ]),
};
