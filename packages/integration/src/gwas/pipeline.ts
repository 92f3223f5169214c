import { invalid, runOptions, warn } from "@duckomics/core";
import { DuckDBMatrix, Embedding } from "@duckomics/duckdb-array";
import type { Frame } from "@duckomics/duckdb-frame";
import {
  type Association,
  associate,
  type ClumpRow,
  clump,
  describeTrait,
  type GenotypePCA,
  inflationFactor,
  type KinshipRow,
  MAX_MIXED_SAMPLES,
  type TraitDescription,
} from "@duckomics/genetics";
import { readLoci, readTrait } from "@duckomics/genetics/internal";
import { numberColumns } from "@duckomics/single-cell/internal";
import type { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { summarizeByGenotype } from "./by-genotype.js";
import type { GwasOptions } from "./options.js";
import { GENOME_WIDE } from "./plot-options.js";
import { filterSamples, filterVariants, type SampleQuality, type Screening } from "./quality.js";
import { Sieve } from "./sieve.js";
import { filterRelatives, findComponents, independentVariants } from "./structure.js";

const COMPONENTS = 10;
const SAMPLES_PER_COMPONENT = 20;
/** The mixed model takes its kinship from all the variants, up to this many, and beyond from the independent ones. */
const MAX_KINSHIP_VARIANTS = 50_000;
const SUGGESTIVE = 1e-5;
const CLUMPING = { p2: 0.01, r2: 0.1, window: 1_000_000 };

export interface Findings extends Screening {
  readonly trait: TraitDescription;
  readonly quality: SampleQuality;
  readonly variantTable: Frame;
  readonly relatives?: Frame<KinshipRow>;
  readonly independent: number;
  /** Of the samples that are kept. */
  readonly ancestry?: GenotypePCA;
  /** How many of its components are covariates. */
  readonly pcs: number;
  readonly associations: Frame<Association>;
  readonly tested: number;
  readonly inflation: number;
  /** The p-values of significance, and of the loci that are listed. */
  readonly threshold: number;
  readonly suggestive: number;
  readonly clumps: Frame<ClumpRow>;
  readonly byGenotype: Frame;
}

export async function runGwas(cohort: SummarizedExperiment, options: GwasOptions): Promise<Findings> {
  const run = runOptions(options);
  const test = { phenotype: options.trait, covariates: options.covariates, ...run };
  const described = await describeTrait(cohort, { ...test, model: options.mixed ? "mixed" : undefined });
  const loci = await readLoci(cohort, run);
  const [variants, samples] = [new Sieve("variant", cohort.shape[0]), new Sieve("sample", cohort.shape[1])];
  const screening = { cohort, loci, samples, variants };
  const complete = new Set(described.samples);
  const lacking = options.covariates?.length ? "The trait or a covariate is missing" : "The trait is missing";
  samples.filter("no phenotype", lacking, (sample) => complete.has(sample));

  const quality = await filterSamples(screening, options);
  const controls = described.cases === undefined ? undefined : await controlsOf(screening, options);
  const { table, minorFrequencies } = await filterVariants(screening, { ...quality, controls }, options);
  const chromosomes = new Set(variants.kept.map((row) => loci.chromosome[row])).size;
  const mixed =
    options.mixed ?? (quality.isPanel && chromosomes > 1 && samples.kept.length <= MAX_MIXED_SAMPLES);
  const independent = await independentVariants(screening, minorFrequencies, run);
  const findsRelatives = options.maxKinship !== undefined || !quality.isPanel;
  const keeps = mixed && options.maxKinship === undefined;
  const relatives = findsRelatives
    ? await filterRelatives(screening, { independent, keeps }, options)
    : undefined;

  const usual = Math.floor(
    Math.min(COMPONENTS, Math.min(samples.kept.length, independent.length) / SAMPLES_PER_COMPONENT),
  );
  const pcs = options.pcs ?? (mixed ? 0 : usual);
  const ancestry = await findComponents(screening, { independent, count: Math.max(COMPONENTS, pcs) }, run);
  const found = ancestry?.eigenvalues.length ?? 0;
  if (pcs > found)
    throw invalid(
      `The samples and their ${independent.length} independent variants have ${found} components, and pcs is ${pcs}.`,
    );
  if (options.pcs === undefined && !mixed && pcs === 0)
    warn(
      run,
      "There are too few samples or independent variants for principal components, so ancestry is not adjusted for.",
    );

  const chosen = cohort.subset({ rows: variants.kept, cols: samples.kept });
  const isIndependent = new Set(independent);
  const model = {
    ...test,
    components: ancestry && pcs > 0 ? await firstColumns(ancestry.scores, pcs) : undefined,
    // Filters can leave a measurement with only the values of a status.
    model: mixed ? "mixed" : described.model,
    kinshipRows:
      mixed && variants.kept.length > MAX_KINSHIP_VARIANTS
        ? Array.from(variants.kept, (row) => isIndependent.has(row))
        : undefined,
  } as const;
  const associations = await associate(chosen, model);
  const [pValues] = await numberColumns(associations, ["P"], run);
  const tested = pValues.filter((p) => !Number.isNaN(p)).length;
  // The usual threshold is for the million independent tests of an outbred genome. A panel has far fewer.
  const threshold = quality.isPanel ? Math.max(GENOME_WIDE, 0.05 / Math.max(1, tested)) : GENOME_WIDE;
  const suggestive = Math.min(1, Math.max(SUGGESTIVE, 20 * threshold));
  const window = quality.isPanel ? Number.POSITIVE_INFINITY : CLUMPING.window;
  const clumps = await clump(chosen, associations, { ...CLUMPING, window, p1: suggestive, ...run });
  const { values } = await readTrait(chosen, { ...model, onWarning: () => undefined });
  const hits = (await clumps.select("name", "row").toRows(run)).map(({ name, row }) => ({
    variant: name,
    phenotype: options.trait,
    variantRow: row,
    phenotypeRow: 0,
  }));
  const trait = DuckDBMatrix.fromRows([values], { session: cohort.session });
  return {
    ...screening,
    trait: await describeTrait(chosen, model),
    quality,
    variantTable: table,
    relatives,
    independent: independent.length,
    ancestry,
    pcs,
    associations,
    tested,
    inflation: inflationFactor(pValues),
    threshold,
    suggestive,
    clumps,
    byGenotype: await summarizeByGenotype(hits, chosen.assay("dosage"), trait, run),
  };
}

/** A true association can put the cases out of equilibrium. */
async function controlsOf({ cohort, samples }: Screening, options: GwasOptions): Promise<Int32Array> {
  const { values } = await readTrait(cohort, {
    phenotype: options.trait,
    signal: options.signal,
    onWarning: () => undefined,
  });
  return samples.kept.filter((sample) => values[sample] === 0);
}

async function firstColumns(scores: Embedding, count: number): Promise<Embedding> {
  const rows = (await scores.toArray()).map((row) => row.slice(0, count));
  return Embedding.fromRows(rows, { session: scores.lists.session });
}
