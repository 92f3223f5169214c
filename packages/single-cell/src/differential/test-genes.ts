// From counts in memory to the table of results: what the bulk and the pseudobulk tests share.
import { invalidInput, listNames, type RunOptions, runOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import {
  type ColumnInput,
  concatArrays,
  fromValues,
  type Session,
  which,
} from "@duckomics/duckdb-frame/engine";
import {
  expressedGenes,
  lengthsToOffsets,
  quasiLikelihoodTest,
  tmmFactors,
} from "@duckomics/numerics/count-models";
import { adjustFdr, pick, total } from "@duckomics/numerics/statistics";
import type { AssayOptions } from "../inputs/assay.js";
import type { Experiment } from "../inputs/experiment.js";
import { resultFrame } from "../inputs/tables.js";
import type { DesignMatrix } from "./design-matrix.js";
import type { DesignOptions, DesignSummary } from "./samples.js";

export const DEFAULT_MIN_COUNT = 10;
const STATISTICS = ["logFC", "logCPM", "F", "PValue", "FDR"] as const;

export interface GeneTestOptions extends DesignOptions, AssayOptions {
  /**
   * A gene is tested if it has this count, at the median library size, in as many samples as the smallest condition
   * has. By default 10.
   */
  minCount?: number;
}

/** A gene's result. The statistics of a gene with too few counts to test are missing. */
export interface DifferentialRow {
  name: string;
  /** The condition that is compared with the baseline. This column is only there if several are. */
  condition?: string;
  /** The log2 fold change from the baseline. */
  logFC: number | null;
  /** The mean abundance, as log2 counts per million. */
  logCPM: number | null;
  F: number | null;
  PValue: number | null;
  /** Benjamini and Hochberg's false discovery rate, among the tested genes of this comparison. */
  FDR: number | null;
}

/** One comparison's columns, with a value for every gene. */
export type GeneStatistics = Record<(typeof STATISTICS)[number], Float64Array>;

export interface SampleCounts {
  readonly names: readonly string[];
  /** For each sample, the count of every gene. */
  readonly counts: readonly Float64Array[];
  /** Like `counts`. They are overwritten. */
  readonly lengths?: readonly Float64Array[];
  /** The genes to leave out. Their counts are overwritten. */
  readonly unmeasured: readonly number[];
}

export interface TestedGenes {
  /** One for each tested condition. */
  readonly comparisons: readonly GeneStatistics[];
  readonly totals: Float64Array;
  readonly factors: Float64Array;
  readonly dispersion: number;
}

/** The genes that `rowData` marks as absent from some sample's list of genes. Their zeros are not measurements. */
export async function unmeasuredGenes({ rowData }: Experiment, options: RunOptions): Promise<number[]> {
  if (!(await rowData.names(runOptions(options))).includes("in_all_samples")) return [];
  return which(await rowData.pull("in_all_samples", runOptions(options)), (flag) => flag === false);
}

export async function testGenes(
  { names, counts, lengths, unmeasured }: SampleCounts,
  { columns, tested, smallestGroup }: DesignMatrix,
  session: Session,
  options: GeneTestOptions,
): Promise<TestedGenes> {
  const checkTotals = (totals: Float64Array, genes: string): void => {
    const empty = which(totals, (sum) => sum === 0).map((sample) => names[sample]);
    if (empty.length > 0)
      throw invalidInput(`There are no counts${genes} in ${listNames(empty)}.`, {
        remedy: "Leave such samples out.",
      });
  };
  for (const column of counts) for (const gene of unmeasured) column[gene] = 0;
  checkTotals(Float64Array.from(counts, total), "");
  const minCount = options.minCount ?? DEFAULT_MIN_COUNT;
  const genes = expressedGenes(counts, smallestGroup, minCount);
  // One gene alone is its own library, so it could never change.
  if (genes.length < 2)
    throw invalidInput(
      `Fewer than two genes have a count of ${minCount} in ${smallestGroup} of the samples, so there is nothing to test.`,
      { remedy: "Check that these are raw counts, or lower minCount (compare --min-count)." },
    );
  const run = runOptions(options);
  const { totals, factors } = lengths
    ? await lengthsToOffsets(counts, lengths, run)
    : await tmmFactors(counts.length, (sample) => pick(counts[sample], genes), run);
  checkTotals(totals, " of the expressed genes");
  const sizes = lengths ? totals : totals.map((sum, sample) => sum * factors[sample]);
  const { logCPM, tests, dispersion } = await quasiLikelihoodTest(
    { counts, genes, sizes, offsets: lengths },
    columns,
    tested,
    {
      ...run,
      executor: session.executor,
      trend: true,
    },
  );
  const forAllGenes = (values: Float64Array): Float64Array => {
    const all = new Float64Array(counts[0].length).fill(Number.NaN);
    for (const [k, gene] of genes.entries()) all[gene] = values[k];
    return all;
  };
  const comparisons = tests.map(({ logFC, F, logP }) => ({
    logFC: forAllGenes(logFC),
    logCPM: forAllGenes(logCPM),
    F: forAllGenes(F),
    PValue: forAllGenes(logP.map(Math.exp)),
    FDR: forAllGenes(adjustFdr(logP).map(Math.exp)),
  }));
  return { comparisons, totals, factors, dispersion };
}

/** The rows of one comparison. */
export interface ResultBlock {
  readonly label?: string;
  readonly condition: string;
  readonly statistics: GeneStatistics;
}

/** The blocks one after another, each with a row for every gene. */
export function resultTable<Row>(
  genes: readonly string[],
  blocks: readonly ResultBlock[],
  design: DesignSummary,
  hasLabels: boolean,
  session: Session,
): Frame<Row> {
  const text = (of: (block: ResultBlock) => readonly string[]): ColumnInput =>
    fromValues(blocks.flatMap(of), { kind: "string" });
  const columns: [string, ColumnInput][] = [["name", text(() => genes)]];
  if (hasLabels) columns.push(["label", text(({ label = "" }) => genes.map(() => label))]);
  if (design.conditions.length > 1)
    columns.push(["condition", text(({ condition }) => genes.map(() => condition))]);
  for (const name of STATISTICS)
    columns.push([
      name,
      concatArrays([new Float64Array(0), ...blocks.map(({ statistics }) => statistics[name])]),
    ]);
  return resultFrame<Row>(columns, session);
}
