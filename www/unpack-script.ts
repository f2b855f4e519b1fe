// Runs in a worker that lives for one message: it is sent the packed core, and answers with the compiled module.
import decoder from "embedded:brotli-decoder-gzip";
import { decompress, initSync } from "brotli-dec-wasm/web";
import { fromBase64 } from "../worker/library/base64.ts";

export type FromUnpacker = "under way" | WebAssembly.Module;

const send = (message: FromUnpacker) => postMessage(message);

async function unpack(packed: string): Promise<void> {
  const unzipped = new Response(fromBase64(decoder)).body?.pipeThrough(new DecompressionStream("gzip"));
  initSync({ module: await new Response(unzipped).arrayBuffer() });
  send(await WebAssembly.compile(decompress(fromBase64(packed)) as Uint8Array<ArrayBuffer>));
}

globalThis.onmessage = ({ data }) => {
  send("under way");
  // A rejection would go unheard, while an error that is reported reaches the page.
  unpack(data).catch(reportError).finally(close);
};
