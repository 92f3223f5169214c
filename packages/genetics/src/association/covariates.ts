// Covariates, from columns of colData to the columns of a model.
import { checkLimit, invalid, invalidInput, listNames } from "@duckomics/core";
import { type Column, decimalDigits, isNumeric, toFloat64, toValues } from "@duckomics/duckdb-frame/engine";
import type { CovariateSpace } from "@duckomics/numerics/association";
import { pick } from "@duckomics/numerics/statistics";

/** Each variant's test takes time in proportion to the cube of this. */
const MAX_COVARIATE_COLUMNS = 500;
/** Text with more distinct numbers than this, and fewer words, is a measurement with some stray words in it. */
const MAX_NUMBERED_CATEGORIES = 10;

export interface Covariate {
  readonly name: string;
  /** For each sample, a number or the code of a category. NaN is missing. */
  readonly values: Float64Array;
  readonly isCategorical?: boolean;
}

export function checkCovariateNames(names: readonly string[] = []): readonly string[] {
  if (Array.isArray(names) && names.every((name) => typeof name === "string")) return [...new Set(names)];
  throw invalid('covariates must be an array of the names of columns of colData, such as ["age"].');
}

/** A column's numbers, or nothing if it is text. */
export function numbersOf(name: string, column: Column): Float64Array | undefined {
  const { type } = column;
  if (type.kind === "string" || type.kind === "factor") return undefined;
  if (!isNumeric(type) && type.kind !== "boolean" && !decimalDigits(type))
    throw invalid(`The column ${JSON.stringify(name)} holds neither numbers nor text.`);
  const values = toFloat64(column);
  if (values.some((value) => Math.abs(value) === Number.POSITIVE_INFINITY))
    throw invalidInput(`The column ${JSON.stringify(name)} has an infinite value.`, {
      remedy: "Replace that value with NA.",
    });
  return values;
}

/** Numbers are a measurement, and text is categories. */
export function covariateOf(name: string, column: Column): Covariate {
  const numbers = numbersOf(name, column);
  if (numbers) return { name, values: numbers };
  const texts = toValues(column) as (string | null)[];
  const levels = [...new Set(texts)].filter((text) => text !== null && text !== "") as string[];
  const words = levels.filter((text) => Number.isNaN(Number(text)));
  const numbered = levels.length - words.length;
  if (words.length > 0 && numbered > Math.max(MAX_NUMBERED_CATEGORIES, words.length)) {
    throw invalidInput(
      `The covariate ${JSON.stringify(name)} has ${listNames(words, 3)} among its numbers.`,
      {
        remedy:
          "Replace those values with numbers or NA. If the column holds categories, put a letter before each number.",
      },
    );
  }
  const codes = new Map<string | null, number>(levels.map((level, code) => [level, code]));
  return {
    name,
    values: Float64Array.from(texts, (text) => codes.get(text) ?? Number.NaN),
    isCategorical: true,
  };
}

/** Those of the samples that have all the values. */
export function completeSamples(
  samples: Int32Array,
  columns: readonly { values: Float64Array }[],
): Int32Array {
  return samples.filter((sample) => columns.every(({ values }) => !Number.isNaN(values[sample])));
}

/** The categories of the samples but the first, which is the baseline. */
function contrastsOf({ values }: Covariate, samples: Int32Array): number[] {
  return [...new Set(pick(values, samples))].slice(1);
}

/** How many columns the covariates make. Too many are refused. */
export function countColumns(covariates: readonly Covariate[], samples: Int32Array): number {
  const counts = covariates.map((covariate) =>
    covariate.isCategorical ? contrastsOf(covariate, samples).length : 1,
  );
  const total = counts.reduce((sum, count) => sum + count, 0);
  const widest = counts.findIndex((count) => count > MAX_COVARIATE_COLUMNS / 2);
  const remedy =
    widest < 0
      ? "Use fewer."
      : `${JSON.stringify(covariates[widest].name)} has ${counts[widest] + 1} categories.`;
  checkLimit(total, MAX_COVARIATE_COLUMNS, "covariates, counting each category", remedy);
  return total;
}

/**
 * Adds the covariates to a model of the samples. One that adds nothing is an error if `isStrict`. Categories that
 * are nested in earlier ones, as batches are in centres, add what they can.
 */
export function addCovariates(
  space: CovariateSpace,
  covariates: readonly Covariate[],
  samples: Int32Array,
  isStrict: boolean,
): void {
  for (const [index, covariate] of covariates.entries()) {
    const values = pick(covariate.values, samples);
    const problems = covariate.isCategorical
      ? contrastsOf(covariate, samples).map((level) =>
          space.add(values.map((code) => Number(code === level))),
        )
      : [space.add(values)];
    if (!isStrict || problems.includes(undefined)) continue;
    const earlier = listNames(covariates.slice(0, index).map(({ name }) => name));
    const problem = problems.includes("collinear")
      ? `is collinear with those before it (${earlier})`
      : "is constant";
    throw invalidInput(
      `The covariate ${JSON.stringify(covariate.name)} ${problem} among the ${samples.length} samples that are tested.`,
      { remedy: "Leave that covariate out." },
    );
  }
}

/** A test needs a degree of freedom beyond the intercept, the covariates and the variant. */
export function checkEnoughSamples(samples: number, columns: number, having: string): void {
  if (samples >= columns + 3) return;
  throw invalidInput(
    `Only ${samples} samples have ${having}, and a model with ${columns} covariates needs ${columns + 3}.`,
  );
}
