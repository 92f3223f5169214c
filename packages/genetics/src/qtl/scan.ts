// The scan that mapCisQTL and testCisPairs share. As in QTLtools (Delaneau et al., 2017), the covariates are taken
// out of each phenotype, and what is left is correlated with the dosages.
import {
  asStage,
  checkNumber,
  checkpoint,
  invalidInput,
  newShared,
  type RunOptions,
  runOptions,
  typeError,
} from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { norm, rescale } from "@duckomics/numerics";
import { CovariateSpace, correlationLogP } from "@duckomics/numerics/association";
import { mean, normalDeviate, pick, ranksOf } from "@duckomics/numerics/statistics";
import { range } from "d3-array";
import { addCovariates, countColumns } from "../association/covariates.js";
import { type Cohort, checkCohort } from "../inputs/cohort.js";
import { type Loci, readLoci } from "../inputs/variants.js";
import { type Genotypes, openGenotypes } from "../scan/genotypes.js";
import { type CisTask, type Findings, type Hit, isBetter, SCAN_WINDOWS, type Stretch } from "./kernels.js";
import type { CisOptions, Phenotypes } from "./options.js";
import { type MatchedSamples, matchSamples } from "./samples.js";
import { findWindows, type Window } from "./windows.js";

/** Phenotypes are read in groups, whose values and permutations' results are at most this many numbers. */
const GROUP_ITEMS = 2 ** 23;
/** A stretch has this many variants, or fewer where they would make more than `STRETCH_CALLS`. */
const STRETCH_VARIANTS = 1024;
const STRETCH_CALLS = 2 ** 22;
/** Without permutations, a stretch takes less time than inflating its stored block, so a task has several. */
const MAX_TASK_STRETCHES = 8;

export interface CisScan {
  readonly genotypes: Genotypes;
  readonly loci: Loci;
  /** The variants by place. */
  readonly sorted: Int32Array;
  readonly windows: readonly Window[];
  readonly names: readonly string[];
  readonly matrix: DuckDBMatrix;
  readonly samples: MatchedSamples;
  readonly normalize: boolean;
  /** Of a correlation. */
  readonly df: number;
}

export interface Scanned extends Findings {
  readonly window: Window;
  /** The length of the adjusted phenotype, which is 0 if nothing is left of it. */
  readonly length: number;
}

export async function openScan(
  method: string,
  cohort: Cohort,
  phenotypes: Phenotypes,
  options: CisOptions,
): Promise<CisScan> {
  checkCohort(method, cohort);
  if (typeof phenotypes?.assay !== "function")
    throw typeError(`${method} takes an experiment of phenotypes by samples.`, phenotypes);
  const run = runOptions(options);
  const reach = checkNumber("window", options.window ?? 1_000_000, "zero or more");
  const samples = await matchSamples(cohort, phenotypes, options);
  const loci = await readLoci(cohort, run);
  return {
    ...(await findWindows(loci, phenotypes, reach, run)),
    genotypes: await openGenotypes(cohort, run, { samples: samples.genotyped }),
    loci,
    names: await phenotypes.rowNames(run),
    matrix: phenotypes.assay(options.assay),
    samples,
    normalize: options.normalize ?? false,
    df: samples.genotyped.length - 2,
  };
}

/** Scans the windows that hold variants, and gives them a group at a time. `onHits` is told how many more are kept. */
export async function* scanGroups(
  scan: CisScan,
  { onHits, ...params }: { orders: Int32Array; minCorrelation: number; onHits?: (count: number) => void },
  run: RunOptions,
): AsyncGenerator<Scanned[]> {
  const { genotyped, covariates } = scan.samples;
  using space = new CovariateSpace(genotyped.length, countColumns(covariates, genotyped));
  addCovariates(space, covariates, genotyped, true);
  const permutations = params.orders.length / genotyped.length;
  const windows = scan.windows.filter(({ from, to }) => from < to).sort((a, b) => a.from - b.from);
  const size = Math.ceil(GROUP_ITEMS / (genotyped.length + permutations));
  for (let first = 0; first < windows.length; first += size) {
    const group = windows.slice(first, first + size);
    const stage = asStage(
      run,
      "Mapping phenotypes",
      first / windows.length,
      (first + group.length) / windows.length,
    );
    const { traits, lengths } = await readTraits(scan, group, space, { ...run, onProgress: undefined });
    const scanned: Scanned[] = group.map((window, i) => ({
      window,
      length: lengths[i],
      variants: 0,
      hits: [],
      maxima: new Float32Array(permutations),
    }));
    const tasks = planTasks(scan, scanned, permutations > 0 ? 1 : MAX_TASK_STRETCHES);
    let next = 0;
    for await (const findings of scan.genotypes.run(SCAN_WINDOWS, { ...params, traits }, tasks, stage)) {
      const reached = tasks[next++].stretches.flatMap((stretch) => stretch.windows);
      for (const [i, { trait }] of reached.entries()) {
        merge(scanned[trait], findings[i]);
        onHits?.(findings[i].hits.length);
      }
    }
    yield scanned;
  }
}

