import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { localCopy, openByteSource, readBytes, resolveUrl } from "@duckomics/core";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";

const TEXT = "0123456789".repeat(100);
const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];

beforeEach(() => {
  for (const name of PROXY_VARIABLES) for (const form of [name, name.toUpperCase()]) vi.stubEnv(form, "");
});
afterEach(() => void vi.unstubAllEnvs());

async function listen(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

let serversMade = 0;

/** Serves one text. Each of `script` takes one request in turn, and `null` lets one pass. */
async function serve(changes = {}) {
  const headers = { etag: `"${++serversMade}"` };
  const state = { url: "", body: Buffer.from(TEXT), ranges: true, headers, script: [], seen: [], ...changes };
  const { url } = await listen((request, response) => {
    state.seen.push({ url: request.url, at: Date.now(), ...request.headers });
    const { body } = state;
    const range = state.ranges && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? "");
    const [first, end] = range
      ? [Number(range[1]), range[2] ? Number(range[2]) + 1 : body.length]
      : [0, body.length];
    const head = () =>
      response.writeHead(range ? 206 : 200, {
        ...state.headers,
        "content-length": end - first,
        ...(range && { "content-range": `bytes ${first}-${end - 1}/${body.length}` }),
      });
    const step = state.script.shift();
    if (step) step({ request, response, head, bytes: body.subarray(first, end) });
    else if (range && first >= body.length) response.writeHead(416).end();
    else head().end(body.subarray(first, end));
  });
  return Object.assign(state, { url });
}

const answer =
  (status, headers = {}) =>
  ({ response }) =>
    response.writeHead(status, headers).end();
const hangUp = ({ request }) => request.destroy();
const dropAfter =
  (count, then = () => {}) =>
  ({ request, head, bytes }) =>
    head().write(bytes.subarray(0, count), () =>
      setTimeout(() => {
        then();
        request.destroy();
      }, 100),
    );
const whole = async (url, options?) => String(await buffer(readBytes(url, options)));
const gaps = ({ seen }) => seen.slice(1).map(({ at }, i) => at - seen[i].at);

