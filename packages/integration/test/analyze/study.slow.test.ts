// The demo's study: three donors with and without a treatment, planted doublets, and one unfiltered sample.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { useScratch } from "@duckomics/testing";
import { analyze, type Frame, readParquet, SingleCellExperiment } from "duckomics";
import { beforeAll, expect, test } from "vitest";
import { generateStudy } from "../../src/demo/generate-study.js";
import { duckomics } from "../support/cli.js";
import { experimentOf, simulatedCounts } from "./support.js";

const scratch = useScratch();
const design = { batch: "sample", compare: "condition", baseline: "control", covariates: ["donor"] };
const tablesOf = ({ experiment }) => experiment.metadata.analysis as Record<string, Frame>;
const numberOf = (cell: string) => Number(/CELL(\d+)/.exec(cell)[1]) - 1;
let sheet: string;
let study: Awaited<ReturnType<typeof analyze>>;
beforeAll(async () => {
  sheet = await generateStudy(scratch());
  study = await analyze(sheet, scratch(), design);
});

test("calls the cells of the unfiltered sample alone", async () => {
  const called = await tablesOf(study)
    .droplets.filter((d) => d.is_cell)
    .toRows();
  expect(new Set(called.map(({ sample }) => sample))).toEqual(new Set(["control_A"]));
  const real = called.filter(({ barcode }) => numberOf(barcode) < 350);
  // The 14 damaged cells are hardly more than ambient RNA, and may go either way.
  expect(real.filter(({ barcode }) => numberOf(barcode) % 25 !== 0).length).toBeGreaterThan(0.95 * 336);
  expect(called.length - real.length).toBeLessThan(4);
  expect(study.emptyDroplets).toBe(3350 - called.length);
});

test("drops damaged cells and doublets, and says why", async () => {
  const cells = await tablesOf(study).qc.toRows();
  const share = (rows, test) => rows.filter(test).length / rows.length;
  const damaged = cells.filter(({ cell }) => numberOf(cell) % 25 === 0);
  const doublets = cells.filter(({ cell }) => numberOf(cell) % 24 === 0 && numberOf(cell) > 0);
  const others = cells.filter((row) => !damaged.includes(row) && !doublets.includes(row));
  expect(share(damaged, ({ reason }) => reason === "low_lib_size")).toBeGreaterThan(0.95);
  // About a quarter are two cells of one type, which look like one.
  expect(share(doublets, ({ reason }) => reason === "doublet")).toBeGreaterThan(0.55);
  expect(share(others, ({ discard }) => discard)).toBeLessThan(0.03);
  expect(await study.experiment.colNames()).toEqual(
    cells.filter(({ reason }) => !reason).map(({ cell }) => cell),
  );
  const samples = await tablesOf(study).samples.toRows();
  expect(samples.map(({ kept, doublets, low_quality }) => kept + doublets + low_quality)).toEqual(
    samples.map(({ cells }) => cells),
  );
  expect(samples.reduce((sum, { doublets }) => sum + doublets, 0)).toBe(study.doublets);
});

test("finds the five types in every sample, and the treatment's genes in each", async () => {
  expect(study.experiment.reducedDimNames).toEqual(["PCA", "HARMONY", "UMAP"]);
  const mixed = await study.experiment.colData
    .filter((d) => d.cluster <= 5)
    .count("cluster", "sample")
    .nrow();
  expect(mixed).toBe(30);
  expect(study.clusterSizes.slice(5).reduce((a, b) => a + b, 0)).toBeLessThan(40);
  const changed = await study.comparison.filter((d) => d.FDR < 0.05).toRows();
  const responders = changed.filter(({ symbol, logFC }) => symbol.startsWith("RESP") && logFC > 1);
  expect(responders.length).toBeGreaterThan(5 * 30);
  expect(responders.length / changed.length).toBeGreaterThan(0.75);
  expect(await study.proportions.filter((d) => d.FDR < 0.05).nrow()).toBe(0);
});

