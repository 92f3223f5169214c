// Whole jobs on the matrix workload, each run in a process of its own so that its peak memory shows.
import { join } from "node:path";
import { type DuckDBMatrix, readMatrixMarket, writeCoordParts } from "@duckomics/duckdb-array";
import { configure } from "@duckomics/duckdb-frame/engine";
import { ASSAY, type MatrixWorkload, openCounts, randomHalf } from "./matrix.js";

export const RANK = 30;
const CHOSEN_GENES = 2000;

export async function logNormalized(counts: DuckDBMatrix): Promise<DuckDBMatrix> {
  const totals = await counts.colSums();
  const mean = totals.reduce((a, b) => a + b) / totals.length;
  return counts
    .div({ cols: totals.map((total) => total / mean) })
    .add(1)
    .log2();
}

export async function variableGenes(logcounts: DuckDBMatrix): Promise<number[]> {
  const variances = await logcounts.rowVars();
  return [...variances.keys()].sort((a, b) => variances[b] - variances[a]).slice(0, CHOSEN_GENES);
}

function limited(workload: MatrixWorkload): Promise<DuckDBMatrix> {
  configure({ memoryLimit: "1GB" });
  return openCounts(workload);
}

export async function importing(_: MatrixWorkload, out: string, file: string): Promise<void> {
  configure({ memoryLimit: "1GB" });
  await writeCoordParts(await readMatrixMarket(file), join(out, "counts"), ASSAY);
}

export async function reductions(workload: MatrixWorkload): Promise<number> {
  const counts = await limited(workload);
  await counts.rowVars();
  await counts.subset({ cols: randomHalf(workload.cells) }).rowVars();
  return (await counts.colSums()).reduce((a, b) => a + b);
}

export async function rewriting(workload: MatrixWorkload, out: string): Promise<void> {
  const half = (await limited(workload)).subset({ cols: randomHalf(workload.cells) });
  await writeCoordParts(half, join(out, "counts"), ASSAY);
}

/** Normalises, chooses genes, and decomposes. */
export async function decomposing(
  workload: MatrixWorkload,
): Promise<{ passes: number; spilled: boolean; residual: number }> {
  const logcounts = await logNormalized(await limited(workload));
  const chosen = logcounts.subset({ rows: await variableGenes(logcounts) });
  const { d, u, v, center, passes, spilled } = await chosen.svd(RANK, { center: "rows" });
  // The last vector is the slowest to converge, and no peer can check it at the large size.
  const last = RANK - 1;
  const product = await chosen.sub({ rows: center as Float64Array }).matmul(v[last]);
  return {
    passes,
    spilled,
    residual: Math.hypot(...product.map((value, i) => value / d[last] - u[last][i])),
  };
}
