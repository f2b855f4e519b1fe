// Modules that scripts/build/bundle.js supplies.

declare module "embedded:wasm" {
  const base64: string;
  export default base64;
}

declare module "embedded:wasm-brotli" {
  const base64: string;
  export default base64;
}

declare module "embedded:brotli-decoder-gzip" {
  const base64: string;
  export default base64;
}

declare module "embedded:unpack-script" {
  const source: string;
  export default source;
}

declare module "embedded:glue" {
  /** wasm-bindgen's glue serves one instance, so each instance gets a copy. */
  export default function freshGlue(): typeof import("../../target/wasm-pack/misfit.js");
}

declare module "embedded:worker-script" {
  const source: string;
  export default source;
}
