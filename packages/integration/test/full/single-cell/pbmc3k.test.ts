// 10x Genomics' 2,700 blood cells, against the results of scuttle 1.8, scran 1.26 and irlba 2.3.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { hasShared, sharedPath, useScratch } from "@duckomics/testing";
import { beforeAll, describe, expect, test } from "vitest";
import * as dk from "../../../src/index.js";
import {
  byName,
  expectClose,
  expectScores,
  expectTable,
  type Table,
  without,
} from "../../single-cell/compare.js";

const scratch = useScratch();

function lines(path: string): string[][] {
  const bytes = readFileSync(sharedPath(path));
  return String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes)
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
}

function expected(name: string): Table {
  const [header, ...rows] = lines(`expected/pbmc3k/${name}.tsv.gz`);
  const parse = (text: string) =>
    ({ TRUE: true, FALSE: false })[text] ?? Number(text.replace("Inf", "Infinity"));
  return Object.fromEntries(
    header.map((column, i) => [column, rows.map((row) => (i === 0 ? row[0] : parse(row[i])))]),
  );
}

describe.skipIf(!hasShared)("pbmc3k from Parquet", () => {
  let sce: dk.SingleCellExperiment;
  let genes: string[];
  let hvgs: string[];

  beforeAll(async () => {
    const source = "data/singlecell/pbmc3k";
    genes = lines(`${source}/mtx/features.tsv.gz`).map(([name]) => name);
    hvgs = lines("expected/pbmc3k/hvgs.txt").flat();
    const label = lines(`${source}/cell_types.tsv`)
      .slice(1)
      .map(([, type]) => (!type || type === "NA" ? null : type));
    const counts = await dk.readMatrixMarket(sharedPath(source, "mtx/matrix.mtx.gz"));
    const path = scratch();
    await dk.writeParquet(
      new dk.SingleCellExperiment({ assays: { counts }, rowNames: genes, colData: { label } }),
      path,
    );
    sce = await dk.logNormCounts((await dk.readParquet(path)) as dk.SingleCellExperiment);
  });

  test("quality control and size factors", async () => {
    const cells = expected("cells");
    const qc = await dk.perCellQCMetrics(sce, {
      subsets: { Mito: genes.filter((name) => name.startsWith("MT-")) },
    });
    expectTable(without(await qc.toColumns(), "total"), without(cells, "name", "sizeFactor", "discard"));
    expectClose("size factors", await dk.librarySizeFactors(sce), cells.sizeFactor);
    expect(await (await dk.perCellQCFilters(qc, { subFields: true })).pull("discard")).toEqual(cells.discard);
    expectTable(await (await dk.perFeatureQCMetrics(sce)).toColumns(), without(expected("features"), "name"));
  });

  test("variances, their trend and the most variable genes", async () => {
    const theirs = expected("modelGeneVar");
    const model = await dk.modelGeneVar(sce);
    const ours = await model.toColumns();
    for (const name of ["mean", "total"] as const) expectClose(name, ours[name], theirs[name]);
    expectClose("tech", ours.tech, theirs.tech, 0.005);
    expectClose("p.value", ours["p.value"], theirs["p.value"], 0.01, 1);
    const shared = (await dk.getTopHVGs(model, { n: 2000 })).filter((gene) => hvgs.includes(genes[gene]));
    expect(shared.length).toBeGreaterThanOrEqual(1960);
  });

  test("effect sizes", async () => {
    const ours = await (await dk.scoreMarkers(sce, { rows: hvgs, fullStats: true })).get("B")?.toColumns();
    expectScores(without(ours as Table, "position"), expected("scoreMarkers-hvgs-B"));
  });

  test("sums by cell type", async () => {
    const sums = await dk.summarizeAssayByGroup(sce, { groups: "label", statistics: "sum" });
    const columns = await sums.assay().transpose().toArray();
    const ours = Object.fromEntries((await sums.colNames()).map((type, i) => [type, columns[i]]));
    expectTable({ name: await sums.rowNames(), ...ours }, expected("sumByCellType"), 0);
  });

  test("principal components", async () => {
    const scores = (await dk.runPCA(sce, { rows: hvgs, components: 30 })).reducedDim("PCA");
    expectClose("variances", scores.attributes.varExplained as number[], expected("pcaVariance").variance);
    const rows = await scores.toArray();
    for (const [i, theirs] of Object.values(without(expected("pcaScores"), "name")).entries()) {
      const sign = Math.sign(rows[0][i] * Number(theirs[0]));
      expectClose(
        `PC${i + 1}`,
        rows.map((row) => sign * row[i]),
        theirs,
        1e-5,
        1,
      );
    }
  });

  test.each(["t", "wilcox"] as const)("markers by the %s test", async (testType) => {
    const theirs = expected(`findMarkers-${testType}-B`);
    const ours = without(
      (await (await dk.findMarkers(sce, { testType })).get("B")?.toColumns()) as Table,
      "position",
    );
    const aligned = byName(ours, theirs.name);
    expectTable(without(aligned, "Top"), without(theirs, "Top"));
    for (const name of ["p.value", "FDR"]) expectClose(name, aligned[name], theirs[name], 1e-6, 1e-300);
    expectClose("Top", aligned.Top, theirs.Top, 0);
    expect(ours.name).toEqual(theirs.name);
  });
});
