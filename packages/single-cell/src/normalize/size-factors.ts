import { checkOptions, DuckomicsError, runOptions } from "@duckomics/core";
import { DuckDBMatrix } from "@duckomics/duckdb-array";
import { which } from "@duckomics/duckdb-frame/engine";
import { mean } from "@duckomics/numerics/statistics";
import {
  type AssayOptions,
  countsOf,
  type ExpressionData,
  type NamesOrPositions,
  selectionOf,
} from "../inputs/assay.js";
import { checkLength, checkNumber } from "../inputs/checks.js";
import { checkCounts, librarySizes } from "../inputs/counts.js";
import { numberColumns } from "../inputs/tables.js";

/** The column of `colData` in which an experiment keeps its size factors. */
export const SIZE_FACTOR = "sizeFactor";

export interface SizeFactorOptions extends AssayOptions {
  /** The genes to count. By default all. */
  rows?: NamesOrPositions;
}

export interface ScalingOptions extends AssayOptions {
  /** One for each cell. By default the experiment's `sizeFactor` column, or else the library sizes. */
  sizeFactors?: ArrayLike<number>;
}

const checkLibraryOptions = checkOptions<SizeFactorOptions>()("assay", "rows");

/** Each cell's total count, scaled so that the mean is 1. */
export async function librarySizeFactors(
  data: ExpressionData,
  options: SizeFactorOptions = {},
): Promise<Float64Array> {
  checkLibraryOptions(options);
  if (options.rows === undefined) return centred(await librarySizes(data, options));
  return centred(await (await chosenCounts(data, options)).colSums(runOptions(options)));
}

const checkGeometricOptions = checkOptions<SizeFactorOptions & { pseudoCount?: number }>()(
  "assay",
  "rows",
  "pseudoCount",
);

/** Each cell's geometric mean of its counts plus `pseudoCount` (by default 1), scaled so that the mean is 1. */
export async function geometricSizeFactors(
  data: ExpressionData,
  options: SizeFactorOptions & { pseudoCount?: number } = {},
): Promise<Float64Array> {
  checkGeometricOptions(options);
  const pseudoCount = checkNumber("pseudoCount", options.pseudoCount ?? 1, "a positive number");
  const counts = await chosenCounts(data, options);
  return centred((await counts.div(pseudoCount).log1p().colMeans(runOptions(options))).map(Math.exp));
}

async function chosenCounts(data: ExpressionData, options: SizeFactorOptions): Promise<DuckDBMatrix> {
  await checkCounts(data, options);
  return countsOf(data, options).subset({ rows: await selectionOf(data, 0, options.rows, options) });
}

/** Scales to a mean of 1. A cell with a missing count has no factor, and is left out of the mean. */
export function centred(factors: Float64Array): Float64Array {
  const average = mean(factors.filter(Number.isFinite));
  return factors.map((factor) => factor / average);
}

/** The size factors that the caller gave or that the experiment holds, if any. */
export async function knownSizeFactors(
  data: ExpressionData,
  options: ScalingOptions,
): Promise<Float64Array | undefined> {
  const [, cells] = countsOf(data, options).shape;
  if (options.sizeFactors !== undefined) {
    checkLength("sizeFactors", options.sizeFactors, cells, "cells");
    return Float64Array.from(options.sizeFactors);
  }
  if (data instanceof DuckDBMatrix || !(await data.colData.names(runOptions(options))).includes(SIZE_FACTOR))
    return undefined;
  return (await numberColumns(data.colData, [SIZE_FACTOR], options))[0];
}

/** The positive factors that a method divides by. */
export async function sizeFactorsOf(
  data: ExpressionData,
  options: ScalingOptions,
  centre = true,
): Promise<Float64Array> {
  const known = await knownSizeFactors(data, options);
  if (known) await checkCounts(data, options);
  const factors = checkSizeFactors(known ?? (await librarySizes(data, options)));
  return centre || !known ? centred(factors) : factors;
}

export function checkSizeFactors(factors: Float64Array): Float64Array {
  const bad = which(factors, (factor) => !(factor > 0 && Number.isFinite(factor)));
  if (bad.length === 0) return factors;
  throw new DuckomicsError(
    "INVALID_INPUT",
    `Size factors must be positive, and that of cell ${bad[0]} is ${factors[bad[0]]} (${bad.length} of ${factors.length} cells are affected).`,
    {
      remedy:
        "Remove cells with no counts or with missing ones first; perCellQCFilters flags cells with no counts.",
    },
  );
}

export function scaled(
  counts: DuckDBMatrix,
  factors: Float64Array,
  { log = true, pseudoCount = 1 }: { log?: boolean; pseudoCount?: number },
): DuckDBMatrix {
  checkNumber("pseudoCount", pseudoCount, "a positive number");
  const values = counts.div({ cols: factors });
  if (!log) return values;
  // This form rounds as scuttle's does, so that rank tests find the same ties.
  return pseudoCount === 1 ? values.log1p().div(Math.LN2) : values.add(pseudoCount).log2();
}
