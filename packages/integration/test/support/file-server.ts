// A static file server on loopback, with ranges and ETags, which can also play S3.
import { createHash, createHmac } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** `intercept` may answer a request itself, by returning a status. */
export async function serve(
  root,
  { tls = undefined, etags = true, intercept = (_request, _response) => undefined } = {},
) {
  const requests = [];
  const handle = (request, response) => {
    const [path, query] = request.url.split("?");
    const seen = {
      method: request.method,
      range: request.headers.range,
      path: decodeURIComponent(path),
      query,
      agent: request.headers["user-agent"],
      port: request.socket.remotePort,
      bytes: 0,
    };
    requests.push(seen);
    const file = join(root, seen.path);
    const stats = existsSync(file) ? statSync(file, { bigint: true }) : undefined;
    const asked = new URLSearchParams(query);
    const status =
      intercept(request, response) ?? (stats?.isFile() || asked.has("list-type") ? undefined : 404);
    // Like S3, it repeats what it was sent when it refuses.
    if (status) return response.writeHead(status).end(`${request.url} ${JSON.stringify(request.headers)}`);
    if (asked.has("list-type")) return response.end(listing(file, asked));
    const whole = readFileSync(file);
    const range = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
    const body = range ? whole.subarray(Number(range[1]), Number(range[2]) + 1) : whole;
    response.writeHead(range ? 206 : 200, {
      "content-length": body.length,
      "accept-ranges": "bytes",
      ...(etags && { etag: `"${stats.ino}-${stats.mtimeNs}"` }),
      ...(range && {
        "content-range": `bytes ${range[1]}-${Number(range[1]) + body.length - 1}/${whole.length}`,
      }),
    });
    if (request.method === "GET") seen.bytes = body.length;
    response.end(body);
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`, requests };
}

/** S3's ListObjectsV2, in pages of three keys. */
function listing(bucket, asked) {
  const keys = readdirSync(bucket, { recursive: true })
    .map((name) => (statSync(join(bucket, name)).isFile() ? name : `${name}/`))
    .filter((key) => key.startsWith(asked.get("prefix")))
    .sort();
  const start = Number(asked.get("continuation-token")?.replace("/&=", "") ?? 0);
  const encode = (key) => encodeURIComponent(key).replaceAll("%2F", "/").replaceAll("%20", "+");
  const contents = keys
    .slice(start, start + 3)
    .map((key) => `<Contents><Key>${encode(key)}</Key></Contents>`);
  const next =
    start + 3 < keys.length ? `<NextContinuationToken>/&amp;=${start + 3}</NextContinuationToken>` : "";
  return `<ListBucketResult><EncodingType>url</EncodingType>${next}${contents.join("")}</ListBucketResult>`;
}

/** Whether a request carries a valid AWS Signature Version 4. */
export function isSigned({ method, url, headers }, { accessKeyId, secretAccessKey, sessionToken }) {
  const [, key, scope, signed, signature] =
    /Credential=([^/]+)\/([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)/.exec(
      headers.authorization ?? "",
    ) ?? [];
  if (key !== accessKeyId || headers["x-amz-security-token"] !== sessionToken) return false;
  const lines = signed.split(";").map((name) => `${name}:${headers[name]}\n`);
  const [path, query = ""] = url.split("?");
  const canonical = [
    method,
    path,
    query.split("&").sort().join("&"),
    lines.join(""),
    signed,
    headers["x-amz-content-sha256"],
  ].join("\n");
  const digest = createHash("sha256").update(canonical).digest("hex");
  const text = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, digest].join("\n");
  const sign = (secret, data) => createHmac("sha256", secret).update(data).digest();
  return [...scope.split("/"), text].reduce(sign, `AWS4${secretAccessKey}`).toString("hex") === signature;
}
