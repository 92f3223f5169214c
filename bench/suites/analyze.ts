// `analyze` from stored counts or a sample sheet to its report, and the neighbour search and clustering at a million cells.
import { statSync } from "node:fs";
import { join } from "node:path";
import { adjustedRandIndex } from "@duckomics/testing/agreement";
import { randomLcg, randomNormal } from "d3-random";
import {
  analyze,
  bindSamples,
  buildKNNGraph,
  clusterGraph,
  Embedding,
  readParquet,
  SingleCellExperiment,
  writeParquet,
} from "duckomics";
import { type Bench, checkAnswers } from "../harness/bench.js";
import { CLI, type Measurement, sizeOf, timeIsolated, timeProgram } from "../harness/measure.js";
import { cellGroups, GENES, type MatrixWorkload, matrixWorkload, openCounts } from "../workloads/matrix.js";
import { tinySamples } from "../workloads/sample-sheet.js";

const HERE = new URL(import.meta.url);
const DIMENSIONS = 30;
const K = 15;
/** The cells of each sample that is bound. */
const BOUND_CELLS = 10;
const CHECKED_CELLS = 100;
const MISSED = "% of true neighbours missed";
const MAX_MISSED_PERCENT = 5;
/** Time is in proportion to the work if each unit of it takes at most this much longer at the larger size. */
const MAX_GROWTH = 1.2;
/** The matrix workload, and the same with a million cells. The peaks include Node itself. */
const ANALYSES = [
  { times: 1, memoryLimit: "500MB", mostGigabytes: 0.7 },
  { times: 40, memoryLimit: "1.5GB", mostGigabytes: 2 },
];
/** The simulated groups are well apart, so clusters that agree less than this are wrong. */
const MIN_AGREEMENT = 0.9;

type Figures = Record<string, number>;

export default async function suite(bench: Bench): Promise<void> {
  const { large, scale } = bench.options;
  let usualSeconds: number | undefined;
  for (const { times, memoryLimit, mostGigabytes } of ANALYSES.slice(0, large ? undefined : 1)) {
    await bench.section(`analyze x${times}`, async () => {
      const workload = await matrixWorkload(bench, times);
      const input = await storedPackage(bench, workload);
      const run = await bench.scratch((folder) => analyzePackage(input, join(folder, "out"), memoryLimit));
      const work = `analyze, ${workload.cells} cells, memoryLimit ${memoryLimit}`;
      report(bench, work, run, mostGigabytes);
      if (times === 1) usualSeconds = run.seconds;
      else if (usualSeconds)
        bench.figure(
          `${work}: time for each cell`,
          run.seconds / times / usualSeconds,
          "times that at the usual size",
          MAX_GROWTH,
        );
    });
  }
  for (const times of large ? [1, 10] : [1]) {
    await bench.section(`graph x${times}`, async () => {
      const cells = Math.round(100_000 * times * scale);
      const run = await timeIsolated<Figures>(HERE, "clusterPoints", cells);
      report(bench, `graph and clusters, ${cells} cells`, run);
    });
  }
  await bench.section("sample sheets", async () => {
    const seconds: number[] = [];
    // A sheet lists at most 200.
    const sizes = [20, 200].map((samples) => Math.max(2, Math.ceil(samples * Math.min(1, scale))));
    for (const samples of sizes) {
      const sheet = await tinySamples(bench, samples);
      const run = await bench.scratch((folder) =>
        timeIsolated<Figures>(HERE, "analyzeSheet", sheet, join(folder, "out")),
      );
      report(bench, `analyze, a sheet of ${samples} samples`, run);
      seconds.push(run.seconds / samples);
    }
    bench.figure(
      `analyze, a sheet of ${sizes[1]} samples: time for each`,
      seconds[1] / seconds[0],
      `times that with ${sizes[0]}`,
      MAX_GROWTH,
    );
  });
  await bench.section("binding", async () => {
    const workload = await matrixWorkload(bench);
    const timeOf = async (samples: number): Promise<Measurement<number[]>> => {
      const run = await bench.scratch((folder) =>
        timeIsolated<number[]>(HERE, "bindAndStore", workload, samples, join(folder, "out")),
      );
      const whole = (await openCounts(workload)).subset({ cols: { end: samples * BOUND_CELLS } });
      checkAnswers(`${samples} samples`, run.result, await whole.colSums());
      return run;
    };
    const [few, many] = [200, 2000].map((samples) => Math.ceil(samples * scale));
    const usual = await timeOf(few);
    bench.compare(
      `Binding and storing ${many} samples`,
      await timeOf(many),
      `${few}`,
      usual,
      10 * MAX_GROWTH,
    );
  });
}