test("a subset is analysed again whole, in its batches, without the old comparison", async () => {
  const out = scratch();
  const args = ["--where", "cluster IN (1, 2)", "--components", "5", "--quiet"];
  expect(await duckomics("analyze", dirname(study.report), out, ...args)).toMatchObject({
    status: 0,
    stderr: "",
  });

  const experiment = await readParquet<SingleCellExperiment>(out);
  expect(experiment.shape[1]).toBe(study.clusterSizes[0] + study.clusterSizes[1]);
  expect(experiment.reducedDim("HARMONY").shape[1]).toBe(5);
  expect(Object.keys(experiment.metadata.analysis as object)).not.toContain("comparison");
  expect(await experiment.colData.names()).toContain("doublet_score");
});

test.each([
  [{ compare: "conditon" }, /conditon.*condition/s],
  [{ batch: "lane" }, /lane/],
  [{ compare: "condition", baseline: "ctrl" }, /ctrl/],
  [{ compare: "sample", baseline: "control_A" }, /replicate/i],
  [{ baseline: "control" }, /compare/],
])("%j is refused before any sample is read", async (options, message) => {
  const stages: string[] = [];
  const onProgress = ({ stage }) => stages.push(stage);
  await expect(analyze(sheet, scratch(), { ...options, onProgress })).rejects.toThrow(message);
  expect(stages).not.toContain("Reading the samples");
});

test("a design that confounds donor and condition is refused", async () => {
  const confounded = join(dirname(sheet), "confounded.csv");
  writeFileSync(confounded, readFileSync(sheet, "utf8").replace(/treated,[ABC]$/gm, "treated,D"));
  await expect(analyze(confounded, scratch(), design)).rejects.toThrow(/confound.*donor|donor.*confound/is);
});

test.each(["cluster = ", "cluster + 1", "missing = 1"])(
  "the condition %s is refused with an example",
  async (where) => {
    await expect(analyze(study.experiment, scratch(), { where })).rejects.toThrow(/Write SQL, such as/);
  },
);

test("thresholds are set within samples, so a shallow sample is kept", async () => {
  const counts = simulatedCounts({ cells: 150 }).map((row) =>
    row.map((count, cell) => (cell < 120 ? 8 * count : count)),
  );
  const sample = counts[0].map((_, cell) => (cell < 120 ? "deep" : "shallow"));
  const result = await analyze(experimentOf(counts, { colData: { sample } }), scratch(), {
    keepDoublets: true,
  });
  const kept = await result.experiment.colData.filter((d) => d.sample === "shallow").nrow();
  expect(kept).toBeGreaterThanOrEqual(28);
  await expect(
    analyze(experimentOf(counts, { colData: { group: sample } }), scratch(), { compare: "group" }),
  ).rejects.toThrow(/each cell's sample/);
});

test("antibodies are normalised apart from the genes, and are markers", async () => {
  const counts = simulatedCounts();
  const antibodies = [0, 1, 2].map((type) =>
    counts[0].map((_, cell) => (cell % 3 === type ? 5000 : 20) + (cell % 7)),
  );
  const rows = [...counts, ...antibodies];
  const feature_types = rows.map((_, row) => (row < counts.length ? "Gene Expression" : "Antibody Capture"));
  const { experiment, markers } = await analyze(
    experimentOf(rows, { rowData: { feature_types } }),
    scratch(),
  );
  expect(experiment).toBeInstanceOf(SingleCellExperiment);
  expect(Math.max(...(await experiment.colData.pull("sum")))).toBeLessThan(5000);
  expect(experiment.altExp("Antibody Capture").assayNames).toEqual(["counts", "logcounts"]);
  const found = await markers.filter((d) => d.type === "antibody").toRows();
  expect(found.map(({ name }) => name).sort()).toEqual(["ID60", "ID61", "ID62"]);
  expect(new Set(found.map(({ cluster }) => cluster)).size).toBe(3);
});
