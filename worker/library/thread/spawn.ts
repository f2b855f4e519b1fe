// Starts a native worker, in a browser or in Node.
import script from "embedded:worker-script";

/** What a browser's worker and Node's have in common. */
export interface NativeWorker {
  post(message: unknown, handedOver?: ArrayBuffer[]): void;
  /** An idle worker must not keep a process alive. */
  setBusy(isBusy: boolean): void;
  kill(): void;
}

type Spawn = (onMessage: (data: unknown) => void, onCrash: (cause: string) => void) => NativeWorker;

let scriptUrl: string | undefined;

const spawnInBrowser: Spawn = (onMessage, onCrash) => {
  scriptUrl ??= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(scriptUrl);
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onCrash(event.message ?? "it could not be started");
  };
  return {
    post: (message, handedOver = []) => worker.postMessage(message, handedOver),
    setBusy() {},
    kill: () => worker.terminate(),
  };
};

const spawnInNode: Spawn = (onMessage, onCrash) => {
  // Not an import, which bundlers for the browser would try to resolve.
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(script)}`), { execArgv: [] });
  worker.on("message", onMessage).on("error", (error) => onCrash(error.message));
  return {
    post: (message, handedOver = []) => worker.postMessage(message, handedOver),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    kill: () => void worker.terminate(),
  };
};

export const spawn: Spawn = (...handlers) =>
  typeof Worker === "undefined" ? spawnInNode(...handlers) : spawnInBrowser(...handlers);

export const processors = (): number =>
  typeof Worker === "undefined"
    ? process.getBuiltinModule("node:os").availableParallelism()
    : navigator.hardwareConcurrency;
