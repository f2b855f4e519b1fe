// The built module, and the size of its memory, which it does not export.

/** @type {WebAssembly.Memory | undefined} */
let memory;
const { Instance } = WebAssembly;
WebAssembly.Instance = new Proxy(Instance, {
  construct(_, [module, imports]) {
    const instance = new Instance(module, imports);
    memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    return instance;
  },
});

/** @type {typeof import("../worker/library/index.ts")} */
export const misfit = await import(new URL("../dist/misfit.js", import.meta.url).href);

/** WebAssembly memory never shrinks, so this is also its peak. */
export const memoryBytes = () => memory?.buffer.byteLength ?? Number.NaN;
