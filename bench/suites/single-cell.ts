// From quality control to markers: duckomics from Parquet, against scuttle, scran, irlba and scanpy in memory.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PYTHON } from "@duckomics/testing";
import {
  calculatePCA,
  configure,
  type DuckDBMatrix,
  type Frame,
  findMarkers,
  getTopHVGs,
  logNormCounts,
  modelGeneVar,
  perCellQCFilters,
  perCellQCMetrics,
  scoreMarkers,
  which,
} from "duckomics";
import { type Bench, checkAnswers, type Suite } from "../harness/bench.js";
import { type Measurement, time, timeIsolated } from "../harness/measure.js";
import type { MarkerMethod } from "../workloads/marker-jobs.js";
import {
  GENES,
  GROUPS,
  type MatrixWorkload,
  matrixWorkload,
  openCounts,
  runPeer,
  timePeer,
} from "../workloads/matrix.js";
import { type StoredCounts, wideWorkload } from "../workloads/wide.js";

const SELF = new URL(import.meta.url);
const JOBS = new URL("../workloads/marker-jobs.ts", import.meta.url);
const BARCODES = 6_800_000;
const SUBSETS = { Mito: { start: GENES - 13 } };
const HVGS = 2000;
const COMPONENTS = 30;

type Stages = Record<"qc" | "filter" | "variance" | "hvgs" | "pca" | "markers", Measurement<number[]>>;

/** The cells that pass quality control, and their groups. */
async function goodCells(
  workload: MatrixWorkload,
): Promise<{ counts: DuckDBMatrix; cols: number[]; groups: number[] }> {
  const counts = await openCounts(workload);
  const filters = await perCellQCFilters(await perCellQCMetrics(counts, { subsets: SUBSETS }));
  const cols = which(await filters.pull("discard"), (discard) => !discard);
  const bytes = readFileSync(join(workload.folder, "groups.i32"));
  return { counts: counts.subset({ cols }), cols, groups: cols.map((cell) => bytes.readInt32LE(4 * cell)) };
}

async function inGeneOrder(table: Frame | undefined, column: string): Promise<number[]> {
  return (await table?.arrange("position").pull(column)) as number[];
}

/** The whole analysis, for a process of its own. It gives the genes' means. */
export async function pipeline(workload: MatrixWorkload, memoryLimit?: string): Promise<number[]> {
  if (memoryLimit) configure({ memoryLimit });
  const { counts, groups } = await goodCells(workload);
  const logcounts = await logNormCounts(counts);
  const variance = await modelGeneVar(logcounts);
  await calculatePCA(logcounts, { rows: await getTopHVGs(variance, { n: HVGS }), components: COMPONENTS });
  await findMarkers(logcounts, { groups });
  return variance.pull("mean");
}

/**
 * The two methods that rank each gene's cells, for a process of its own. It gives the AUCs of group 0 against 1,
 * or against the rest of the cells.
 */
export async function ranking(
  workload: MatrixWorkload,
  method: "wilcox" | "against the rest" | "scores",
  memoryLimit?: string,
): Promise<number[]> {
  if (memoryLimit) configure({ memoryLimit });
  const { counts, groups } = await goodCells(workload);
  const logcounts = await logNormCounts(counts);
  if (method === "scores")
    return inGeneOrder((await scoreMarkers(logcounts, { groups, fullStats: true })).get("0"), "full.AUC.1");
  const table = (await findMarkers(logcounts, { groups, testType: "wilcox" })).get("0");
  if (method === "wilcox") return inGeneOrder(table, "AUC.1");
  // The AUC against the rest is the mean of those against each group, weighted by its cells.
  const others = groups.filter((group) => group !== 0);
  const columns = await (table as Frame).arrange("position").toColumns();
  const areas = new Array<number>(GENES).fill(0);
  for (const other of new Set(others)) {
    const share = others.filter((group) => group === other).length / others.length;
    for (let gene = 0; gene < GENES; gene++) areas[gene] += share * Number(columns[`AUC.${other}`][gene]);
  }
  return areas;
}

async function stages(bench: Bench, workload: MatrixWorkload): Promise<void> {
  const { result: r, peakBytes } = await runPeer<Stages>("Rscript", "single-cell.R", workload, "pipeline");
  const all = await openCounts(workload);
  const qc = await time(() => perCellQCMetrics(all, { subsets: SUBSETS }));
  checkAnswers("QC", await qc.result.pull("subsets_Mito_percent"), r.qc.result);
  bench.compare("perCellQCMetrics", qc, "scuttle", r.qc, 1);

  const { cols, groups } = await goodCells(workload);
  // Opened afresh, so that this step adds up the cells itself and does not reuse the totals of quality control.
  const counts = (await openCounts(workload)).subset({ cols });
  const variance = await time(async () => modelGeneVar(await logNormCounts(counts)));
  checkAnswers("variances", await variance.result.pull("total"), r.variance.result);
  bench.compare("logNormCounts and modelGeneVar", variance, "scran", r.variance, 0.5);
  const shared = (await getTopHVGs(variance.result, { n: HVGS })).filter((gene) =>
    r.hvgs.result.includes(gene),
  );
  bench.figure("variable genes not shared with scran", 100 * (1 - shared.length / r.hvgs.result.length), "%");

  const logcounts = await logNormCounts(counts);
  const pca = await time(() => calculatePCA(logcounts, { rows: r.hvgs.result, components: COMPONENTS }), 1);
  checkAnswers("PCA", pca.result.varExplained, r.pca.result, 1e-4);
  bench.compare("PCA", pca, "irlba", r.pca, 1.5);

  const markers = await time(() => findMarkers(logcounts, { groups }));
  checkAnswers("markers", await inGeneOrder(markers.result.get("0"), "p.value"), r.markers.result, 1e-6);
  bench.compare("findMarkers", markers, "scran", r.markers, 0.2);

  const whole = await timeIsolated<number[]>(SELF, "pipeline", workload);
  const seconds = Object.values(r).reduce((sum, stage) => sum + stage.seconds, 0);
  bench.compare("QC to markers", whole, "R", { seconds, peakBytes, result: r }, 0.2);
}

