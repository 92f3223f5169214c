// Tells counts from normalised data, by statistics that come from the same pass as the cells' sums.
import { invalidInput, listNames, runOptions } from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { which } from "@duckomics/duckdb-frame/engine";
import { pick } from "@duckomics/numerics/statistics";
import { type AssayOptions, countsName, countsOf, type ExpressionData } from "./assay.js";
import { isExperiment } from "./experiment.js";

/** The base-2 logarithm of 17 million. Logarithms stay below it, and any real study has a higher count. */
const MAX_LOG_VALUE = 24;
/** Totals this close are equal but for the rounding of single precision. */
const TOTAL_TOLERANCE = 1e-5;
/** The cells to look at, where a method would not otherwise read the counts. */
const SAMPLE_CELLS = 100;
/** Totals stay in memory for as long as their matrix, so those of more cells are not kept. */
const MAX_KNOWN_TOTALS = 2 ** 21;

/** Each cell's statistics. Those that the type of the values makes needless are absent. */
export type CellStats = { sum: Float64Array; min?: Float64Array; max?: Float64Array };

export function countStatistics({ valueType }: DuckDBMatrix): ("sum" | "min" | "max")[] {
  if (valueType.startsWith("float")) return ["sum", "min", "max"];
  return valueType.startsWith("int") ? ["sum", "min"] : ["sum"];
}

/** The cells that have values, if in most of them the highest is a fraction. */
function fractionalCells(max: Float64Array): number[] | undefined {
  const cells = which(max, (value) => value > 0 && Number.isFinite(value));
  return 2 * cells.filter((cell) => !Number.isInteger(max[cell])).length > cells.length ? cells : undefined;
}

export function areLogarithms({ max }: CellStats): boolean {
  return max !== undefined && (fractionalCells(max)?.every((cell) => max[cell] < MAX_LOG_VALUE) ?? false);
}

/** What shows that the values are not counts, if anything does. Estimated counts have fractions, and pass. */
function evidence({ sum, min, max }: CellStats, { assay }: AssayOptions): string | undefined {
  if (min?.some((value) => value < 0)) return "negative values, as scaled data has";
  if (!max || assay === "counts") return undefined;
  const cells = fractionalCells(max);
  if (!cells) return undefined;
  if (areLogarithms({ sum, max })) return `fractions and no value above ${MAX_LOG_VALUE}, as logarithms have`;
  const isEven = cells.every((cell) => Math.abs(sum[cell] / sum[cells[0]] - 1) < TOTAL_TOLERANCE);
  return isEven && cells.length > 2
    ? "fractions and the same total in every cell, as normalised data has"
    : undefined;
}

/** The error for values that are not counts, if they are not. */
export function notCountsError(
  data: ExpressionData,
  stats: CellStats,
  options: AssayOptions,
): Error | undefined {
  const found = evidence(stats, options);
  if (found === undefined) return undefined;
  const subject = isExperiment(data)
    ? `The assay ${JSON.stringify(countsName(data, options))}`
    : "The matrix";
  const remedy = isExperiment(data)
    ? `Import the raw counts, or choose them with assay (--assay) from ${listNames(data.assayNames)}.`
    : "Pass the raw counts.";
  const override = found.startsWith("fractions")
    ? ' If these are estimated counts, store them as "counts" and set assay to "counts".'
    : "";
  return invalidInput(`${subject} has ${found}, so it is not raw counts.`, { remedy: remedy + override });
}

/** The totals of a stored matrix's cells, from quality control. They spare the cells that pass it a second scan. */
const knownTotals = new WeakMap<object, Float64Array>();

/** Keeps the totals, if they are those of a whole stored matrix of counts. Sums of integers are the same in any order. */
export function rememberTotals(counts: DuckDBMatrix, stats: CellStats): void {
  const stored = counts.storedColumns;
  const areCounts = !counts.valueType.startsWith("float") && evidence(stats, {}) === undefined;
  if (stored?.columns.isAll && areCounts && stats.sum.length <= MAX_KNOWN_TOTALS)
    knownTotals.set(stored.source, stats.sum.slice());
}

/** Each cell's total count. It refuses values that are not counts. */
export async function librarySizes(data: ExpressionData, options: AssayOptions): Promise<Float64Array> {
  const counts = countsOf(data, options);
  const stored = counts.storedColumns;
  const known = stored && knownTotals.get(stored.source);
  if (known) return pick(known, stored.columns.toArray());
  const stats = await counts.colStats(countStatistics(counts), runOptions(options));
  const error = notCountsError(data, stats, options);
  if (error) throw error;
  return stats.sum;
}

/** Like `librarySizes`, and gives nothing for values that are not counts. */
export async function librarySizesIfCounts(
  data: ExpressionData,
  options: AssayOptions,
): Promise<Float64Array | undefined> {
  const counts = countsOf(data, options);
  const stats = await counts.colStats(countStatistics(counts), runOptions(options));
  return evidence(stats, options) === undefined ? stats.sum : undefined;
}

/** The same check, for a method that needs no totals. It reads all the cells only if the first ones fail. */
export async function checkCounts(data: ExpressionData, options: AssayOptions): Promise<void> {
  const counts = countsOf(data, options);
  const names = countStatistics(counts);
  if (names.length === 1) return;
  const first = counts.subset({ cols: { end: Math.min(SAMPLE_CELLS, counts.shape[1]) } });
  if (evidence(await first.colStats(names, runOptions(options)), options)) await librarySizes(data, options);
}
