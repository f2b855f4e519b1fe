// A model on loopback that makes the calls it is told to, one in each reply, and then says "All done."
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const GIVE_UP_MS = 60_000;

export async function startModel() {
  let script = [];
  let callCount = 0;
  const requests = [];

  const server = createServer(async (request, response) => {
    requests.push(await json(request));
    const send = (delta, finish_reason = null) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const call = script.shift();
    if (call) {
      const { id, name, text } = call;
      send({ tool_calls: [{ index: 0, id, type: "function", function: { name, arguments: "" } }] });
      for (const piece of text.match(/.{1,16}/gsu))
        send({ tool_calls: [{ index: 0, function: { arguments: piece } }] });
    } else {
      send({ content: "All done." });
    }
    send({}, call ? "tool_calls" : "stop");
    response.end("data: [DONE]\n\n");
    server.emit("replied");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const lastMessages = () => requests.at(-1)?.messages ?? [];
  const resultOf = (id) => lastMessages().find((message) => message.tool_call_id === id)?.content;

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Takes pairs of a tool and its arguments, as a value or as exact text. Gives the calls' ids. */
    willCall(...calls) {
      script = calls.map(([name, given]) => ({
        id: `call_${++callCount}`,
        name,
        text: typeof given === "string" ? given : JSON.stringify(given),
      }));
      return script.map(({ id }) => id);
    },
    tools: () => requests.at(-1).tools.map((tool) => tool.function),
    /** What DSH told the model about a call. */
    resultOf,
    async hears(id) {
      const signal = AbortSignal.timeout(GIVE_UP_MS);
      while (resultOf(id) === undefined) await once(server, "replied", { signal });
    },
    /** A call's arguments, as DSH's history has them. */
    argumentsOf: (id) =>
      lastMessages()
        .flatMap((message) => message.tool_calls ?? [])
        .find((call) => call.id === id).function.arguments,
    close: () => server.close().closeAllConnections(),
  };
}