/** Cuts the first cells into samples with names and annotations, and gives the sums of the cells as they are stored. */
export async function bindAndStore(
  workload: MatrixWorkload,
  samples: number,
  out: string,
): Promise<number[]> {
  const genes = new SingleCellExperiment({
    assays: { counts: await openCounts(workload) },
    rowNames: Array.from({ length: GENES }, (_, gene) => `gene${gene}`),
  });
  const parts = Array.from({ length: samples }, (_, sample) =>
    genes.subset({ cols: { start: sample * BOUND_CELLS, end: (sample + 1) * BOUND_CELLS } }).with({
      colNames: Array.from({ length: BOUND_CELLS }, (_, cell) => `s${sample}_${cell}`),
      colData: { sample: new Int32Array(BOUND_CELLS).fill(sample) },
    }),
  );
  await writeParquet(await bindSamples(parts), out);
  return [...(await (await readParquet(out)).assay("counts").colSums())];
}

function report(bench: Bench, work: string, run: Measurement<Figures>, mostGigabytes?: number): void {
  const { agreement, ...others } = run.result;
  if (!(agreement >= MIN_AGREEMENT))
    throw new Error(`${work}: the adjusted Rand index is only ${agreement}.`);
  bench.figure(`${work}: time`, run.seconds, "s");
  bench.figure(`${work}: peak memory`, (run.peakBytes as number) / 1e9, "GB", mostGigabytes);
  bench.figure(`${work}: agreement with the simulated groups`, agreement, "(adjusted Rand index)");
  for (const [unit, value] of Object.entries(others))
    bench.figure(work, value, unit, unit === MISSED ? MAX_MISSED_PERCENT : undefined);
}

export async function analyzeSheet(sheet: string, out: string): Promise<Figures> {
  const { experiment } = await analyze(sheet, out, { resolution: 0.5 });
  const { barcode, cluster } = await experiment.colData.select("barcode", "cluster").toColumns();
  const groups = Int32Array.from(barcode as string[], (name) => Number.parseInt(name, 10));
  return { agreement: adjustedRandIndex(groups, cluster) };
}

/** The workload as a package, with each cell's group. */
async function storedPackage(bench: Bench, workload: MatrixWorkload): Promise<string> {
  const folder = await bench.data(`package-${workload.cells}`, async (staging) => {
    const experiment = new SingleCellExperiment({
      assays: { counts: await openCounts(workload) },
      colNames: Array.from({ length: workload.cells }, (_, cell) => `${String(cell).padStart(16, "A")}-1`),
      colData: { group: cellGroups(workload.cells) },
    });
    await writeParquet(experiment, join(staging, "package"));
  });
  return join(folder, "package");
}

/** The whole command, start-up included. */
async function analyzePackage(
  input: string,
  out: string,
  memoryLimit: string,
): Promise<Measurement<Figures>> {
  const run = await timeProgram(process.execPath, [
    CLI,
    "analyze",
    input,
    out,
    "--memory-limit",
    memoryLimit,
  ]);
  const { group, cluster } = await (await readParquet(out)).colData.select("group", "cluster").toColumns();
  const result = {
    agreement: adjustedRandIndex(group, cluster),
    "kB of report": statSync(join(out, "report.html")).size / 1000,
    "MB of output": sizeOf(out) / 1e6,
  };
  return { ...run, result };
}

/** Ten round clouds. Noise in all 30 dimensions is the hardest case for an approximate search. */
export async function clusterPoints(cells: number): Promise<Figures> {
  const groups = cellGroups(cells);
  const normal = randomNormal.source(randomLcg(7))();
  const points = new Float32Array(cells * DIMENSIONS).map(
    (_, i) => normal() + (i % DIMENSIONS === groups[Math.floor(i / DIMENSIONS)] ? 8 : 0),
  );
  const start = performance.now();
  const graph = await buildKNNGraph(Embedding.fromDense(points, [cells, DIMENSIONS]), { k: K });
  const built = performance.now();
  const { labels } = await clusterGraph(graph);
  const clustered = performance.now();

  const found = await graph.edges.head(CHECKED_CELLS * K).pull("to");
  const distances = new Float64Array(cells);
  let hits = 0;
  for (let cell = 0; cell < CHECKED_CELLS; cell++) {
    distances.fill(0);
    for (let other = 0; other < cells; other++)
      for (let d = 0; d < DIMENSIONS; d++)
        distances[other] += (points[cell * DIMENSIONS + d] - points[other * DIMENSIONS + d]) ** 2;
    const reach = distances.toSorted()[K];
    hits += found.slice(cell * K, (cell + 1) * K).filter((other) => distances[other] <= reach).length;
  }
  return {
    agreement: adjustedRandIndex(groups, labels),
    "s for the graph": (built - start) / 1000,
    "s for the clusters": (clustered - built) / 1000,
    [MISSED]: 100 - (100 * hits) / (CHECKED_CELLS * K),
  };
}
