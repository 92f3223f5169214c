// The phenotype of an association test, and the samples that it can use.
import {
  checkLimit,
  invalid,
  invalidInput,
  listNames,
  oneOf,
  runOptions,
  typeError,
  warn,
} from "@duckomics/core";
import { Embedding } from "@duckomics/duckdb-array";
import { type Column, toValues } from "@duckomics/duckdb-frame/engine";
import { type Cohort, checkCohort } from "../inputs/cohort.js";
import { readSampleColumns } from "../inputs/samples.js";
import {
  type Covariate,
  checkCovariateNames,
  checkEnoughSamples,
  completeSamples,
  countColumns,
  covariateOf,
  numbersOf,
} from "./covariates.js";
import {
  type AssociationModel,
  type AssociationOptions,
  checkAssociationOptions,
  MAX_MIXED_SAMPLES,
} from "./options.js";

const PLINK_MISSING = -9;
const STATUS_WORDS = new Map([
  ...["control", "unaffected", "no", "false"].map((word) => [word, 0] as const),
  ...["case", "affected", "yes", "true"].map((word) => [word, 1] as const),
]);

export interface TraitDescription {
  readonly model: AssociationModel;
  /** The positions of the samples that have the phenotype and every covariate. */
  readonly samples: Int32Array;
  /** How many of them are cases and controls, for such a phenotype. */
  readonly cases?: number;
  readonly controls?: number;
}

export interface Trait extends TraitDescription {
  readonly name: string;
  /** For each of the cohort's samples. A case is 1 and a control 0. */
  readonly values: Float64Array;
  readonly covariates: readonly Covariate[];
}

/** Which model and which samples `associate` would use with these options. It reads no genotypes. */
export async function describeTrait(cohort: Cohort, options: AssociationOptions): Promise<TraitDescription> {
  checkCohort("describeTrait", cohort);
  // The test itself gives the warnings.
  const { model, samples, cases, controls } = await readTrait(cohort, {
    ...options,
    onWarning: () => undefined,
  });
  return { model, samples, cases, controls };
}

export async function readTrait(cohort: Cohort, options: AssociationOptions): Promise<Trait> {
  const name = checkAssociationOptions(options)?.phenotype;
  if (typeof name !== "string")
    throw invalid('phenotype must be the name of a column of colData, as in { phenotype: "height" }.');
  const asked = options.model && oneOf("model", options.model, ["linear", "logistic", "mixed"]);
  const names = checkCovariateNames(options.covariates);
  if (names.includes(name)) throw invalid(`${JSON.stringify(name)} is both the phenotype and a covariate.`);
  const [column, ...others] = await readSampleColumns(cohort, [name, ...names], options);
  const covariates = [
    ...others.map((other, i) => covariateOf(names[i], other)),
    ...(await readComponents(cohort, options)),
  ];

  const numbers = numbersOf(name, column) ?? statusOfWords(name, column);
  const status = asked === "linear" ? undefined : statusOfCodes(name, numbers, options);
  if (asked === "logistic" && !status) {
    throw invalidInput(`The phenotype ${JSON.stringify(name)} is not a case-control trait.`, {
      remedy: "Code controls as 0 and cases as 1, or, as in PLINK, controls as 1 and cases as 2.",
    });
  }
  const [model, values] = [asked ?? (status ? "logistic" : "linear"), status ?? numbers];
  const samples = completeSamples(Int32Array.from(values.keys()), [{ values }, ...covariates]);
  const having = `the phenotype ${JSON.stringify(name)}${covariates.length > 0 ? " and every covariate" : ""}`;
  checkEnoughSamples(samples.length, countColumns(covariates, samples), having);
  if (model === "mixed") {
    const remedy = "Leave out relatives, and use the linear or logistic model with principal components.";
    checkLimit(samples.length, MAX_MIXED_SAMPLES, "samples in a mixed model", remedy);
  }
  const cases = status && samples.filter((sample) => status[sample] === 1).length;
  const controls = cases === undefined ? undefined : samples.length - cases;
  return { name, model, values, covariates, samples, cases, controls };
}

async function readComponents(cohort: Cohort, options: AssociationOptions): Promise<Covariate[]> {
  const { components } = options;
  if (components === undefined) return [];
  if (!(components instanceof Embedding))
    throw typeError("components must be an Embedding, such as the scores of genotypePCA.", components);
  const [rows, count] = components.shape;
  if (rows !== cohort.shape[1])
    throw invalid(`components has ${rows} rows, and the cohort ${cohort.shape[1]} samples.`);
  const scores = await components.toDense(runOptions(options));
  return Array.from({ length: count }, (_, j) => ({
    name: `PC${j + 1}`,
    values: Float64Array.from({ length: rows }, (_, i) => scores[i * count + j]),
  }));
}

function statusOfWords(name: string, column: Column): Float64Array {
  const words = toValues(column).map((text) => String(text ?? "").trim());
  const unknown = [...new Set(words)].filter((word) => word !== "" && !STATUS_WORDS.has(word.toLowerCase()));
  if (unknown.length === 0)
    return Float64Array.from(words, (word) => STATUS_WORDS.get(word.toLowerCase()) ?? Number.NaN);
  const strays = unknown.filter((word) => Number.isNaN(Number(word)));
  throw invalidInput(
    `The phenotype ${JSON.stringify(name)} is text, such as ${listNames(strays.length > 0 ? strays : unknown, 3)}.`,
    { remedy: 'It must be numbers, or the words "case" and "control".' },
  );
}

/** Controls and cases are 0 and 1, or as in PLINK 1 and 2, with 0 and -9 missing. Other values are a measurement. */
function statusOfCodes(
  name: string,
  values: Float64Array,
  options: AssociationOptions,
): Float64Array | undefined {
  const codes = new Set(values);
  if (![...codes].every((code) => [0, 1, 2, PLINK_MISSING, Number.NaN].includes(code))) return undefined;
  if (codes.has(2) && !codes.has(1)) return undefined;
  const control = codes.has(2) ? 1 : 0;
  if (control === 1 && codes.has(0)) {
    const zeros = values.filter((value) => value === 0).length;
    warn(
      options,
      `The phenotype ${JSON.stringify(name)} has only 0, 1 and 2, so as in PLINK 1 is a control, 2 is a case, and the ${zeros} samples with 0 are left out. If it is a quantitative trait, add 1 to each value.`,
    );
  }
  return values.map((value) => (value >= control ? value - control : Number.NaN));
}
