// Modules that scripts/build/bundle.js supplies.

declare module "embedded:wasm" {
  const base64: string;
  export default base64;
}

declare module "embedded:wasm-gzip" {
  const base64: string;
  export default base64;
}

declare module "embedded:worker-script" {
  const source: string;
  export default source;
}
