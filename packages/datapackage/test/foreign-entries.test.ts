import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { expect, test } from "vitest";
import { foreignEntries, parquetResource } from "../src/index.js";
import { writeFiles } from "./samples.js";

const scratch = useScratch();
const empty = (files: string[]) => Object.fromEntries(files.map((file) => [file, ""]));
const table = parquetResource({ name: "t", path: "t", parts: [{ path: "listed.parquet", bytes: 0 }] });
const nested = { name: "adt", path: "adt", layout: "nested_experiment" };
const images = [
  { name: "he", path: "images/he", layout: "spatial_raster_ref", format: "json" },
  { name: "images", path: "images" },
];

test("finds a user's files at every level, and none of the package's", async () => {
  const own = [
    "_INCOMPLETE",
    ".DS_Store",
    "t/._part-0.parquet",
    "t/_INCOMPLETE",
    "t/listed.parquet",
    "t/part-07.parquet",
    "t/__sample__group__=1/part-0.parquet",
    "adt/t/part-0.parquet",
    "images/he/metadata.json",
  ];
  const dir = writeFiles(scratch(), {
    "datapackage.json": JSON.stringify({ resources: [table, nested, ...images] }),
    "adt/datapackage.json": JSON.stringify({ resources: [table] }),
    ...empty(own),
  });
  expect(await foreignEntries(dir)).toEqual([]);

  const foreign = [
    ".git/HEAD",
    "adt/notes.txt",
    "adt/t/plot.png",
    "images/mine.png",
    "notes.txt",
    "t/backup/part-0.parquet",
    "t/mine.parquet",
    "t/part-0 copy.parquet",
    "t2/part-0.parquet",
  ];
  expect((await foreignEntries(writeFiles(dir, empty(foreign)))).sort()).toEqual(foreign);
});

test("without a valid descriptor every file is foreign", async () => {
  expect(await foreignEntries(scratch())).toEqual([]);
  const dir = writeFiles(scratch(), empty(["t/part-0.parquet"]));
  expect(await foreignEntries(dir)).toEqual(["t/part-0.parquet"]);
  writeFiles(dir, { "datapackage.json": "{" });
  expect(await foreignEntries(dir)).toEqual(["datapackage.json", "t/part-0.parquet"]);
});

test("files that the descriptor lists as duckomics' own are not foreign", async () => {
  const descriptor = { duckomics: { format: 1, files: ["report.html"] }, resources: [nested] };
  const files = { "datapackage.json": JSON.stringify(descriptor), ...empty(["notes.html", "report.html"]) };
  expect(await foreignEntries(writeFiles(scratch(), files))).toEqual(["notes.html"]);
});

test("links are not followed", async () => {
  const dir = writeFiles(scratch(), { "datapackage.json": JSON.stringify({ resources: [nested] }) });
  symlinkSync(".", join(dir, "adt"));
  symlinkSync(writeFiles(scratch(), empty(["a.txt"])), join(dir, "raw"));
  expect(await foreignEntries(dir)).toEqual(["raw"]);
});