async function manyMarkers(bench: Bench, stored: StoredCounts, clusters: number): Promise<void> {
  const { result: plain } = await timeIsolated<Record<"logFC" | "maxAUC", number[]>>(
    JOBS,
    "plainAnswers",
    stored,
    clusters,
  );
  for (const method of ["findMarkers", "scoreMarkers", "analyze's markers"] satisfies MarkerMethod[]) {
    const ours = await timeIsolated<number[]>(JOBS, "markers", stored, clusters, method, "500MB");
    checkAnswers(method, ours.result, method === "scoreMarkers" ? plain.maxAUC : plain.logFC);
    bench.figure(
      `${method}, ${stored.shape.join(" x ")} in ${clusters} clusters, memoryLimit 500 MB`,
      ours.seconds,
      "s",
    );
    bench.figure("its peak memory", (ours.peakBytes ?? Number.NaN) / 1e6, "MB", 700);
  }
}

async function barcodeNames(bench: Bench): Promise<void> {
  const count = Math.round(BARCODES * bench.options.scale);
  const search = async (size: number): Promise<number> =>
    (await timeIsolated<number>(JOBS, "findBarcodes", size)).result;
  const [tenth, whole] = [await search(Math.round(count / 10)), await search(count)];
  bench.figure(`Finding cells by name among ${count} barcodes`, whole, "s");
  // Ten would be in proportion. The rest allows for names that no longer fit in the processor's caches.
  bench.figure("over the same for a tenth of them", whole / tenth, "times", 15);
}

const suite: Suite = async (bench) => {
  const workload = await matrixWorkload(bench);
  await bench.section("scran", () => stages(bench, workload));
  await bench.section("scanpy", async () => {
    // A single cold run varies by a fifth, so the two take turns.
    const ours: Measurement<number[]>[] = [];
    const theirs: Measurement<number[]>[] = [];
    for (let run = 0; run < 3; run++) {
      theirs.push(await timePeer<number[]>(PYTHON, "single-cell.py", workload));
      ours.push(await timeIsolated<number[]>(SELF, "pipeline", workload));
      checkAnswers("means", ours[run].result, theirs[run].result, 1e-5);
    }
    const [ourMedian, theirMedian] = [ours, theirs].map(
      (runs) => runs.sort((a, b) => a.seconds - b.seconds)[1],
    );
    bench.compare("QC to markers", ourMedian, "scanpy", theirMedian, 0.5);
  });
  await bench.section("wilcoxon", async () => {
    const { result: r, peakBytes } = await runPeer<Stages>("Rscript", "single-cell.R", workload, "wilcox");
    const ours = await timeIsolated<number[]>(SELF, "ranking", workload, "wilcox");
    // Two cells with the same share of a gene may round to a tie on one side only, which moves an AUC by half a pair.
    checkAnswers("AUCs", ours.result, r.markers.result, 1e-3);
    bench.compare("Wilcoxon markers", ours, "scran", { ...r.markers, peakBytes });
  });
  await bench.section("rank tests", async () => {
    const theirs = await timePeer<number[]>(PYTHON, "single-cell.py", workload, "wilcoxon");
    const ours = await timeIsolated<number[]>(SELF, "ranking", workload, "against the rest");
    checkAnswers("AUCs", ours.result, theirs.result, 1e-3);
    bench.compare("Wilcoxon markers", ours, "scanpy", theirs, 0.25);
  });
  const wide = await wideWorkload(bench);
  await bench.section("many features", () => manyMarkers(bench, wide, GROUPS));
  await bench.section("many clusters", () =>
    manyMarkers(bench, { folder: workload.folder, shape: [GENES, workload.cells] }, 100),
  );
  await bench.section("barcode names", () => barcodeNames(bench));
  if (!bench.options.large) return;

  const large = await matrixWorkload(bench, 10);
  const report = (work: string, { seconds, peakBytes = Number.NaN }: Measurement<unknown>): void => {
    bench.figure(`${work}, ${large.cells} cells, memoryLimit 1 GB`, seconds, "s");
    bench.figure("its peak memory", peakBytes / 1e9, "GB", 2);
  };
  await bench.section("large pipeline", async () =>
    report("QC to markers", await timeIsolated(SELF, "pipeline", large, "1GB")),
  );
  await bench.section("large ranking", async () => {
    const wilcox = await timeIsolated<number[]>(SELF, "ranking", large, "wilcox", "1GB");
    report("Wilcoxon markers", wilcox);
    const scores = await timeIsolated<number[]>(SELF, "ranking", large, "scores", "1GB");
    checkAnswers("AUCs", scores.result, wilcox.result);
    report("scoreMarkers", scores);
  });
};

export default suite;
