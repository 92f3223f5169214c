// Large passes on a standalone Spark cluster, beside the same passes on threads, on the same cores.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { serialize } from "node:v8";
import { startSparkCluster } from "@duckomics/testing/spark-cluster";
import {
  associate,
  calculatePCA,
  findMarkers,
  genotypePCA,
  kinship,
  logNormCounts,
  readParquet,
  Session,
  SingleCellExperiment,
  variantQC,
  writeParquet,
} from "duckomics";
import { type Bench, checkAnswers } from "../harness/bench.js";
import { type Measurement, sizeOf, time } from "../harness/measure.js";
import { biobankWorkload } from "../workloads/biobank.js";
import { cellGroups, matrixWorkload, openCounts } from "../workloads/matrix.js";
import { RANK, variableGenes } from "../workloads/matrix-jobs.js";

const MAX_RATIO = 1.5;
/** It shows what a pass costs on Spark whatever its size. The target is for large ones. */
const SHORT_PASSES = "PCA of genotypes";

type Work = () => Promise<ArrayLike<number>>;

export default async function suite(bench: Bench): Promise<void> {
  const matrix = await matrixWorkload(bench, 10);
  const biobank = await biobankWorkload(bench);
  const families = await biobankWorkload(bench, { samples: 6000, variants: 30_000 });
  if (bench.options.prepare) return;

  async function worksOn(session: Session, folder: string): Promise<Record<string, Work>> {
    const counts = await openCounts(matrix, session);
    const groups = cellGroups(matrix.cells);
    const sce = await logNormCounts(new SingleCellExperiment({ assays: { counts }, session }));
    const rows = await variableGenes(sce.assay("logcounts"));
    const [cohort, relatives] = await Promise.all(
      [biobank, families].map(({ cohort }) => readParquet(cohort, { session })),
    );
    const random = (seed: number): Float64Array =>
      Float64Array.from({ length: biobank.samples }, (_, i) => Math.sin(seed * (i + 1) ** 2));
    const covariates = Object.fromEntries(Array.from({ length: 10 }, (_, i) => [`C${i}`, random(i + 2)]));
    const traits = cohort.with({ colData: { trait: random(1), ...covariates } });
    const numbers = async (column: Promise<unknown>): Promise<Float64Array> =>
      Float64Array.from((await column) as number[]);
    return {
      "Totals of cells": () => counts.colSums(),
      "Variances of normalised genes": () => sce.assay("logcounts").rowVars(),
      "PCA of cells": async () => (await calculatePCA(sce, { rows, components: RANK })).scores.toDense(),
      Markers: async () => numbers([...(await findMarkers(sce, { groups })).values()][0].pull("FDR")),
      "Writing logcounts by gene": async () => {
        await writeParquet(sce, folder, { overwrite: true });
        return [sizeOf(folder)];
      },
      "Variant QC": async () => numbers((await variantQC(cohort)).pull("HWE_P")),
      Association: async () =>
        numbers(
          (await associate(traits, { phenotype: "trait", covariates: Object.keys(covariates) })).pull("P"),
        ),
      Kinship: async () => numbers((await kinship(relatives)).pull("kinship")),
      [SHORT_PASSES]: async () => (await genotypePCA(relatives, { components: 10 })).eigenvalues,
    };
  }

  await bench.scratch(async (directory) => {
    await using cluster = await startSparkCluster(availableParallelism());
    const conf = { ...cluster.conf, "spark.eventLog.enabled": false };
    await using local = new Session();
    await using spark = new Session({ spark: { master: cluster.master, conf, directory } });
    const start = await once(() => spark.executor.start());
    bench.figure("Starting Spark, until its workers answer", start.seconds, "s");
    const here = await worksOn(local, join(directory, "here"));
    const there = await worksOn(spark, join(directory, "there"));
    for (const name of Object.keys(here)) {
      await bench.section(name, async () => {
        const isLong = name.startsWith("Writing");
        const traffic = await trafficOf(spark, there[name]);
        const measure = isLong ? once : time;
        const onThreads = await measure(here[name]);
        const before = process.cpuUsage();
        const onSpark = await measure(there[name]);
        const { user, system } = process.cpuUsage(before);
        checkAnswers(name, onSpark.result, onThreads.result, 0);
        bench.compare(
          `${name}, on Spark`,
          onSpark,
          "on threads",
          onThreads,
          name === SHORT_PASSES ? undefined : MAX_RATIO,
        );
        bench.figure(`${name}: tasks`, traffic.tasks, `in ${traffic.passes} passes`);
        bench.figure(`${name}: sent to the workers`, traffic.sent / 1e6, "MB");
        bench.figure(`${name}: returned`, traffic.returned / 1e6, "MB");
        bench.figure(`${name}: Node on the driver`, (user + system) / 1e6 / (isLong ? 1 : 4), "s of CPU");
      });
    }
  });
}

async function once<Result>(work: () => Promise<Result>): Promise<Measurement<Result>> {
  const start = performance.now();
  const result = await work();
  return { seconds: (performance.now() - start) / 1000, result };
}

/** What the work's distributed passes send and get back, with their parameters counted once. */
async function trafficOf(
  { executor }: Session,
  work: Work,
): Promise<Record<"passes" | "tasks" | "sent" | "returned", number>> {
  const traffic = { passes: 0, tasks: 0, sent: 0, returned: 0 };
  const run = executor.run.bind(executor);
  executor.run = async function* (pass, options) {
    if (!pass.distributed) return yield* run(pass, options);
    traffic.passes++;
    traffic.sent += serialize(pass.params).length;
    const tasks = (async function* () {
      for await (const task of pass.tasks) {
        traffic.sent += serialize(task).length;
        yield task;
      }
    })();
    for await (const result of run({ ...pass, tasks }, options)) {
      traffic.tasks++;
      traffic.returned += serialize(result).length;
      yield result;
    }
  };
  await work();
  executor.run = run;
  return traffic;
}
