// Reads a design's columns from a table of samples.
import {
  DuckomicsError,
  invalid,
  invalidInput,
  listNames,
  type RunOptions,
  runOptions,
  warn,
} from "@duckomics/core";
import type { GroupLabel } from "@duckomics/duckdb-array";
import { type Column, toValues, which } from "@duckomics/duckdb-frame/engine";
import { type Groups, groupsOfLabels } from "../inputs/groups.js";
import type { AnyFrame } from "../inputs/tables.js";
import { type CovariateKind, covariateKind, numbersOf } from "./covariates.js";

/** What to compare. Each name is that of a column of `colData`. */
export interface DesignOptions extends RunOptions {
  /** The column with each sample's condition. */
  by: string;
  /**
   * The condition that the others are compared with. By default one with a name such as `control` or `WT`, and
   * otherwise the first, with a warning.
   */
  baseline?: GroupLabel;
  /** Tests only this condition. The samples of all conditions still help to estimate the variability. */
  condition?: GroupLabel;
  /** What else to allow for, such as a batch, an age, or the donor of paired samples. */
  covariates?: readonly string[];
  /** The covariates whose numbers name categories, such as donors 101 and 107. Usually the name shows it. */
  categorical?: readonly string[];
  /** The covariates whose whole numbers are measurements, such as an age. Usually the name shows it. */
  continuous?: readonly string[];
}

export const DESIGN_OPTIONS = [
  "by",
  "baseline",
  "condition",
  "covariates",
  "categorical",
  "continuous",
] as const;

/** A design, with its defaults settled. */
export interface DesignSummary {
  readonly by: string;
  readonly baseline: string;
  /** The conditions that are tested against the baseline. */
  readonly conditions: readonly string[];
  readonly covariates: readonly { readonly name: string; readonly kind: CovariateKind }[];
}

/** The arrays have a value for each sample. */
export interface Samples {
  readonly design: DesignSummary;
  readonly conditions: readonly string[];
  /** For each covariate, its measurements or the codes of its categories. */
  readonly covariates: readonly Float64Array[];
}

const CONTROL =
  /^(control|ctrl|ctl|baseline|reference|untreated|untrt|unstim(ulated)?|uninfected|mock|vehicle|dmso|placebo|sham|wt|wild[-_ ]?type|healthy|normal|before|pre|false|no|0)$/i;
/** Labels such as AA, Aa and aa, in which case matters. */
const GENOTYPE = /^(?:[a-z]|(?:([a-z])\/?\1)+)$/i;

/** The names of the columns that the design needs, with `by` first. */
export function designColumns({
  by,
  covariates = [],
  categorical = [],
  continuous = [],
}: DesignOptions): string[] {
  if (typeof by !== "string") throw invalid("by must name the column that holds each sample's condition.");
  for (const [option, names] of Object.entries({ covariates, categorical, continuous })) {
    if (!Array.isArray(names) || names.some((name) => typeof name !== "string"))
      throw invalid(`${option} must be a list of column names, such as ["donor"].`);
    const stray = names.find((name) => !covariates.includes(name));
    if (stray !== undefined)
      throw invalid(`${option} lists ${JSON.stringify(stray)}, which is not among the covariates.`);
  }
  const both = categorical.find((name) => continuous.includes(name));
  if (both !== undefined) throw invalid(`${JSON.stringify(both)} cannot be both categorical and continuous.`);
  if (covariates.includes(by))
    throw invalid(`${JSON.stringify(by)} is what is compared, so it cannot also be a covariate.`);
  return [by, ...new Set(covariates)];
}

/** Reads named columns, with an error that lists those there are. */
export async function readColumns(
  table: AnyFrame,
  names: readonly string[],
  options: RunOptions,
): Promise<Column[]> {
  const known = await table.names(runOptions(options));
  const absent = names.filter((name) => !known.includes(name));
  if (absent.length > 0)
    throw new DuckomicsError("NOT_FOUND", `The samples have no column ${listNames(absent)}.`, {
      remedy:
        known.length > 0
          ? `Their columns are ${listNames(known, 20)}.`
          : "Add a table of samples, with samples (--samples).",
    });
  return [...(await table.select(...names).toBatch(runOptions(options))).columns];
}

