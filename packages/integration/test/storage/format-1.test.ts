// The fixture was written by the first release of format 1, from made-up values. Never write it again: every
// later release must read these very bytes.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import * as d from "../../src/index.js";

const PACKAGE = fileURLToPath(new URL("../fixtures/format-1", import.meta.url));
const open = () => d.readParquet(PACKAGE, { onWarning: (message) => expect.unreachable(message) });
const rows = async (frame) => [await frame.names(), ...(await frame.toRows()).map(Object.values)];

test("it is valid, and has all thirteen layouts", async () => {
  expect(await d.validatePackage(PACKAGE)).toEqual([]);
  const layouts = readdirSync(PACKAGE, { recursive: true })
    .filter((file) => file.endsWith("datapackage.json"))
    .flatMap((file) => JSON.parse(readFileSync(join(PACKAGE, file), "utf8")).resources)
    .flatMap(({ layout }) => layout ?? []);
  expect(new Set(layouts).size).toBe(13);
});

test("the study and its layers", async () => {
  const study = await open();
  expect(study).toBeInstanceOf(d.MultiAssaySpatialExperiment);
  expect(study.experimentNames).toEqual(["rna", "protein"]);
  expect(await study.subjectNames()).toEqual(["s1", "s2"]);
  expect(await rows(study.subjectData)).toEqual([["age"], [30], [40]]);
  expect(await rows(study.sampleMap)).toEqual([
    ["assay", "primary", "colname"],
    ["rna", "s1", "c1"],
    ["protein", "s2", "p1"],
    ["protein", "s1", "p2"],
  ]);
  const protein = study.experiment("protein");
  expect([await protein.rowNames(), await protein.colNames()]).toEqual([["CD3"], ["p1", "p2"]]);
  expect(await protein.assay().toArray()).toEqual([[5, 0.5]]);

  expect(await study.points("centres").toRows()).toEqual([
    { x: 1.5, y: 3, instance_id: "i" },
    { x: 2.5, y: 4, instance_id: "j" },
  ]);
  const zones = d.sql`SELECT instance_id, st_astext(st_geomfromwkb(geometry)) AS shape FROM ${study.shapes("zones")}`;
  expect(await zones.toRows()).toEqual([{ instance_id: "z", shape: "POLYGON ((0 0, 3 0, 0 3, 0 0))" }]);
  expect(await study.spatialMap.toRows()).toEqual([
    { assay: "rna", colname: "c1", element_type: "points", region: "centres", instance_id: "i" },
  ]);
  expect([...(await study.image("H&E").bytes())]).toEqual([1, 2, 3]);
  expect(study.image("H&E").attributes).toEqual({ scale: 2 });
  expect(await study.label("mask").toArray()).toEqual([
    [0, 1, 0],
    [0, 0, 0],
  ]);
  const [picture] = await study.imgData.toRows();
  expect([picture.image_id, ...(await study.imgFile(picture.image_file).bytes())]).toEqual(["low", 4, 5]);
});

test("the single-cell experiment", async () => {
  const sce = (await open()).experiment("rna");
  expect([sce.model, sce.mainExpName, sce.shape]).toEqual(["single_cell_experiment", "genes", [2, 3]]);
  expect(await sce.rowNames()).toEqual(["g1", "g2"]);
  expect(await sce.colNames()).toEqual(["c1", "c2", "c2"]);
  expect(sce.assayNames).toEqual(["counts", "scaled", "calls", "flags"]);
  expect(await sce.assay("counts").toArray()).toEqual([
    [1, 0, 2],
    [0, 3, 0],
  ]);
  expect(await sce.assay("counts").colSums()).toEqual(Float64Array.of(1, 3, 2));
  expect(await sce.assay("scaled").toArray()).toEqual([
    [0.5, Number.NaN, 0],
    [0, 0, -1.25],
  ]);
  expect(await rows(sce.tableAssay("calls").table)).toEqual([
    ["g1", "g2"],
    ["x", 1],
    ["y", 2],
    ["z", 3],
  ]);
  expect(await sce.tableAssay("flags").table.toRows()).toEqual([
    { a: true, b: "p", c: 1.5 },
    { a: false, b: "q", c: null },
  ]);

  expect(await sce.rowData.toRows()).toEqual([
    { gc: 0.25, GC: 1 },
    { gc: 0.5, GC: 2 },
  ]);
  expect(await sce.parts.rowRanges.toFrame().toRows()).toEqual([
    { seqnames: ["chr1", "chr1"], start: [10, 40], end: [20, 60], strand: ["+", "+"], exon: [1, 2] },
    { seqnames: ["chr2"], start: [5], end: [9], strand: ["-"], exon: [1] },
  ]);
  expect(await sce.colData.toRows()).toEqual([
    { donor: "m", day: new Date("1970-01-01"), tags: ["a"] },
    { donor: "n", day: new Date("1970-01-02"), tags: [] },
    { donor: null, day: null, tags: ["b", "c"] },
  ]);
  expect(sce.colData.knownFields[0].type).toMatchObject({ kind: "factor", levels: ["m", "n"] });
  expect(await sce.reducedDim("PCA").toArray()).toEqual([
    [1, 2],
    [3, 4],
    [5, 6],
  ]);
  expect(sce.reducedDim("PCA").attributes).toEqual({ explained: [0.75, 0.25] });
  expect(await sce.colTable("qc").pull("sum")).toEqual([1, 3, 2]);
  expect(await sce.colPair("counts").edges.toRows()).toEqual([
    { from: 0, to: 2, weight: 0.5 },
    { from: 1, to: 0, weight: 1 },
  ]);

  const { seed, fit, weights } = sce.metadata;
  expect([seed, fit.k, await fit.table.pull("x")]).toEqual([1, 2, [1, 2]]);
  expect(await weights.toArray()).toEqual([
    [0, 4],
    [0, 0],
  ]);
});

test("the ranged experiment inside it", async () => {
  const peaks = (await open()).experiment("rna").altExp("peaks");
  expect(peaks).toBeInstanceOf(d.RangedSummarizedExperiment);
  expect(await peaks.assay().toArray()).toEqual([[7, 0, 9]]);
  expect(await peaks.rowRanges.toFrame().toRows()).toEqual([
    { names: "p1", seqnames: "chr1", start: 100, end: 200, strand: "*" },
  ]);
  expect(await peaks.rowRanges.seqinfo()).toEqual([{ name: "chr1", length: 1000, genome: "toy" }]);
});
