import { checkLimit, checkOptions, invalidInput, listNames } from "@duckomics/core";
import { orthonormalRest } from "@duckomics/numerics";
import { mean } from "@duckomics/numerics/statistics";
import { type TableInput, toFrame } from "../inputs/tables.js";
import {
  DESIGN_OPTIONS,
  type DesignOptions,
  type DesignSummary,
  readSamples,
  type Samples,
} from "./samples.js";

/** Finding the independent columns takes time in proportion to their square. */
const MAX_COEFFICIENTS = 1000;

export interface DesignMatrix {
  /** Independent, and fewer than the samples. The last ones are those of the tested conditions. */
  readonly columns: readonly Float64Array[];
  /** The column of each tested condition. */
  readonly tested: readonly number[];
  /** The number of samples in the condition that has fewest. */
  readonly smallestGroup: number;
}

const checkDesignOptions = checkOptions<DesignOptions>()(...DESIGN_OPTIONS);

/**
 * Checks that a table with a row for each sample allows a comparison, without reading any counts. It refuses an unknown
 * column or condition, a missing value, a covariate that is confounded with the condition, and a lack of replicates.
 *
 * @example
 * await checkDesign(se.colData, { by: "dex", baseline: "control", covariates: ["celltype"] });
 */
export async function checkDesign(table: TableInput, options: DesignOptions): Promise<DesignSummary> {
  const design = checkDesignOptions({ ...options });
  const samples = await readSamples(toFrame(table), undefined, design);
  designMatrix(samples);
  return samples.design;
}

/** The model of the samples. A covariate that only repeats others, as a donor's sex repeats the donor, adds no column. */
export function designMatrix({ design, conditions, covariates }: Samples): DesignMatrix {
  const by = JSON.stringify(design.by);
  const sizes = new Map<string, number>();
  for (const condition of conditions) sizes.set(condition, (sizes.get(condition) ?? 0) + 1);
  if (sizes.size === conditions.length)
    throw invalidInput(`There are no replicates: each condition of ${by} has one sample.`, {
      remedy: "The variation between samples can only be estimated if some condition has at least two.",
    });
  const coefficients = design.covariates.reduce(
    (sum, { kind }, k) => sum + (kind === "continuous" ? 1 : new Set(covariates[k]).size - 1),
    sizes.size,
  );
  checkLimit(
    coefficients,
    MAX_COEFFICIENTS,
    "conditions and categories in a design",
    "Use fewer covariates.",
  );

  const terms = design.covariates.map(({ name, kind }, k) => ({
    name,
    columns:
      kind === "continuous"
        ? [standardized(covariates[k])]
        : indicators(covariates[k], new Set(covariates[k])),
    isFactor: kind === "categorical",
  }));
  const untested = [...sizes.keys()].filter(
    (name) => name !== design.baseline && !design.conditions.includes(name),
  );
  const tested = indicators(conditions, design.conditions);
  // The largest factor's indicators stand in for the intercept, which lets the fit skip their zeros.
  const modelOf = (chosen: typeof terms): Float64Array[] => {
    const [largest] = chosen
      .filter(({ isFactor }) => isFactor)
      .sort((a, b) => b.columns.length - a.columns.length);
    return independentColumns([
      ...(largest?.columns ?? [new Float64Array(conditions.length).fill(1)]),
      ...chosen.flatMap((term) => (term === largest ? [] : term.columns)),
      ...indicators(conditions, untested),
      ...tested,
    ]);
  };
  const isConfounded = (columns: Float64Array[]): boolean =>
    tested.some((column) => !columns.includes(column));

  const columns = modelOf(terms);
  if (isConfounded(columns)) {
    const alone = terms.find((term) => isConfounded(modelOf([term])));
    const cause = alone
      ? `the covariate ${JSON.stringify(alone.name)}`
      : `the covariates ${listNames(terms.map(({ name }) => name))} together`;
    throw invalidInput(`${by} is confounded with ${cause}, so their effects cannot be told apart.`, {
      remedy:
        "A covariate can only be adjusted for if samples of different conditions share its values. You can leave it out, but the result then mixes both effects.",
    });
  }
  if (columns.length === conditions.length)
    throw invalidInput(
      `There are no replicates left: ${listNames([design.by, ...terms.map(({ name }) => name)])} together tell all ${conditions.length} samples apart.`,
      { remedy: "Leave out a covariate, or add samples." },
    );
  return {
    columns,
    tested: tested.map((column) => columns.indexOf(column)),
    smallestGroup: Math.min(...sizes.values()),
  };
}

function indicators<Value>(values: ArrayLike<Value>, levels: Iterable<Value>): Float64Array[] {
  return Array.from(levels, (level) => Float64Array.from(values, (value) => Number(value === level)));
}

/** Centred and scaled, so that a measurement's units do not affect the fit's precision. */
function standardized(values: Float64Array): Float64Array {
  if (values.every((value) => value === values[0])) return values.map(() => 0);
  const centre = mean(values);
  const spread = mean(values.map((value) => Math.abs(value - centre)));
  return values.map((value) => (value - centre) / spread);
}

/** The columns that are not combinations of earlier ones. */
function independentColumns(columns: readonly Float64Array[]): Float64Array[] {
  const units: Float64Array[] = [];
  return columns.filter((column) => {
    const unit = orthonormalRest(units, column);
    if (unit) units.push(unit);
    return unit !== undefined;
  });
}
