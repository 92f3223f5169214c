import { checkNumber, checkSeed, invalid, typeError } from "@duckomics/core";

export interface AnalysisSettings {
  /** How many median absolute deviations from the median make a cell an outlier. By default 3. */
  nmads: number;
  /** The number of variable genes to use. By default 2,000. */
  hvgs: number;
  /** Principal components. By default 30. */
  components: number;
  /** The neighbours of each cell. By default 15. */
  k: number;
  /** A higher value gives more clusters. By default 1. */
  resolution: number;
  /** By default 0. */
  seed: number;
  /** Whether to tell cells from empty droplets. By default, in each sample whose totals show it to be unfiltered. */
  callCells?: boolean;
  /** Neither looks for doublets nor removes them. */
  keepDoublets: boolean;
  /** The column of `colData` that names each cell's sample. By default `sample` if there is one, or else `batch`. */
  sample?: string;
  /** The columns of `colData` whose effect Harmony removes. By default those of an earlier analysis, or none. */
  batch: string[];
  /** The column of `colData` whose conditions are compared in each cluster. */
  compare?: string;
  /** The condition that the others are compared with. */
  baseline?: string | number | boolean;
  /** The columns that the comparison adjusts for, such as the donor. */
  covariates: string[];
  /** The covariates that are categories, whatever their values look like. */
  categorical?: readonly string[];
  /** The covariates that are measurements. */
  continuous?: readonly string[];
  /** Analyses only the cells for which this SQL condition on `colData` holds, such as `cluster IN (1, 3)`. */
  where?: string;
}

/** The settings as they may be given. */
export interface SettingsOptions extends Partial<Omit<AnalysisSettings, "batch" | "covariates">> {
  /** One column of `colData` or several, whose effect Harmony removes. By default those of an earlier analysis. */
  batch?: string | readonly string[];
  /** The columns that the comparison adjusts for, such as the donor. */
  covariates?: readonly string[];
}

/** Checks them all at the start, as some are not used until minutes later. */
export function settingsOf(options: SettingsOptions): AnalysisSettings {
  const { nmads = 3, hvgs = 2000, components = 30, k = 15, resolution = 1, seed } = options;
  const {
    callCells,
    keepDoublets = false,
    sample,
    compare,
    baseline,
    categorical,
    continuous,
    where,
  } = options;
  const [batch, covariates] = [options.batch, options.covariates].map((names) => [
    ...new Set([names ?? []].flat()),
  ]);
  for (const [option, texts] of Object.entries({ sample, batch, compare, covariates, where }))
    for (const text of [texts ?? []].flat())
      if (typeof text !== "string") throw typeError(`${option} must be text.`, text);
  if (compare === undefined && (baseline !== undefined || covariates.length > 0))
    throw invalid(
      "A baseline or a covariate belongs to a comparison, but none was asked for.",
      "Name the column of conditions with compare (--compare).",
    );
  return {
    nmads: checkNumber("nmads", nmads, "a positive number"),
    hvgs: checkNumber("hvgs", hvgs, "a positive whole number"),
    components: checkNumber("components", components, "a positive whole number"),
    k: checkNumber("k", k, "a positive whole number"),
    resolution: checkNumber("resolution", resolution, "a positive number"),
    seed: checkSeed(seed),
    keepDoublets,
    batch,
    covariates,
    ...Object.fromEntries(
      Object.entries({ callCells, sample, compare, baseline, categorical, continuous, where }).filter(
        ([, value]) => value !== undefined,
      ),
    ),
  };
}
