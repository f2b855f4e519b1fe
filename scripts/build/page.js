// Writes the page as one file, and a copy for hosting that also works offline.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { root } from "../run.js";
import { BROTLI_DECODER, bundle, listInputs, writeDist } from "./bundle.js";
import { cratesOfCore, licencesOf, packagesOf } from "./licences.js";

const SERVICE_WORKER = "service-worker.js";

export async function build() {
  const inputs = [BROTLI_DECODER];
  const plugins = [listInputs(inputs)];
  const script = await bundle("www/main.ts", { format: "iife", minify: true, plugins, metafile: true });
  const licences = licencesOf([...packagesOf(inputs), ...cratesOfCore()]);
  // The target keeps esbuild from rewriting nested rules and light-dark().
  const style = await bundle("www/styles/index.css", { minify: true, target: "esnext" });
  if (/<!--|<\/script/i.test(script)) throw new Error("The page's script would end its own element.");

  const hash = createHash("sha256").update(script).digest("base64");
  const filePolicy = policyFor(hash, "blob:");
  const page = (/** @type {string} */ policy, extra = "") =>
    fillSlots(read("index.html"), {
      policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">${extra}`,
      style: `<style>${style}</style>`,
      help: fillSlots(read("help.html"), {
        licences: licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
      }),
      script: `<script>${script}</script>`,
    });
  // "Download this page" turns the hosted copy back into the file by this element.
  const hosted = `<meta name="service-worker" content="${SERVICE_WORKER}" data-file-policy="${filePolicy}">`;

  writeDist("misfit.html", page(filePolicy));
  writeDist("site/index.html", page(policyFor(hash, "blob: 'self'"), hosted));
  writeDist(`site/${SERVICE_WORKER}`, await bundle("www/hosting/service-worker.ts", { format: "iife" }));
}

/**
 * @param {string} scriptHash
 * @param {string} workerSources
 */
function policyFor(scriptHash, workerSources) {
  return [
    "default-src 'none'",
    "connect-src 'none'",
    `script-src 'sha256-${scriptHash}' 'wasm-unsafe-eval'`,
    `worker-src ${workerSources}`,
    // CodeMirror writes its styles at run time. With nothing to load, a style can leak nothing.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** @param {string} name */
function read(name) {
  return fs.readFileSync(path.join(root, "www", name), "utf8");
}

/**
 * @param {string} template
 * @param {Record<string, string>} slots
 */
function fillSlots(template, slots) {
  return template.replace(/<!-- (\w+) -->/g, (comment, name) => slots[name] ?? comment);
}
