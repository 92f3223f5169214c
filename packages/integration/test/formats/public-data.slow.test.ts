import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { hasShared, sharedPath, useScratch } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import {
  importExperiment,
  readParquet,
  type SingleCellExperiment,
  which,
  writeParquet,
} from "../../src/index.js";

const scratch = useScratch();
const data = (path: string) => sharedPath("data", path);
const sum = (values: Iterable<number>) => [...values].reduce((a, b) => a + b, 0);
function linesOf(path: string) {
  const bytes = readFileSync(data(path));
  return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trimEnd().split(/\r?\n/);
}

describe.skipIf(!hasShared)("public data", () => {
  it("filters pbmc3k on disk", async () => {
    const [raw, filtered] = [scratch(), scratch()];
    const samples = data("singlecell/pbmc3k/cell_types.tsv");
    await writeParquet(
      await importExperiment(data("singlecell/pbmc3k/mtx"), { samples, onWarning: () => {} }),
      raw,
    );
    let sce = (await readParquet(raw)) as SingleCellExperiment;
    expect(sce.shape).toEqual([13_714, 2700]);
    sce = sce.subset({ cols: which(await sce.assay("counts").colSums(), (total) => total > 1000) });
    sce = sce.subset({ rows: which(await sce.assay("counts").gt(0).rowSums(), (cells) => cells >= 10) });
    await writeParquet(sce, filtered);
    const back = (await readParquet(filtered)) as SingleCellExperiment;
    expect([...back.shape, sum(await back.assay().colSums())]).toEqual([11_085, 2546, 6_249_248]);
    expect(await back.rowNames()).toEqual(await sce.rowNames());
    const types = new Map(
      linesOf("singlecell/pbmc3k/cell_types.tsv").map((line) => line.split("\t") as [string, string]),
    );
    expect(await back.colData.pull("cell_type")).toEqual(
      (await back.colNames()).map((cell) => (types.get(cell) === "NA" ? null : types.get(cell))),
    );
  }, 60_000);

  it.each([
    ["10x_v2_mtx", "matrix.mtx", [343, 12], []],
    ["10x_v3_mtx", "matrix.mtx.gz", [507, 1107], []],
    ["10x_v3_antibody_mtx", "matrix.mtx.gz", [1000, 200], ["Antibody Capture"]],
    ["visium_v2/filtered_feature_bc_matrix", "matrix.mtx", [5, 12], []],
  ])("reads %s", async (folder, matrix, shape, altExps) => {
    const out = scratch();
    await writeParquet(await importExperiment(data(`singlecell/${folder}`)), out);
    const sce = (await readParquet(out)) as SingleCellExperiment;
    expect([sce.shape, sce.altExpNames]).toEqual([shape, altExps]);
    const totals: number[] = [];
    for (const part of [sce, ...altExps.map((name) => sce.altExp(name))])
      totals.push(...(await part.assay().rowSums()));
    const [size, ...entries] = linesOf(`singlecell/${folder}/${matrix}`)
      .filter((line) => line[0] !== "%")
      .map((line) => line.split(/\s+/).map(Number));
    const plain = Array(size[0]).fill(0);
    for (const [row, , value] of entries) plain[row - 1] += value;
    expect(totals).toEqual(plain);
  });

  it.each([
    ["airway_metadata.csv", ["control", "treated"]],
    ["sample_table.csv", ["untrt", "trt"]],
  ])("reads airway with %s", async (table, dex) => {
    const airway = await importExperiment(data("bulk/airway/airway_rawcounts.csv"), {
      samples: data(`bulk/airway/${table}`),
    });
    const corner = airway.subset({ rows: { start: 0, end: 1000 }, cols: { start: 0, end: 4 } });
    expect([...(await corner.assay("counts").colSums())]).toEqual([1352811, 1216995, 1792134, 1043616]);
    expect(await corner.colData.pull("dex")).toEqual([...dex, ...dex]);
  });

  it.each([
    ["featurecounts_airway_subset.txt", 1, 0, 6],
    ["featurecounts_airway_subset.txt.summary", 0, 0, 1],
    ["htseq_counts.tsv", 0, 0, 1],
    ["rnaseqc_gene_reads.gct", 2, 0, 2],
    ["geuvadis_chr22_expression.bed.gz", 0, 3, 6],
  ])("reads %s", async (name, above, id, firstSample) => {
    const [header, ...all] = linesOf(`bulk/${name}`)
      .slice(above)
      .map((line) => line.split("\t"));
    const rows = all.filter((cells) => !cells[0].startsWith("__"));
    const experiment = await importExperiment(data(`bulk/${name}`));
    expect(await experiment.colNames()).toEqual(header.slice(firstSample));
    expect(await experiment.rowNames()).toEqual(rows.map((cells) => cells[id]));
    expect((await experiment.assay().toArray()).join("\n")).toBe(
      rows.map((cells) => cells.slice(firstSample).map(Number)).join("\n"),
    );
  });
});