/** `table` has a row for each sample. `names` are for messages. */
export async function readSamples(
  table: AnyFrame,
  names: readonly string[] | undefined,
  options: DesignOptions,
): Promise<Samples> {
  const columnNames = designColumns(options);
  const columns = await readColumns(table, columnNames, options);
  for (const [k, column] of columns.entries()) checkComplete(columnNames[k], column, names);
  const [by, ...covariateNames] = columnNames;
  const conditions = categoriesOf(by, columns[0]);
  const covariates = covariateNames.map((name, k) => {
    const stated = (["categorical", "continuous"] as const).find((kind) => options[kind]?.includes(name));
    return { name, kind: stated ?? covariateKind(name, columns[k + 1], options) };
  });
  return {
    design: { by, ...chooseConditions(conditions.names, options), covariates },
    conditions: Array.from(conditions.codes, (code) => conditions.names[code]),
    covariates: covariates.map(({ name, kind }, k) => {
      const values =
        kind === "continuous"
          ? numbersOf(columns[k + 1])
          : Float64Array.from(categoriesOf(name, columns[k + 1]).codes);
      if (values) return values;
      throw invalidInput(
        `The covariate ${JSON.stringify(name)} does not hold only numbers, so it cannot be continuous.`,
      );
    }),
  };
}

export function subsetSamples({ design, conditions, covariates }: Samples, kept: readonly number[]): Samples {
  return {
    design,
    conditions: kept.map((sample) => conditions[sample]),
    covariates: covariates.map((values) => Float64Array.from(kept, (sample) => values[sample])),
  };
}

function checkComplete(name: string, column: Column, names?: readonly string[]): void {
  const missing = which(
    toValues(column),
    (value) => value === null || Number.isNaN(value) || String(value).trim() === "",
  );
  if (missing.length === 0) return;
  const subject = names
    ? listNames(missing.map((sample) => names[sample]))
    : `sample ${missing[0] + 1} of the table${missing.length > 1 ? ` and ${missing.length - 1} more` : ""}`;
  throw invalidInput(`${JSON.stringify(name)} is missing for ${subject}.`, {
    remedy: "Fill it in, or leave those samples out.",
  });
}

function categoriesOf(name: string, column: Column): Groups {
  const labels = toValues(column).map((value) =>
    value instanceof Date ? value.toISOString() : (value as GroupLabel),
  );
  const groups = groupsOfLabels(labels, column.type.kind === "factor" ? column.type.levels : undefined);
  const spellings = new Map<string, string>();
  for (const label of groups.names) {
    const plain = GENOTYPE.test(label.trim()) ? label.trim() : label.trim().toLowerCase();
    const other = spellings.get(plain);
    if (other !== undefined)
      throw invalidInput(`${JSON.stringify(name)} has both ${listNames([other, label])}.`, {
        remedy: "Spell them alike if they are the same, and otherwise give them clearly different names.",
      });
    spellings.set(plain, label);
  }
  return groups;
}

function chooseConditions(
  levels: readonly string[],
  options: DesignOptions,
): Pick<DesignSummary, "baseline" | "conditions"> {
  const by = JSON.stringify(options.by);
  if (levels.length < 2)
    throw invalidInput(
      levels.length === 0
        ? "There are no samples to compare."
        : `${by} is ${listNames(levels)} in every sample, so there is nothing to compare.`,
    );
  for (const chosen of [options.baseline, options.condition]) {
    if (chosen !== undefined && !levels.includes(String(chosen)))
      throw new DuckomicsError("NOT_FOUND", `No sample has ${JSON.stringify(String(chosen))} as its ${by}.`, {
        remedy: `The conditions are ${listNames(levels)}.`,
      });
  }
  const candidates = levels.filter(
    (level) => options.condition === undefined || level !== String(options.condition),
  );
  const controls = candidates.filter((level) => CONTROL.test(level));
  const baseline = String(options.baseline ?? controls[0] ?? candidates[0]);
  if (!candidates.includes(baseline))
    throw invalid(`${JSON.stringify(baseline)} cannot be compared with itself.`);
  if (options.baseline === undefined && controls.length !== 1 && candidates.length > 1)
    warn(
      options,
      `Fold changes are relative to ${JSON.stringify(baseline)}. Choose another with baseline (--baseline).`,
    );
  const conditions =
    options.condition === undefined
      ? levels.filter((level) => level !== baseline)
      : [String(options.condition)];
  return { baseline, conditions };
}