/** The regression of the adjusted phenotype on a variant's dosages. */
export function describeHit(
  { r, scale, distance }: Hit,
  { window, length }: Scanned,
  df: number,
): Record<"distance" | "slope" | "se" | "logP", number> {
  return {
    distance: window.isReverse ? 0 - distance : distance,
    slope: r * length * scale,
    se: length * scale * Math.sqrt(Math.max(0, 1 - r * r) / df),
    logP: correlationLogP(r, df),
  };
}

/** A missing value counts as the phenotype's mean. */
async function readTraits(
  { matrix, samples, names, normalize }: CisScan,
  group: readonly Window[],
  space: CovariateSpace,
  run: RunOptions,
): Promise<{ traits: Float64Array; lengths: Float64Array }> {
  const count = samples.measured.length;
  const dense = await matrix
    .subset({ rows: group.map(({ row }) => row), cols: samples.measured })
    .toDense({ ...run, order: "row-major" });
  const traits = newShared(Float64Array, count * group.length);
  const lengths = new Float64Array(group.length);
  for (const [i, { row }] of group.entries()) {
    if (i % 256 === 0) await checkpoint(run);
    const values = dense.subarray(i * count, (i + 1) * count);
    if (values.some((value) => Math.abs(value) === Number.POSITIVE_INFINITY))
      throw invalidInput(`The phenotype ${JSON.stringify(names[row])} has an infinite value.`, {
        remedy: "Replace that value with NA.",
      });
    const average = mean(values.filter((value) => !Number.isNaN(value)));
    const residual = space.residualOf(values.map((value) => (Number.isNaN(value) ? average : value)));
    if (typeof residual === "string") continue;
    const adjusted = normalize ? normalQuantiles(residual) : residual;
    lengths[i] = norm(adjusted);
    traits.set(rescale(adjusted, 1 / lengths[i]), i * count);
  }
  return { traits, lengths };
}

/** Centred, which ties would otherwise prevent. */
function normalQuantiles(values: Float64Array): Float64Array {
  // Rounding must not part the residuals of equal values.
  const ranks = ranksOf(values.map(Math.fround), "average");
  const quantiles = ranks.map((rank) => -normalDeviate(Math.log((rank - 0.5) / values.length)));
  const average = mean(quantiles);
  return quantiles.map((quantile) => quantile - average);
}

/** The variants are cut at fixed places, so a phenotype's result does not depend on which others are mapped. */
function planStretches({ sorted }: CisScan, scanned: readonly Scanned[], size: number): Stretch[] {
  const stretches = new Map<number, Stretch>();
  for (const [trait, { window, length }] of scanned.entries()) {
    if (length === 0) continue;
    const { start, end, from, to } = window;
    for (let first = from - (from % size); first < to; first += size) {
      const stretch = stretches.get(first) ?? {
        first,
        variants: Math.min(size, sorted.length - first),
        windows: [],
      };
      stretch.windows.push({
        trait,
        start,
        end,
        from: Math.max(0, from - first),
        to: Math.min(size, to - first),
      });
      stretches.set(first, stretch);
    }
  }
  return [...stretches.values()];
}

function planTasks(scan: CisScan, scanned: readonly Scanned[], maxStretches: number): CisTask[] {
  const { genotypes, loci, sorted } = scan;
  const size = Math.min(STRETCH_VARIANTS, Math.ceil(STRETCH_CALLS / genotypes.samples));
  const stretches = planStretches(scan, scanned, size);
  const count = Math.min(maxStretches, Math.ceil(genotypes.batchVariants / size));
  return range(0, stretches.length, count).map((next) => {
    const own = stretches.slice(next, next + count);
    const rows = Int32Array.from(
      own.flatMap(({ first, variants }) => [...sorted.subarray(first, first + variants)]),
    );
    // Only the very last stretch is short.
    const placed = own.map((stretch, i) => ({ ...stretch, first: i * size }));
    return { batch: genotypes.batch(rows), positions: pick(loci.position, rows), stretches: placed };
  });
}

function merge(all: Findings, { variants, best, hits, maxima }: Findings): void {
  all.variants += variants;
  if (best && isBetter(best.r, best.distance, all.best)) all.best = best;
  all.hits.push(...hits);
  for (let k = 0; k < maxima.length; k++) all.maxima[k] = Math.max(all.maxima[k], maxima[k]);
}
