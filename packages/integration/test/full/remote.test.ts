import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import { defaultSession, sql } from "@duckomics/duckdb-frame/engine";
import { REPOSITORY, runProgram, useScratch } from "@duckomics/testing";
import { startProxy } from "@duckomics/testing/proxy";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  DuckDBMatrix,
  frame,
  readDescriptor,
  readParquet,
  Session,
  SummarizedExperiment,
  validatePackage,
  writeParquet,
} from "../../src/index.js";
import { isSigned, serve } from "../support/file-server.js";
import { contents, tissue } from "../support/studies.js";

const scratch = useScratch();
const small = (first = 1) =>
  new SummarizedExperiment({
    assays: {
      "it's 100% [a]*?#é+": [
        [first, 0],
        [0, 4],
      ],
    },
    colNames: ["a", "b"],
    colData: { age: [first, 2] },
  });
async function published(value, options?) {
  const path = scratch("my study");
  await writeParquet(value, path);
  const server = await serve(dirname(path), options);
  return { ...server, path, address: `${server.url}/my study` };
}
/** Makes DuckDB ask the server again. */
const dropCache = () => defaultSession().run(sql`SET GLOBAL enable_external_file_cache = false`);

const failure = (work) =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe("a package on a web server", () => {
  it("reads as it does on disk, with nested experiments and images, and can be copied", async () => {
    const study = tissue().withExperiment("nested", small(), ["s1", "s2"]);
    const { address, requests } = await published(study);
    const remote = await readParquet(`${address}/datapackage.json`);
    expect(await contents(remote)).toEqual(await contents(study));
    const copy = scratch();
    await writeParquet(remote, copy);
    expect(await contents(await readParquet(copy))).toEqual(await contents(study));
    expect(await validatePackage(`${address}/`)).toEqual([]);
    expect(requests.filter(({ path }) => !path.startsWith("/my study/"))).toEqual([]);
  });

  it("fetches only the ranges that a query needs, and each only once", async () => {
    const [genes, cells] = [1000, 3000];
    const values = Int32Array.from(
      { length: genes * cells },
      (_, i) => 1 + (Math.imul(i, i * 2654435761) >>> 20),
    );
    const counts = DuckDBMatrix.fromDense(values, [genes, cells]);
    const { address, path, requests } = await published(new SummarizedExperiment({ assays: { counts } }));
    const size = statSync(join(path, "assay_counts/part-0.parquet")).size;
    const fetched = () => requests.splice(0).reduce((total, { bytes }) => total + bytes, 0) / size;

    const remote = (await readParquet(address)).assay();
    expect(fetched()).toBeLessThan(0.05);
    const cols = { start: 1500, end: 1510 };
    expect(await remote.subset({ cols }).colSums()).toEqual(await counts.subset({ cols }).colSums());
    expect(fetched()).toBeLessThan(0.15);
    expect(await remote.subset({ cols: [1505, 1500] }).toArray()).toEqual(
      await counts.subset({ cols: [1505, 1500] }).toArray(),
    );
    expect(fetched()).toBeLessThan(0.15);
    expect(await remote.rowSums()).toEqual(await counts.rowSums());
    expect(fetched()).toBeGreaterThan(0.75);
    expect(await remote.rowMaxs()).toEqual(await counts.rowMaxs());
    expect(fetched()).toBeLessThan(0.001);
  });

  it("fails once it has changed, even at the same size, and opens anew", async () => {
    const { address, path } = await published(small(2));
    const [old, before] = [await readParquet(address), await readDescriptor(path)];
    await writeParquet(small(3), path, { overwrite: true });
    const sizes = ({ resources }) => resources.map(({ parts }) => parts?.map(({ bytes }) => bytes));
    expect(sizes(await readDescriptor(path))).toEqual(sizes(before));
    expect(await (await readParquet(address)).assay().colSums()).toEqual(Float64Array.of(3, 4));
    for (const read of [() => old.assay().colSums(), () => old.assay().toArray(), () => old.colData.toRows()])
      await expect(read()).rejects.toMatchObject({ code: "STALE_SOURCE" });
    await expect(old.colData.batches().next()).rejects.toMatchObject({ code: "STALE_SOURCE" });
    rmSync(path, { recursive: true });
    await expect(old.colNames()).rejects.toMatchObject({ code: "STALE_SOURCE" });
  });

  it("hands over no new row in a stream that a change overtakes", async () => {
    const table = (value) => new Map([["t", frame({ value: new Int32Array(1_000_000).fill(value) })]]);
    const { address, path } = await published(table(1));
    const seen = new Set();
    const read = async () => {
      for await (const batch of (await readParquet<Map<string, never>>(address)).get("t").batches()) {
        if (seen.size === 0) await writeParquet(table(2), path, { overwrite: true });
        for (const value of batch.columns[0].values) seen.add(value);
      }
    };
    await expect(read()).rejects.toMatchObject({ code: "STALE_SOURCE" });
    expect([...seen]).toEqual([1]);
  });

  it("sends a signed query with every request, and shows it nowhere", async () => {
    let refused = (_request) => false;
    const intercept = (request) =>
      decodeURIComponent(request.url).endsWith("?sig=hush+&x=*") && !refused(request) ? undefined : 403;
    const { address, path } = await published(small(), { intercept });
    const remote = await readParquet(`${address}?sig=hush%2B&x=*`);
    expect(await remote.assay().rowSums()).toEqual(Float64Array.of(1, 4));
    const shown = [await remote.colData.explain(), await remote.colData.toSQL(), remote.assay()];
    for (const rule of [(request) => request.method === "GET", () => true]) {
      refused = rule;
      await dropCache();
      shown.push(
        await failure(remote.colData.toRows()),
        await failure(readParquet(`${address}?sig=hush%2B&x=*`)),
      );
    }
    expect(shown.slice(3).map((error) => error.message)).toEqual(
      Array(4).fill(expect.stringContaining("403")),
    );
    refused = () => false;
    const part = join(path, "samples/part-0.parquet");
    writeFileSync(part, Buffer.alloc(statSync(part).size));
    shown.push(await failure(readParquet(`${address}?sig=hush%2B&x=*`)));
    shown.push(await failure(readParquet(address.replace("//", "//me:hush@"))));
    expect(inspect(shown, { depth: 9 })).not.toContain("hush");
  });

  it.each([
    "../other",
    "/other",
    "a/../../other",
    "%2e%2e/other",
    "..%2fother",
    ".\t./other",
    "a\\..\\..",
    "x?y#z",
    "URL",
  ])("asks for nothing outside itself when a path is %j", async (given) => {
    const { address, path, url, requests } = await published(small());
    const file = join(path, "datapackage.json");
    const text = readFileSync(file, "utf8");
    const target = JSON.stringify(given === "URL" ? `${url}/other` : given);
    for (const original of ['"samples"', '"part-0.parquet"']) {
      writeFileSync(file, text.replace(`"path": ${original}`, `"path": ${target}`));
      await expect(readParquet(address)).rejects.toMatchObject({
        code: expect.stringMatching(/INVALID_INPUT|NOT_FOUND/),
      });
    }
    expect(requests.filter((seen) => !seen.path.startsWith("/my study/") || seen.query)).toEqual([]);
  });

  it("is refused when it is absent, unfinished, cut short or without a list of parts", async () => {
    const { address, path, url } = await published(small());
    await expect(readParquet(`${url}/none`)).rejects.toMatchObject({ code: "NOT_FOUND" });
    for (const marker of ["_INCOMPLETE", "samples/_INCOMPLETE"]) {
      writeFileSync(join(path, marker), "");
      await expect(readParquet(address)).rejects.toMatchObject({ code: "INCOMPLETE" });
      rmSync(join(path, marker));
    }
    truncateSync(join(path, "samples/part-0.parquet"), 20);
    await expect(readParquet(address)).rejects.toThrow(/has 20 bytes/);
    const descriptor = await readDescriptor(path);
    const resources = descriptor.resources.map(({ parts, ...rest }) => rest);
    writeFileSync(join(path, "datapackage.json"), JSON.stringify({ ...descriptor, resources }));
    await expect(readParquet(address)).rejects.toThrow(/does not list its parts/);
  });
});

