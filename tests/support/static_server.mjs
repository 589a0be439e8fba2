// A static host on loopback, which serves a folder under /site/.
import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";

const types = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export async function serveFolder(folder) {
  const server = createServer(({ url }, response) => {
    const path = join(folder, url.endsWith("/") ? "index.html" : basename(url));
    if (!url.startsWith("/site/") || !existsSync(path))
      return response.writeHead(url === "/favicon.ico" ? 204 : 404).end();
    response.writeHead(200, { "Content-Type": types[extname(path)] ?? "application/octet-stream" });
    createReadStream(path).pipe(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}/site/`,
    close: () => server.close().closeAllConnections(),
  };
}
