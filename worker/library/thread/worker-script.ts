// Runs inside the worker. The first message is the compiled module; Rust takes the rest.
import { initSync, serveRequests } from "../../../target/wasm-pack/misfit.js";

// gloo-worker speaks to a browser's worker scope, so Node's port is dressed as one.
const port = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
if (port) {
  globalThis.postMessage = (message) => port.postMessage(message);
  port.on("message", (data) => globalThis.onmessage?.call(globalThis.window, { data } as MessageEvent));
}

globalThis.onmessage = ({ data: module }) => {
  initSync({ module });
  serveRequests();
};
