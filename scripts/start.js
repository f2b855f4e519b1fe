// Builds the page, serves it on loopback, and opens it where there is a browser.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { root, run } from "./run.js";

const HOST = "127.0.0.1";
const USUAL_PORT = 6473;

/**
 * Serves one file, read anew for each request so that a reload shows a new build. Takes any free
 * port if this one is in use.
 * @param {string} file
 * @param {number} port
 */
export async function serve(file, port) {
  const server = http.createServer(async (request, response) => {
    const page = request.url?.split("?")[0] === "/" && (await fs.promises.readFile(file).catch(() => false));
    const type = page ? "text/html" : "text/plain";
    response.writeHead(page ? 200 : 404, {
      "Content-Type": `${type}; charset=utf-8`,
      "Cache-Control": "no-cache",
    });
    response.end(page || "Not found.");
  });
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EADDRINUSE") throw error;
    await once(server.listen(0, HOST), "listening");
  }
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://${HOST}:${address.port}/` };
}

if (fs.realpathSync(process.argv[1] ?? ".") === fileURLToPath(import.meta.url)) {
  const port = Number(process.env.PORT || USUAL_PORT);
  if (!Number.isInteger(port) || port < 0 || port > 65535) {
    console.error(`PORT must be a number from 0 to 65535, but is "${process.env.PORT}".`);
    process.exit(2);
  }
  run(process.execPath, "scripts/build.js");
  const { url } = await serve(path.join(root, "dist", "misfit.html"), port);
  console.log(`Misfit is at ${url} (Ctrl+C ends it)`);
  // Imported late, because the build's set-up installs it.
  const { default: open } = await import("open");
  await open(url).catch(() => console.error("No browser could be started. Open the address yourself."));
}
