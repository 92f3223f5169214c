import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { useScratch } from "@duckomics/testing";
import { expect, test } from "vitest";
import { listParts, type ResourcePart, resolveResourcePath, resourceFiles } from "../src/index.js";
import { failure, writeFiles } from "./samples.js";

const scratch = useScratch();
const holding = (...files: string[]) =>
  writeFiles(scratch("it's [a] *"), Object.fromEntries(files.map((file) => [`t/${file}`, "data"])));
const filesOf = async (dir: string, parts?: ResourcePart[]) =>
  (await resourceFiles(dir, { name: "table", path: "t", parts })).map((file) =>
    relative(join(dir, "t"), file),
  );

test.each([
  "",
  ".",
  "..",
  "../x",
  "a/../../x",
  "a/..",
  "a\\..\\x",
  "/x",
  "C:\\x",
  "c:x",
  "\\\\host\\x",
  "~/x",
  "https://example.org/x",
  "s3://b/x",
  "file:x",
  "a\0",
])("refuses the path %j", async (path) => {
  const resolved = resolveResourcePath(scratch(), { name: "table", path });
  await expect(resolved).rejects.toMatchObject(failure("INVALID_INPUT", /"table".*relative path/));
});

test("resolves a path that does not exist yet", async () => {
  const dir = scratch();
  expect(await resolveResourcePath(dir, { name: "a", path: "a/b..c" })).toBe(join(dir, "a", "b..c"));
});

test("follows links within the package, and to the package", async () => {
  const dir = holding("part-0.parquet");
  const alias = scratch();
  symlinkSync(dir, alias);
  symlinkSync("t", join(dir, "u"));
  expect(await resourceFiles(alias, { name: "u", path: "u" })).toEqual([join(alias, "u", "part-0.parquet")]);
});

test("refuses links that leave the package, dangle or loop", async () => {
  const dir = holding("part-0.parquet");
  const sibling = writeFiles(`${dir}2`, { "x/part-0.parquet": "" });
  const leaves = failure("INVALID_INPUT", /link that leaves the package/);
  symlinkSync(sibling, join(dir, "out"));
  for (const path of ["out", "out/x", "out/new"]) {
    await expect(resolveResourcePath(dir, { name: "a", path })).rejects.toMatchObject(leaves);
  }
  symlinkSync(join(sibling, "x/part-0.parquet"), join(dir, "t/part-1.parquet"));
  await expect(filesOf(dir)).rejects.toMatchObject(leaves);

  for (const [target, message] of [
    ["gone", /target is missing/],
    [".", /a second time/],
  ] as const) {
    const other = holding("part-0.parquet");
    symlinkSync(target, join(other, "t/link"));
    await expect(filesOf(other)).rejects.toMatchObject(failure("INVALID_INPUT", message));
  }
});

test("lists parts and Hive folders in natural order, without bookkeeping", async () => {
  const flat = Array.from({ length: 12 }, (_, i) => `part-${i}.parquet`);
  expect(await filesOf(holding(...flat, "_SUCCESS", ".part-0.parquet.crc", "Thumbs.db"))).toEqual(flat);
  const grid = [
    [1, 2],
    [1, 10],
    [2, 1],
    [10, 1],
  ].map(([s, f]) => `__sample__group__=${s}/__feature__group__=${f}/part-0.parquet`);
  expect(await filesOf(holding(...grid, "_temporary/0/part-0.parquet"))).toEqual(grid);
  const spark = [
    "part-00001-3f2a9c1e-77aa-c000.snappy.parquet",
    "part-00004-3f2a9c1e-77aa-c000.snappy.parquet",
  ];
  expect(await filesOf(holding(...spark))).toEqual(spark);
});

test("a resource may be one file", async () => {
  const dir = holding("a.parquet");
  expect(await resourceFiles(dir, { name: "a", path: "t/a.parquet" })).toEqual([join(dir, "t", "a.parquet")]);
});

test.each([
  [[], "NOT_FOUND", /"table".*is missing/],
  [[".DS_Store"], "INCOMPLETE", /no data files/],
  [["part-0.parquet", "_INCOMPLETE"], "INCOMPLETE", /"table".*_INCOMPLETE/],
  [["part-0.parquet", "../_INCOMPLETE"], "INCOMPLETE", /package is incomplete/],
  [["part-000000.parquet", "part-000002.parquet"], "INCOMPLETE", /lacks part-1/],
  [["part-1.parquet"], "INCOMPLETE", /lacks part-0/],
])("refuses a folder of %j", async (files, code, message) => {
  await expect(filesOf(holding(...files))).rejects.toMatchObject(failure(code, message));
});

test("listed parts must be there unchanged, and appended ones are read", async () => {
  const parts = await listParts(join(holding("part-0.parquet", "part-1.parquet", "_INCOMPLETE"), "t"));
  expect(parts).toEqual([0, 1].map((i) => ({ path: `part-${i}.parquet`, bytes: 4, crc32: "adf3f363" })));
  const dir = holding("part-0.parquet");
  await expect(filesOf(dir, parts)).rejects.toMatchObject(failure("INCOMPLETE", /lacks the part "part-1/));
  writeFiles(dir, { "t/part-1.parquet": "da" });
  await expect(filesOf(dir, parts)).rejects.toMatchObject(failure("INCOMPLETE", /2 bytes.*written with 4/));
  writeFiles(dir, { "t/part-1.parquet": "data", "t/part-2.parquet": "more" });
  expect(await filesOf(dir, parts)).toHaveLength(3);
});
