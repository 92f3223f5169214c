// Text to Parquet: counts beside scanpy and pandas (to .h5ad), and readFrame beside DuckDB's own readers.
// With --large, also a matrix of 350 million entries from .h5ad and back.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { copyToParquet, defaultSession, literalPath, sql, toValues } from "@duckomics/duckdb-frame/engine";
import { PYTHON } from "@duckomics/testing/peers";
import {
  exportExperiment,
  importExperiment,
  readFrame,
  readParquet,
  SummarizedExperiment,
  writeParquet,
} from "duckomics";
import { type Bench, checkAnswers } from "../harness/bench.js";
import { type Measurement, sizeOf, timeIsolated, timeProgram } from "../harness/measure.js";
import {
  GENES,
  MAX_BYTES_PER_ENTRY,
  type MatrixWorkload,
  matrixWorkload,
  openCounts,
} from "../workloads/matrix.js";
import { countTableWorkload, longTableWorkload, tenxWorkload } from "../workloads/text.js";

const SELF = new URL(import.meta.url);
const PEER = fileURLToPath(new URL("../peers/import.py", import.meta.url));
const H5AD_SUMS = fileURLToPath(new URL("../peers/h5ad-sums.py", import.meta.url));
const WRITE_HDF5 = fileURLToPath(new URL("../peers/write-hdf5-counts.py", import.meta.url));
const MAX_H5AD_GIGABYTES = 2;

export default async function imports(bench: Bench): Promise<void> {
  const workload = await matrixWorkload(bench);
  const hdf5 = await bench.data(`hdf5-counts-${workload.cells}`, async (folder) => {
    await timeProgram(PYTHON, [WRITE_HDF5, workload.folder, `${GENES}`, folder]);
  });
  const counts = [
    ["10x folder", await tenxWorkload(bench), "scanpy"],
    ["10x HDF5", join(hdf5, "tenx.h5"), "scanpy"],
    ["h5ad with gzip", join(hdf5, "gzip.h5ad"), "scanpy"],
    ["h5ad, uncompressed", join(hdf5, "plain.h5ad"), "scanpy"],
    ["count table", await countTableWorkload(bench), "pandas"],
  ];
  for (const [name, input, peer] of counts) {
    await bench.section(name, async () => {
      await bench.scratch((folder) => compareImport(bench, name, input, peer, folder));
    });
  }
  for (const format of ["csv", "json"] as const) {
    const file = await longTableWorkload(bench, format);
    await bench.section(`readFrame ${format}`, async () => {
      const ours = await timeIsolated<number[]>(SELF, "withReadFrame", file);
      const theirs = await bench.scratch((folder) =>
        timeIsolated<number[]>(SELF, "withDuckDB", file, folder),
      );
      checkAnswers(`readFrame ${format}`, ours.result, theirs.result);
      bench.compare(`readFrame ${format}`, ours, "DuckDB", theirs, 1.3);
    });
  }
  if (bench.options.large) await largeAnnData(bench);
}

async function largeAnnData(bench: Bench): Promise<void> {
  const workload = await matrixWorkload(bench, 10);
  const counts = await openCounts(workload);
  const source = await bench.data(`matrix-${workload.cells}-h5ad`, async (folder) => {
    await exportWorkload(workload, join(folder, "counts.h5ad"));
  });
  const report = (name: string, { seconds, peakBytes }: Measurement<unknown>, atMost?: number): void => {
    bench.figure(`${name}, time`, seconds, "s");
    bench.figure(`${name}, peak memory`, Number(peakBytes) / 1e9, "GB", atMost);
  };
  await bench.section("h5ad in", () =>
    bench.scratch(async (folder) => {
      const run = await compareImport(bench, "h5ad in", join(source, "counts.h5ad"), "scanpy", folder);
      const stored = await readParquet(join(folder, "package"));
      checkAnswers("h5ad in", await stored.assay().colSums(), await counts.colSums());
      report("h5ad in", run, MAX_H5AD_GIGABYTES);
    }),
  );
  await bench.section("h5ad out", () =>
    bench.scratch(async (folder) => {
      const copy = join(folder, "counts.h5ad");
      const run = await timeIsolated(SELF, "exportWorkload", workload, copy);
      const peer = await timeProgram(PYTHON, [H5AD_SUMS, copy]);
      checkAnswers("h5ad out", await counts.colSums(), JSON.parse(peer.result));
      report("h5ad out", run);
    }),
  );
}

/** As single-precision floats, which is how scanpy keeps counts. */
export async function exportWorkload(workload: MatrixWorkload, output: string): Promise<null> {
  const X = (await openCounts(workload)).cast("float32");
  await exportExperiment(new SummarizedExperiment({ assays: { X } }), output);
  return null;
}

/** Imports into the folder's `package`, and gives our own measurement. */
async function compareImport(
  bench: Bench,
  name: string,
  input: string,
  peer: string,
  folder: string,
): Promise<Measurement<unknown>> {
  const output = join(folder, "package");
  const ours = await timeIsolated(SELF, "importToPackage", input, output);
  const run = await timeProgram(PYTHON, [PEER, input, join(folder, "counts.h5ad")]);
  const { readSeconds, seconds, sums } = JSON.parse(run.result);
  const experiment = await readParquet(output);
  const stored = experiment.assay();
  checkAnswers(name, await stored.colSums(), sums);
  const target = peer === "scanpy" ? 1 : undefined;
  bench.compare(
    `${name} to a package`,
    ours,
    `${peer} into memory`,
    { ...run, seconds: readSeconds },
    target,
  );
  bench.compare(`${name} to a package`, ours, `${peer} to .h5ad`, { ...run, seconds });

  const bytes = sizeOf(join(output, `assay_${experiment.assayNames[0]}`));
  const entries = (await stored.gt(0).colSums()).reduce((a, b) => a + b);
  bench.figure(`${name}, stored`, bytes / entries, "bytes per entry", MAX_BYTES_PER_ENTRY);
  return ours;
}

export async function importToPackage(input: string, output: string): Promise<null> {
  await writeParquet(await importExperiment(input), output);
  return null;
}

export async function withReadFrame(file: string): Promise<unknown[]> {
  const table = await readFrame(file);
  return table.session.execute(async (execution) => {
    const { query } = await table.toRelation(execution);
    return toValues(
      (await execution.query(sql`SELECT [count(*), sum(pos)]::DOUBLE[] FROM (${query})`)).columns[0],
    ).flat();
  });
}

/** With types guessed from a sample, which is less work than reading every row for them. */
export async function withDuckDB(file: string, folder: string): Promise<unknown[]> {
  const copy = join(folder, "table.parquet");
  await defaultSession().run(copyToParquet(sql`FROM ${literalPath(file)}`, copy, { compression: "snappy" }));
  const totals = await defaultSession().query(
    sql`SELECT [count(*), sum(pos)]::DOUBLE[] FROM ${literalPath(copy)}`,
  );
  return toValues(totals.columns[0]).flat();
}
