import { request } from "node:http";
import { frame } from "@duckomics/duckdb-frame";
import { askViewer as ask } from "@duckomics/testing";
import { startViewer, type Viewer } from "@duckomics/viewer";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { thin } from "../src/tables/thin.js";

const ODD = `a"b'; DROP TABLE x --`;
const changes = frame({
  gene: ["ISG15", "=cmd()", "CD4", "CD40", null],
  logFC: [5, -2, 0.1, Number.NaN, 1],
  PValue: [0, 1e-3, 0.5, 0.2, null],
  FDR: [0, 0.002, 0.6, 0.3, null],
  [ODD]: [[1], [2, 3], [], null, [4]],
});
const query = (more = {}) => ({ table: { name: "changes" }, filters: [], ...more });
const genesOf = async (more) =>
  (await ask(viewer, "rows", { query: query(more), offset: 0 })).rows.map(([gene]) => gene);
let viewer: Viewer;
beforeAll(async () => {
  viewer = await startViewer(async () => ({ title: "t", tables: new Map([["changes", changes]]) }));
});
afterAll(() => viewer.close());

/** Unlike `fetch`, this sends the path and the headers as they are given. */
function statusOf(path: string, headers = {}, method = "GET"): Promise<number> {
  const { hostname, port } = new URL(viewer.url);
  return new Promise((resolve, reject) => {
    const sent = request({ hostname, port, path, method, headers }, (response) =>
      resolve(response.resume().statusCode),
    );
    sent.on("error", reject).end(method === "POST" ? "{}" : undefined);
  });
}

test("answers on loopback, to its token, from its own page", async () => {
  const { hostname, host, pathname } = new URL(viewer.url);
  expect(hostname).toBe("127.0.0.1");
  expect(await statusOf(pathname)).toBe(200);
  for (const path of ["/", "//", "/main.js", `${pathname.slice(0, -2)}/`, `/${"x".repeat(32)}/main.js`])
    expect(await statusOf(path), path).toBe(403);
  const api = (headers) => statusOf(`${pathname}api/overview`, headers, "POST");
  expect(await api({ origin: `http://${host}` })).toBe(200);
  expect(await api({ host: "localhost:9", origin: "http://localhost:9" })).toBe(200);
  for (const headers of [
    { host: "site.example" },
    { host: "localhost.site.example" },
    { origin: "null" },
    { origin: "http://127.0.0.1:9" },
  ])
    expect(await api(headers), JSON.stringify(headers)).toBe(403);
});

test("serves only the page's own files", async () => {
  const { pathname } = new URL(viewer.url);
  for (const path of ["../index.js", "..%2Findex.js", "/etc/hostname", "api/overview", "constructor"])
    expect(await statusOf(pathname + path), path).toBe(404);
  expect(await statusOf(`${pathname}api/constructor`, {}, "POST")).toBe(404);
  expect((await fetch(viewer.url)).headers.get("Content-Security-Policy")).toContain("default-src 'none'");
});

test("the address for starting a browser works once", async () => {
  expect((await fetch(viewer.launchUrl)).url).toBe(viewer.url);
  expect((await fetch(viewer.launchUrl)).status).toBe(403);
});

test("a port that is in use is named", () =>
  expect(
    startViewer(async () => ({ title: "" }), { port: Number(new URL(viewer.url).port) }),
  ).rejects.toThrow(/is in use/));

test("sorts and filters, with what was typed as data", async () => {
  expect(await genesOf({ sort: { column: "logFC", descending: true } })).toEqual([
    "ISG15",
    null,
    "CD4",
    "=cmd()",
    "CD40",
  ]);
  expect(await genesOf({ filters: [["gene", " cd4"]] })).toEqual(["CD4", "CD40"]);
  expect(await genesOf({ filters: [["gene", "=CD4"]] })).toEqual(["CD4"]);
  expect(
    await genesOf({
      filters: [
        ["logFC", ">= 0.1"],
        ["FDR", "<5e-2"],
      ],
    }),
  ).toEqual(["ISG15"]);
  expect(await genesOf({ filters: [["logFC", ">2"]] })).toEqual(["ISG15"]);
  expect(await genesOf({ filters: [[ODD, "3"]] })).toEqual(["=cmd()"]);
  expect(await genesOf({ filters: [["gene", "' OR true --"]] })).toEqual([]);
  await expect(genesOf({ filters: [["FDR", "<0,05"]] })).rejects.toThrow(
    /^400 .*not a valid filter for the numbers in FDR/,
  );
  await expect(genesOf({ table: { name: "../x.parquet" } })).rejects.toThrow(/^404 /);
  await expect(genesOf({ sql: "SELECT 1" })).rejects.toThrow(/^400 /);
});

test("CSV keeps a formula as text", async () => {
  expect(await ask(viewer, "rowsCsv", query({ filters: [["gene", "cmd"]] }))).toMatch(/\n'=cmd\(\),-2/);
});

test("a volcano plot has the tests with both numbers", async () => {
  const { points } = await ask(viewer, "volcano", query());
  expect(points.map(({ label, score, significant }) => [label, Math.round(score), significant])).toEqual([
    ["ISG15", 300, true],
    ["=cmd()", 3, true],
    ["CD4", 0, false],
  ]);
});

test("thinning leaves a point at least as high beside every point", () => {
  const coordinate = fc.integer({ min: 0, max: 1000 });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(coordinate, coordinate), { minLength: 1, maxLength: 2000, size: "max" }),
      (points) => {
        const [x, y] = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]));
        const kept = thin(x, y);
        return points.every(([a, b]) =>
          kept.some((k) => Math.abs(x[k] - a) < 3 && y[k] >= b && y[k] - b < 9),
        );
      },
    ),
    { seed: 1, numRuns: 20 },
  );
  expect(thin(new Float64Array(1e5), new Float64Array(1e5))).toHaveLength(1);
});
