import { checkOptions, type RunOptions } from "@duckomics/core";
import { orderOf } from "@duckomics/numerics/statistics";
import { checkNumber } from "../inputs/checks.js";
import { type AnyFrame, checkFrame, numberColumns } from "../inputs/tables.js";

export interface TopHVGOptions extends RunOptions {
  /** The maximum number of genes. With `prop` too, the larger number holds; with neither, there is no limit. */
  n?: number;
  /** The same, as a share of all genes. */
  prop?: number;
  /** The column to rank by. By default `bio`; for `modelGeneCV2`, use `ratio`. */
  varField?: string;
  /** A gene must exceed this. By default 0; `null` lets all pass. */
  varThreshold?: number | null;
  /** The column for `fdrThreshold`. By default `FDR`. */
  fdrField?: string;
  /** Keeps only genes with a false discovery rate up to this. By default there is no limit. */
  fdrThreshold?: number;
}

const checkTopOptions = checkOptions<TopHVGOptions>()(
  "n",
  "prop",
  "varField",
  "varThreshold",
  "fdrField",
  "fdrThreshold",
);

/** The positions of the most variable genes in a variance model's table, best first. */
export async function getTopHVGs(stats: AnyFrame, options: TopHVGOptions = {}): Promise<number[]> {
  checkTopOptions(options);
  checkFrame("getTopHVGs", stats);
  const { n, prop, varField = "bio", varThreshold = 0, fdrField = "FDR", fdrThreshold } = options;
  if (n !== undefined) checkNumber("n", n, "zero or more");
  if (prop !== undefined) checkNumber("prop", prop, "from 0 to 1");
  const fields = fdrThreshold === undefined ? [varField] : [varField, fdrField];
  const [metric, fdr] = await numberColumns(stats, fields, options);
  const passes = (gene: number): boolean =>
    metric[gene] > (varThreshold ?? Number.NEGATIVE_INFINITY) &&
    (fdrThreshold === undefined || fdr[gene] <= fdrThreshold);
  const best = Array.from(orderOf(metric.map((value) => -value))).filter(passes);
  if (n === undefined && prop === undefined) return best;
  return best.slice(0, Math.max(n ?? 0, Math.round((prop ?? 0) * metric.length)));
}
