import { checkOptions, runOptions } from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import type { Frame } from "@duckomics/duckdb-frame";
import {
  type AssayOptions,
  countsName,
  countsOf,
  type ExpressionData,
  type NamesOrPositions,
  namedSets,
  resultAlong,
} from "../inputs/assay.js";
import { checkCounts, notCountsError, rememberTotals } from "../inputs/counts.js";
import { isCellExperiment } from "../inputs/experiment.js";
import { resultFrame } from "../inputs/tables.js";
import { type Totals, totalsAlong } from "./totals.js";

/** Where AnnData's `raw` is kept. It is an earlier state of the same genes, and no further measurement. */
const RAW = "raw";

export interface QCOptions extends AssayOptions {
  /** Named sets, each of which gets metrics of its own: of genes for cell metrics, and of cells for gene metrics. */
  subsets?: Readonly<Record<string, NamesOrPositions>>;
  /** A value above this counts as detected. By default 0. */
  threshold?: number;
}

export interface CellQCOptions extends QCOptions {
  /** The alternative experiments to add. By default all that have the assay; `true` insists on all. Neither takes `raw`. */
  altExps?: boolean | readonly string[];
}

export interface CellQCRow {
  sum: number;
  detected: number;
  [metric: string]: number;
}

export interface FeatureQCRow {
  mean: number;
  /** The percentage of cells. */
  detected: number;
  [metric: string]: number;
}

const checkCellOptions = checkOptions<CellQCOptions>()("assay", "subsets", "threshold", "altExps");

/**
 * Each cell's `sum` and number of `detected` genes, with `subsets_<name>_sum`, `_detected` and `_percent` for each
 * subset. A SingleCellExperiment adds the same as `altexps_<name>_...`, and their `total` with the main one.
 *
 * @example
 * await perCellQCMetrics(sce, { subsets: { Mito: /^MT-/ } })
 */
export async function perCellQCMetrics(
  data: ExpressionData,
  options: CellQCOptions = {},
): Promise<Frame<CellQCRow>> {
  checkCellOptions(options);
  const { metrics, notCounts } = await cellMetrics(data, options);
  if (notCounts && options.assay === undefined) throw notCounts;
  return metrics;
}

/** The metrics, and the error to give if the values are not counts. */
export async function cellMetrics(
  data: ExpressionData,
  options: CellQCOptions,
): Promise<{ metrics: Frame<CellQCRow>; notCounts?: Error }> {
  const counts = countsOf(data, options);
  const subsets = await namedSets(data, 0, options.subsets ?? {}, options);
  const others = alternativeCounts(data, options);
  const [main, ...parts] = await totalsAlong(counts, 1, [...subsets.values()], options);
  rememberTotals(counts, main);
  const columns = Object.entries({ sum: main.sum, detected: main.detected });
  const add = (prefix: string, { sum, detected }: Totals, whole: Float64Array): void => {
    const percent = sum.map((part, cell) => (part / whole[cell]) * 100);
    columns.push(...prefixed(prefix, { sum, detected, percent }));
  };
  for (const [i, name] of [...subsets.keys()].entries()) add(`subsets_${name}`, parts[i], main.sum);
  if (isCellExperiment(data)) {
    const found: Totals[] = [];
    for (const [name, matrix] of others) {
      // Opening the names runs any check of their order that had to wait for data.
      await data.altExp(name).parts.colNames?.nrow(runOptions(options));
      found.push(...(await totalsAlong(matrix, 1, [], options)));
    }
    const total = found.reduce((sums, { sum }) => sums.map((value, cell) => value + sum[cell]), main.sum);
    for (const [i, [name]] of others.entries()) add(`altexps_${name}`, found[i], total);
    columns.push(["total", total]);
  }
  const metrics = resultAlong(resultFrame<CellQCRow>(columns, counts.session), data, 1);
  return { metrics, notCounts: notCountsError(data, main, options) };
}

const checkFeatureOptions = checkOptions<QCOptions>()("assay", "subsets", "threshold");

/**
 * Each gene's `mean` and the percentage of cells in which it is `detected`, with `subsets_<name>_mean`, `_detected`
 * and `_ratio` (to the overall mean) for each subset of cells.
 */
export async function perFeatureQCMetrics(
  data: ExpressionData,
  options: QCOptions = {},
): Promise<Frame<FeatureQCRow>> {
  checkFeatureOptions(options);
  const counts = countsOf(data, options);
  if (options.assay === undefined) await checkCounts(data, options);
  const subsets = await namedSets(data, 1, options.subsets ?? {}, options);
  const sizes = [counts.shape[1], ...Array.from(subsets.values(), (cells) => new Set(cells.toArray()).size)];
  const [main, ...parts] = (await totalsAlong(counts, 0, [...subsets.values()], options)).map(
    ({ sum, detected }, i) => ({
      mean: sum.map((value) => value / sizes[i]),
      detected: detected.map((count) => (count / sizes[i]) * 100),
    }),
  );
  const columns = [...subsets.keys()].flatMap((name, i) => {
    const ratio = parts[i].mean.map((value, gene) => value / main.mean[gene]);
    return prefixed(`subsets_${name}`, { ...parts[i], ratio });
  });
  return resultAlong(resultFrame([...Object.entries(main), ...columns], counts.session), data, 0);
}

function prefixed(prefix: string, columns: Record<string, Float64Array>): [string, Float64Array][] {
  return Object.entries(columns).map(([name, values]) => [`${prefix}_${name}`, values]);
}

function alternativeCounts(data: ExpressionData, options: CellQCOptions): [string, DuckDBMatrix][] {
  const { altExps } = options;
  if (!isCellExperiment(data) || altExps === false) return [];
  const wanted = countsName(data, options);
  const names =
    typeof altExps === "object"
      ? altExps
      : data.altExpNames.filter(
          (name) => name !== RAW && (altExps || data.altExp(name).assayNames.includes(wanted)),
        );
  return names.map((name) => [name, data.altExp(name).assay(wanted)]);
}
