import { asStage, DuckomicsError, invalidInput, type RunOptions } from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { getTopHVGs, modelGeneVar } from "@duckomics/single-cell";
import { type Groups, numberColumns } from "@duckomics/single-cell/internal";
import type { Genes } from "./input.js";

/** A smaller batch gives no trend worth having. */
const MIN_BATCH_CELLS = 50;
const COLUMNS = ["mean", "total", "tech", "bio", "p.value", "FDR"] as const;

export interface VariableGenes {
  /** The columns of `modelGeneVar`. */
  readonly columns: Readonly<Record<(typeof COLUMNS)[number], Float64Array>>;
  readonly trend: (mean: number) => number;
  /** Positions, best first. */
  readonly chosen: readonly number[];
}

/** Variance is measured within batches, so that a gene does not count as variable for differing between them. */
export async function chooseVariableGenes(
  logcounts: DuckDBMatrix,
  { partial }: Genes,
  n: number,
  batches: Pick<Groups, "codes" | "sizes"> | undefined,
  options: RunOptions,
): Promise<VariableGenes> {
  const isLarge = batches?.sizes.map((size) => size >= MIN_BATCH_CELLS) ?? [];
  const block =
    batches && isLarge.filter(Boolean).length > 1
      ? Float64Array.from(batches.codes, (code) => (isLarge[code] ? code : Number.NaN))
      : undefined;
  const step = asStage(options, "Modelling the variance");
  const model = await modelGeneVar(logcounts, { ...step, block, equiweight: false }).catch((error) => {
    // An error about a damaged file has `file`. Any other says to lower minMean, which analyze does not offer.
    if (!(error instanceof DuckomicsError && error.code === "INVALID_INPUT" && !error.file)) throw error;
    throw invalidInput("Too few genes are expressed and vary between cells to choose highly variable genes.");
  });
  const values = await numberColumns(model, COLUMNS, options);
  const columns = Object.fromEntries(COLUMNS.map((name, i) => [name, values[i]])) as VariableGenes["columns"];
  // A small panel was chosen for genes that vary, so its trend is not noise, and those below it count too.
  const varThreshold = logcounts.shape[0] <= n ? null : 0;
  const ranked = await getTopHVGs(model, { ...options, n: n + partial.size, varThreshold });
  const chosen = ranked.filter((gene) => columns.total[gene] > 0 && !partial.has(gene)).slice(0, n);
  return { columns, trend: model.trend, chosen };
}
