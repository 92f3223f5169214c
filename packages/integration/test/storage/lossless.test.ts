// What cannot be stored is refused, and nothing is dropped in silence.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { useScratch } from "@duckomics/testing";
import { expect, test } from "vitest";
import * as d from "../../src/index.js";
import { cohort, tissue } from "../support/studies.js";

const scratch = useScratch();
const experiment = (init) => new d.SummarizedExperiment({ assays: { counts: [[1]] }, ...init });
const store = (...names) =>
  new d.SpatialImage(new Map(names.map((name) => [name, () => Readable.from([Buffer.from(name)])])));
const written = async (value) => {
  const dir = scratch();
  await d.writeParquet(value, dir);
  return dir;
};

test("a Zarr store keeps its hidden files, also when it is written over itself", async () => {
  const names = [".zattrs", ".zgroup", "0/.zarray", "0/0.0"];
  const dir = await written(tissue({ images: { zarr: store(...names) } }));
  await d.writeParquet(await d.readParquet(dir), dir, { overwrite: true });
  expect([...(await d.readParquet(dir)).image("zarr").files.keys()].sort()).toEqual(names);
});

test.each([
  ["a hidden file", () => tissue({ images: { i: store("a", "b/.notes") } }), /"b\/.notes"/],
  ["a file in the place of ours", () => tissue({ images: { i: store("metadata.json") } }), /"metadata.json"/],
  [
    "a reserved attribute",
    () => tissue({ images: { i: d.SpatialImage.fromBytes("a", Uint8Array.of(1), { type: "DAPI" }) } }),
    /"type"/,
  ],
  [
    "an embedding in metadata",
    () => experiment({ metadata: { e: d.Embedding.fromRows([[1]]) } }),
    /Embedding/,
  ],
])("%s is refused", async (_, make, message) => {
  await expect(written(make())).rejects.toMatchObject({
    code: "INVALID_ARGUMENT",
    message: expect.stringMatching(message),
  });
});

test("a title that a person adds does not hide another assay", async () => {
  const dir = await written(experiment({ assays: { counts: [[1]], counts_2: [[2]] } }));
  const file = join(dir, "datapackage.json");
  writeFileSync(file, readFileSync(file, "utf8").replace('"name": "counts_2",', '$& "title": "counts",'));
  const back = await d.readParquet(dir);
  expect(back.assayNames).toEqual(["counts", "counts_2"]);
  expect(await back.assay("counts").toArray()).toEqual([[1]]);
});

test("ranges and experiments in metadata are realized too", async () => {
  const metadata = { peaks: d.granges({ seqnames: "1", start: [5], end: [9] }), inner: experiment() };
  const dir = await written(experiment({ metadata }));
  const { peaks, inner } = (await (await d.readParquet(dir)).realize()).metadata;
  rmSync(dir, { recursive: true });
  expect([await peaks.toFrame().pull("start"), await inner.assay().toArray()]).toEqual([[5], [[1]]]);
});

test.each([
  ["a misspelt axis", () => cohort().filter({ subject: ["Ann"] })],
  ["a lone name of a subject", () => cohort().filter({ subjects: "Ann" })],
  ["a lone name of a feature", () => cohort().experiment("rna").filter({ rows: "MYC" })],
])("a filter with %s is refused", async (_, filter) => {
  await expect(filter()).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
});