describe("DuckDB's own requests", () => {
  it.each(["URL", "s3://bucket/study"])("for %s follow the proxy variables", async (form) => {
    const root = scratch();
    await writeParquet(small(), join(root, "bucket/study"));
    const { url, requests } = await serve(root);
    const proxy = await startProxy(url);
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("HTTP_PROXY", proxy.url);
    for (const name of ["http_proxy", "no_proxy"]) vi.stubEnv(name, "");
    for (const bypass of ["", "127.0.0.1"]) {
      vi.stubEnv("NO_PROXY", bypass);
      await using session = new Session();
      const s3 = { endpoint: url, accessKeyId: "DUMMY", secretAccessKey: "dummy" };
      const remote = await readParquet(form.replace("URL", `${url}/bucket/study`), { session, s3 });
      expect(await remote.colData.toRows()).toEqual([{ age: 1 }, { age: 2 }]);
      expect(proxy.forwarded.splice(0).length).toBe(bypass ? 0 : requests.length);
    }
  });

  it("go to the bucket's own region, and outlast a busy server", async () => {
    const root = scratch();
    await writeParquet(small(), join(root, "bucket/study"));
    let [misplaced, busy] = [0, 0];
    const intercept = ({ headers }, response) => {
      if (headers.authorization.includes("/eu-north-1/")) return busy-- > 0 ? 503 : undefined;
      misplaced++;
      response.setHeader("x-amz-bucket-region", "eu-north-1");
      return 301;
    };
    const { url } = await serve(root, { intercept });
    const s3 = { endpoint: url, region: "us-east-1", accessKeyId: "DUMMY", secretAccessKey: "dummy" };
    const remote = await readParquet("s3://bucket/study", { s3 });
    await remote.colNames();
    busy = 2;
    expect([await remote.colData.toRows(), misplaced]).toEqual([[{ age: 1 }, { age: 2 }], 1]);
  });
});

