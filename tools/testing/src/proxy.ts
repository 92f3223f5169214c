// An HTTP proxy on loopback, which wants a login and leads to one server alone.
import { once } from "node:events";
import { createServer, request as forward, type IncomingMessage } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";

export interface TestProxy {
  /** With the login. */
  readonly url: string;
  /** The method of each plain request that it has passed on. */
  readonly forwarded: string[];
  /** The ports that its tunnels reach the server from. */
  readonly ports: Set<number | undefined>;
}

/** It stops when the test ends. */
export async function startProxy(serverUrl: string): Promise<TestProxy> {
  const { host, hostname, port } = new URL(serverUrl);
  const [forwarded, ports] = [[] as string[], new Set<number | undefined>()];
  const hasLogin = ({ headers }: IncomingMessage): boolean =>
    headers["proxy-authorization"] === `Basic ${btoa("me:hu@sh")}`;
  const proxy = createServer((request, response) => {
    const { method = "", headers, url = "" } = request;
    if (!hasLogin(request) || !url.startsWith(`${serverUrl}/`)) return void response.writeHead(407).end();
    forwarded.push(method);
    request.pipe(
      forward(url, { method, headers }, (got) =>
        got.pipe(response.writeHead(got.statusCode ?? 502, got.headers)),
      ),
    );
  });
  proxy.on("connect", (request, client) => {
    if (!hasLogin(request) || request.url !== host) return void client.end("HTTP/1.1 407 No\r\n\r\n");
    const server = connect(Number(port), hostname, () => {
      ports.add(server.localPort);
      client.write("HTTP/1.1 200 Connected\r\n\r\n");
    });
    pipeline(client, server, client, () => undefined);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return { url: `http://me:hu%40sh@127.0.0.1:${(proxy.address() as AddressInfo).port}`, forwarded, ports };
}
