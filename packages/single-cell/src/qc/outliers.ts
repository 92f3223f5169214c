import { checkOptions, invalid, oneOf, type RunOptions, runOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { fromValues, Selection, type Selector } from "@duckomics/duckdb-frame/engine";
import { alongAxis, originOf } from "@duckomics/duckdb-frame/internal";
import { MAD_SCALE, median, pick } from "@duckomics/numerics/statistics";
import { checkLength, checkNumber, typeError } from "../inputs/checks.js";
import { type GroupLabels, groupsOfLabels, membersOf } from "../inputs/groups.js";
import { type AnyFrame, checkFrame, numberColumns, resultFrame } from "../inputs/tables.js";

export interface OutlierOptions {
  /** How many median absolute deviations from the median make an outlier. By default 3. */
  nmads?: number;
  /** Which side of the median has outliers. By default both. */
  type?: "both" | "lower" | "higher";
  /** Judges the values' base-2 logarithms. */
  log?: boolean;
  /** Only these values set the thresholds, which then apply to all. */
  subset?: Selector;
  /** Each batch gets thresholds of its own. One with no value in `subset` takes those of all batches together. */
  batch?: GroupLabels;
  /** With `batch`: uses one median for all the batches. */
  shareMedians?: boolean;
  /** With `batch`: uses one median absolute deviation for all the batches. */
  shareMads?: boolean;
  /** The minimum distance from the median that makes an outlier; with `log`, on that scale. */
  minDiff?: number;
}

const THRESHOLD_OPTIONS = ["nmads", "subset", "batch", "shareMedians", "shareMads", "minDiff"] as const;

/** On the scale of the values. A side that is not tested is infinite. */
export interface OutlierThresholds {
  batch?: string;
  lower: number;
  higher: number;
}

export interface Outliers {
  /** `null` where the value or its batch is missing. */
  outlier: (boolean | null)[];
  /** One for each batch; without batches, just one. */
  thresholds: OutlierThresholds[];
}

const checkOutlierOptions = checkOptions<OutlierOptions>()(...THRESHOLD_OPTIONS, "type", "log");

/** Finds the values that lie far from the median, in units of the median absolute deviation. */
export function isOutlier(
  metric: ArrayLike<number | null | undefined>,
  options: OutlierOptions = {},
): Outliers {
  checkOutlierOptions(options);
  if (typeof metric?.length !== "number") throw typeError("isOutlier takes a list of numbers.", metric);
  const { log, batch, shareMedians, shareMads } = options;
  const type = oneOf("type", options.type, ["both", "lower", "higher"]);
  const nmads = checkNumber("nmads", options.nmads ?? 3, "zero or more");
  const minDiff = checkNumber("minDiff", options.minDiff ?? 0, "zero or more");
  const values = new Float64Array(metric.length).map((_, i) =>
    (log ? Math.log2 : Number)(metric[i] ?? Number.NaN),
  );
  if (batch !== undefined) checkLength("batch", batch, values.length, "values");
  const batches = groupsOfLabels(batch ?? new Uint8Array(values.length));
  const used = Selection.of(options.subset, values.length, "values")
    .toArray()
    .filter((i) => !Number.isNaN(values[i]));
  const codes = new Int32Array(used).map((i) => batches.codes[i]);
  const members = membersOf({ codes, sizes: batches.sizes });
  const centre = (sample: Float64Array, shared: boolean | undefined): number[] => {
    const common = median(sample);
    return members.map((some) =>
      shared || some.length === 0 || some.length === sample.length ? common : median(pick(sample, some)),
    );
  };
  const sample = pick(values, used);
  const medians = centre(sample, shareMedians);
  const mads = centre(
    sample.map((value, i) => Math.abs(value - medians[codes[i]])),
    shareMads,
  );
  const limits = medians.map((middle, code) => {
    const reach = Math.max(minDiff, nmads * MAD_SCALE * mads[code]);
    return {
      lower: type === "higher" ? Number.NEGATIVE_INFINITY : middle - reach,
      higher: type === "lower" ? Number.POSITIVE_INFINITY : middle + reach,
    };
  });
  const outlier = Array.from(values, (value, i) => {
    const { lower = Number.NaN, higher = Number.NaN } = limits[batches.codes[i]] ?? {};
    return Number.isNaN(value) || Number.isNaN(lower) || Number.isNaN(higher)
      ? null
      : value < lower || value > higher;
  });
  const unlog = (limit: number): number => (log && Number.isFinite(limit) ? 2 ** limit : limit);
  const thresholds = limits.map(({ lower, higher }, code) => ({
    ...(batch && { batch: batches.names[code] }),
    lower: unlog(lower),
    higher: unlog(higher),
  }));
  return { outlier, thresholds };
}

export interface QCFilterOptions extends RunOptions, Omit<OutlierOptions, "type" | "log"> {
  /** The column of library sizes. By default `sum`. */
  sumField?: string;
  /** The column with the number of detected genes. By default `detected`. */
  detectedField?: string;
  /** Columns in which a high value is bad, such as `subsets_Mito_percent`. `true` takes every such percentage. */
  subFields?: boolean | string | readonly string[];
}

export interface QCFilterRow {
  low_lib_size: boolean | null;
  low_n_features: boolean | null;
  discard: boolean;
  [reason: string]: boolean | null;
}

export type QCFilters = Frame<QCFilterRow> & {
  /** By the name of the reason's column. */
  readonly thresholds: Readonly<Record<string, OutlierThresholds[]>>;
};

const checkFilterOptions = checkOptions<QCFilterOptions>()(
  ...THRESHOLD_OPTIONS,
  "sumField",
  "detectedField",
  "subFields",
);

/**
 * Flags cells with a `low_lib_size`, a `low_n_features` or a `high_<field>`, and those with any reason to `discard`.
 * A cell without counts is always discarded.
 */
export async function perCellQCFilters(metrics: AnyFrame, options: QCFilterOptions = {}): Promise<QCFilters> {
  checkFilterOptions(options);
  checkFrame("perCellQCFilters", metrics);
  const { sumField = "sum", detectedField = "detected", subFields = false, ...rest } = options;
  const percentages =
    typeof subFields !== "boolean"
      ? [subFields].flat()
      : (await metrics.names(runOptions(options))).filter(
          (name) => subFields && /^(subsets|altexps)_.*_percent$/s.test(name),
        );
  const columns = await numberColumns(metrics, [sumField, detectedField, ...percentages], options);
  const reasons = ["low_lib_size", "low_n_features", ...percentages.map((field) => `high_${field}`)];
  const found = columns.map((values, i) => {
    if (i >= 2) return isOutlier(values, { ...rest, type: "higher", log: false });
    const { outlier, thresholds } = isOutlier(values, { ...rest, type: "lower", log: true });
    if (thresholds.some(({ lower }) => !Number.isFinite(lower) && values.includes(0))) {
      throw invalid(
        "Half or more of the cells have no counts, so there is no typical cell to compare with.",
        "Remove the empty droplets first.",
      );
    }
    return { outlier: outlier.map((flag, cell) => values[cell] === 0 || flag), thresholds };
  });
  const discard = found[0].outlier.map((_, cell) => found.some(({ outlier }) => outlier[cell]));
  const flags = [...found.map(({ outlier }) => outlier), discard];
  const table = resultFrame<QCFilterRow>(
    [...reasons, "discard"].map((name, i) => [name, fromValues(flags[i], { kind: "boolean" })]),
    metrics.session,
  );
  const origin = originOf(metrics);
  return Object.assign(origin?.isInOrder ? alongAxis(table, origin.axis) : table, {
    thresholds: Object.fromEntries(reasons.map((name, i) => [name, found[i].thresholds])),
  });
}
