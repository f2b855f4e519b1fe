import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";

const HOST = "127.0.0.1";

/**
 * Serves one file, read anew for each request so that a reload shows a new build. Takes any free
 * port if this one is in use.
 * @param {string} file
 * @param {number} port
 */
export async function serve(file, port) {
  const server = http.createServer(async (request, response) => {
    const isForPage = request.url?.split("?")[0] === "/";
    const page = isForPage ? await fs.promises.readFile(file).catch(() => undefined) : undefined;
    if (page) {
      response
        .writeHead(200, { "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-cache" })
        .end(page);
    } else {
      response
        .writeHead(404, { "Content-Type": "text/plain", "Cache-Control": "no-cache" })
        .end("Not found.");
    }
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