describe("a failure", () => {
  it("is retried after waits that grow", async () => {
    const server = await serve({ script: [answer(429), answer(503), hangUp] });
    expect(await whole(`${server.url}/a`)).toBe(TEXT);
    for (const [i, least] of [140, 290, 590].entries()) expect(gaps(server)[i]).toBeGreaterThan(least);
  });

  it.each([
    { "retry-after": "1" },
    { date: "Wed, 21 Oct 2015 07:28:00 GMT", "retry-after": "Wed, 21 Oct 2015 07:28:01 GMT" },
  ])("is retried no sooner than %j asks", async (headers) => {
    const server = await serve({ script: [answer(503, headers)] });
    expect(await whole(`${server.url}/a`)).toBe(TEXT);
    expect(gaps(server)[0]).toBeGreaterThan(990);
  });

  it.each([
    [answer(403), /HTTP 403/],
    [answer(429, { "retry-after": "3600" }), /HTTP 429. Try again in 3600 seconds/],
  ])("that waiting will not mend is reported at once", async (step, message) => {
    const server = await serve({ script: [step] });
    await expect(whole(`${server.url}/a`)).rejects.toThrow(message);
    expect(server.seen).toHaveLength(1);
  });

  it("is not waited out once the work is stopped", async () => {
    const server = await serve({ script: [answer(503, { "retry-after": "100" })] });
    await expect(whole(`${server.url}/a`, { signal: AbortSignal.timeout(500) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });
});

describe("a dropped connection", () => {
  it.each([true, false])("is resumed (ranges: %s)", async (ranges) => {
    const server = await serve({ ranges, script: [null, dropAfter(333)] });
    expect(await whole(`${server.url}/a`)).toBe(TEXT);
    expect(server.seen.map(({ range }) => range)).toEqual(["bytes=0-0", undefined, "bytes=333-"]);
  });

  it("within a range is retried", async () => {
    const server = await serve({ script: [null, dropAfter(2)] });
    expect(String(await (await openByteSource(`${server.url}/a`)).read(3, 5))).toBe("34567");
  });

  it("never joins two versions of a file", async () => {
    const server = await serve();
    server.script.push(
      null,
      dropAfter(333, () => Object.assign(server.headers, { etag: '"new"' })),
    );
    await expect(whole(`${server.url}/a`)).rejects.toMatchObject({ code: "STALE_SOURCE" });
    const unversioned = await serve({ headers: {}, script: [null, dropAfter(333)] });
    await expect(whole(`${unversioned.url}/a`)).rejects.toThrow(/could not be fetched/);
  });
});

describe("a server", () => {
  it.each([true, false])("that compresses unasked gives the file (ranges: %s)", async (ranges) => {
    const server = await serve({ ranges, body: gzipSync(TEXT) });
    server.headers["content-encoding"] = "gzip";
    await using source = await openByteSource(`${server.url}/a`);
    expect([source.size, String(await source.read(993, 4))]).toEqual([1000, "3456"]);
  });

  it("may hold an empty file", async () => {
    expect(await whole(`${(await serve({ body: Buffer.alloc(0) })).url}/a`)).toBe("");
  });

  it("that sends another range is not believed", async () => {
    const server = await serve();
    server.script.push(null, ({ response }) =>
      response.writeHead(206, { ...server.headers, "content-range": "bytes 0-1/1000" }).end("01"),
    );
    await expect((await openByteSource(`${server.url}/a`)).read(5, 2)).rejects.toThrow(
      /a different part of the file/,
    );
  });

  it("that redirects passes no credentials to the next", async () => {
    const next = await serve();
    const { url } = await listen((_, response) =>
      response.writeHead(307, { location: `${next.url}/b` }).end(),
    );
    const s3 = { endpoint: url, accessKeyId: "hush", secretAccessKey: "hush", sessionToken: "hush" };
    expect(await whole("s3://bucket/a", { s3 })).toBe(TEXT);
    expect(await whole(`${url.replace("//", "//me:hush@")}/a?sig=hush`)).toBe(TEXT);
    expect(JSON.stringify(next.seen)).not.toMatch(/hush|authorization/);
  });
});

it.each([301, 307, 400])("a bucket that answers %i is asked again in its own region", async (status) => {
  const server = await serve({ script: [answer(status, { "x-amz-bucket-region": "eu-north-1" })] });
  const s3 = { endpoint: server.url, region: "us-east-1", accessKeyId: "DUMMY", secretAccessKey: "dummy" };
  for (const key of ["a", "b"]) expect(await whole(`s3://bucket-${status}/${key}`, { s3 })).toBe(TEXT);
  const regions = server.seen.map(({ authorization }) => authorization.split("/")[2]);
  expect(regions).toEqual(["us-east-1", ...Array(4).fill("eu-north-1")]);
});

describe("a proxy", () => {
  async function proxy() {
    const seen = [];
    const { server, url } = await listen((request, response) => {
      seen.push([request.url, request.headers["proxy-authorization"]]);
      forward(request.url, { headers: request.headers }, (got) =>
        got.pipe(response.writeHead(got.statusCode, got.headers)),
      ).end();
    });
    server.on("connect", (request, socket) => {
      seen.push([`CONNECT ${request.url}`]);
      socket.end("HTTP/1.1 407 Who\r\n\r\n");
    });
    return { seen, url: url.replace("//", "//me:hush@") };
  }

  it.each(["http_proxy", "HTTP_PROXY", "ALL_PROXY"])("in %s is used, but not for NO_PROXY", async (name) => {
    const [server, { seen, url }] = [await serve(), await proxy()];
    vi.stubEnv(name, url);
    expect(await whole(`${server.url}/a`)).toBe(TEXT);
    vi.stubEnv("NO_PROXY", "127.0.0.1");
    expect(await whole(`${server.url}/b`)).toBe(TEXT);
    expect(seen).toEqual(Array(2).fill([`${server.url}/a`, `Basic ${btoa("me:hush")}`]));
  });

  it.each(["http://", ""])("in HTTPS_PROXY is asked for a tunnel (scheme: %j)", async (scheme) => {
    const [{ host }, { seen, url }] = [new URL((await serve()).url), await proxy()];
    vi.stubEnv("HTTPS_PROXY", url.replace("http://", scheme));
    const error = await whole(`https://${host}/a`).catch((thrown) => thrown);
    expect([error.code, seen]).toEqual(["IO", [[`CONNECT ${host}`]]]);
    expect(inspect(error, { depth: 9 })).not.toContain("hush");
  });
});

describe("the cache", () => {
  const fetched = ({ seen }) => seen.splice(0).filter(({ range }) => range !== "bytes=0-0").length;

  it("serves a second look, but not another query or a changed file", async () => {
    const server = await serve();
    const look = async (query = "") => {
      const part = await (await openByteSource(`${server.url}/a${query}`)).read(1, 2);
      const result = [String(part), (await whole(`${server.url}/a${query}`))[0], fetched(server)];
      part.fill(0);
      return result;
    };
    expect([await look(), await look(), await look()]).toEqual([2, 0, 0].map((count) => ["12", "0", count]));
    server.body = Buffer.from(TEXT.replace("012", "abc"));
    expect(await look("?id=2")).toEqual(["bc", "a", 2]);
    server.headers.etag = '"new"';
    expect(await look()).toEqual(["bc", "a", 2]);
  });

  it("keeps nothing of a file whose change would not show", async () => {
    const server = await serve({ headers: {} });
    const copy = await localCopy(`${server.url}/..%2F..%2Fa`);
    expect([copy.path.endsWith(".._.._a"), readFileSync(copy.path, "utf8")]).toEqual([true, TEXT]);
    copy[Symbol.dispose]();
    expect(existsSync(copy.path)).toBe(false);
  });

  it("drops the oldest ranges past 64 MiB", async () => {
    const size = 2 ** 23;
    const server = await serve({ body: Buffer.alloc(9 * size) });
    const source = await openByteSource(`${server.url}/a`);
    for (const block of [0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 7]) await source.read(block * size, size);
    expect(fetched(server)).toBe(9);
    await source.read(0, size);
    expect(fetched(server)).toBe(1);
  });

  it("drops the oldest copies past 256, but none that is in use", async () => {
    const server = await serve();
    using held = await localCopy(`${server.url}/held`);
    const paths = [held.path];
    for (let i = 0; i < 257; i++) {
      using copy = await localCopy(`${server.url}/${i}`);
      paths.push(copy.path);
    }
    expect(paths.slice(0, 3).map(existsSync)).toEqual([true, false, true]);
  });
});

it.each([
  ["b c#.h5", "/study/b%20c%23.h5"],
  ["../up/", "/up/"],
  ["//elsewhere/x", "/elsewhere/x"],
])("the path %j stays on its server, with the query", (path, expected) => {
  expect(resolveUrl("http://127.0.0.1/study/a.csv?s=1", path)).toBe(`http://127.0.0.1${expected}?s=1`);
});
