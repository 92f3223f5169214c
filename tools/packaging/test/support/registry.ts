// As much of an npm registry as publishing and installing take, on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export async function startRegistry() {
  const packages = new Map();
  const tarballs = new Map();
  const server = createServer(async (request, response) => {
    const name = decodeURIComponent(request.url.slice(1));
    if (request.method === "PUT") {
      const { _attachments, ...document } = await json(request);
      const [{ dist }] = Object.values(document.versions);
      tarballs.set(
        new URL(dist.tarball).pathname,
        Buffer.from(Object.values(_attachments)[0].data, "base64"),
      );
      packages.set(name, document);
      return response.end("{}");
    }
    if (tarballs.has(request.url)) return response.end(tarballs.get(request.url));
    response.writeHead(packages.has(name) ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify(packages.get(name) ?? { error: "Not found" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    /** The manifest of what was published under the name. */
    published: (name) => Object.values(packages.get(name).versions)[0],
    close: () => server.close().closeAllConnections(),
  };
}