describe("the command line over https", () => {
  async function publishedSecurely() {
    const [key, cert] = [scratch("key.pem"), scratch("cert.pem")];
    const request =
      "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    await runProgram("openssl", [...request.split(" "), "-keyout", key, "-out", cert]);
    return {
      cert,
      ...(await published(small(), { tls: { key: readFileSync(key), cert: readFileSync(cert) } })),
    };
  }
  const run = (...args) =>
    runProgram(process.execPath, [join(REPOSITORY, "packages/integration/bin/duckomics.js"), ...args]);

  it("sends its own requests and DuckDB's through the tunnel of HTTPS_PROXY", async () => {
    const { address, cert, requests, url } = await publishedSecurely();
    const proxy = await startProxy(url);
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("NODE_EXTRA_CA_CERTS", cert);
    vi.stubEnv("HTTPS_PROXY", proxy.url);
    for (const name of ["https_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
    expect(await run("sql", address, "SELECT sum(age) AS n FROM samples", "--format", "csv")).toBe("n\n3\n");
    expect(requests.some(({ agent }) => /duckdb/i.test(agent))).toBe(true);
    expect(requests.filter(({ port }) => !proxy.ports.has(port))).toEqual([]);
  });

  it("shows, checks and queries a package, once its certificate is trusted", async () => {
    const { address, cert } = await publishedSecurely();
    await expect(run("info", address)).rejects.toThrow(/could not be fetched .*SELF_SIGNED/);

    vi.stubEnv("NODE_EXTRA_CA_CERTS", cert);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(JSON.parse(await run("info", address, "--json")).shape).toEqual([2, 2]);
    expect(await run("validate", `${address}?sig=hush`)).toBe(`${address} is valid.\n`);
    expect(await run("sql", address, "SELECT sum(age) AS n FROM samples", "--format", "csv")).toBe("n\n3\n");
  });
});

describe("a package in S3", () => {
  const key = { accessKeyId: "DUMMYKEY", secretAccessKey: "dummy/secret+&=" };

  it.each([key, { ...key, sessionToken: "dummy+token=" }])(
    "is read with signed requests",
    async (credentials) => {
      let refuseData = false;
      const intercept = (request) =>
        isSigned(request, credentials) && !(refuseData && request.headers.range) ? undefined : 403;
      const root = scratch();
      await writeParquet(small(), join(root, "bucket/my study"));
      const { url } = await serve(root, { intercept });
      const s3 = { endpoint: url, region: "eu-west-1", ...credentials };
      const remote = await readParquet("s3://bucket/my study", { s3 });
      expect(await remote.assay().toArray()).toEqual([
        [1, 0],
        [0, 4],
      ]);

      const wrong = await failure(
        readParquet("s3://bucket/my study", { s3: { ...s3, secretAccessKey: "dummy" } }),
      );
      expect(await remote.colNames()).toEqual(["a", "b"]);
      const plan = [await remote.colData.explain(), await remote.colData.toSQL()];
      refuseData = true;
      await dropCache();
      const errors = [wrong, await failure(remote.colData.toRows())];
      expect(errors.map((error) => error.message)).toEqual(Array(2).fill(expect.stringContaining("403")));
      expect(inspect([plan, errors], { depth: 9 })).not.toMatch(/dummy/i);
    },
  );
});
