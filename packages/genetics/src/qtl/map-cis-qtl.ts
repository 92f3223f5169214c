import { checkLimit, checkSeed, invalid, type RunOptions, runOptions } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import { batchOf, type Column, fromValues, toValues } from "@duckomics/duckdb-frame/engine";
import { type BetaApproximation, randomOrders } from "@duckomics/numerics/association";
import { qValues } from "@duckomics/numerics/statistics";
import type { Cohort } from "../inputs/cohort.js";
import { variantTable } from "../inputs/variants.js";
import { FIT_BETAS, type Hit } from "./kernels.js";
import { type CisQTLOptions, checkCisQTLOptions, type Phenotypes } from "./options.js";
import { type CisScan, describeHit, openScan, scanGroups } from "./scan.js";

/** The orders of the samples are held in memory, at four bytes for each sample of each. */
const MAX_PERMUTED_SAMPLES = 2 ** 27;
/** Fewer permutations cannot estimate two shapes and the degrees of freedom. */
const MIN_BETA_PERMUTATIONS = 50;
/** Fewer phenotypes are fitted before a worker has started. */
const MIN_THREADED_FITS = 50;
/** Permutations are correlated in single precision, and one that ties with the data must count. */
const SINGLE_PRECISION = 1e-5;

/** A phenotype and its best variant. One that could not be tested has a `note`, and no statistics. */
export interface CisQTL {
  phenotype: string;
  CHROM: string;
  start: number;
  end: number;
  /** How many variants were tested, which are those in the window that vary. */
  variants: number;
  variant: string | null;
  POS: number | null;
  /** The alleles, where the cohort has them. */
  REF?: string | null;
  ALT?: string | null;
  AF: number | null;
  /** From the phenotype's range to the variant. It is negative upstream. */
  distance: number | null;
  /** The change in the adjusted phenotype for each copy of ALT. */
  slope: number | null;
  slope_se: number | null;
  p_nominal: number | null;
  /** The share of permutations whose best variant is as strong, counting the data as one. */
  p_empirical: number | null;
  /** The degrees of freedom and the shapes of the beta approximation. */
  beta_df: number | null;
  beta_shape1: number | null;
  beta_shape2: number | null;
  /** Adjusted for the variants in the window: the beta approximation, or `p_empirical` where none fits. */
  p_adjusted: number | null;
  /** It keeps its digits where `p_adjusted` is too small for a double. */
  neg_log10_p_adjusted: number | null;
  /** Storey's q-value, which also allows for the number of phenotypes. */
  q: number | null;
  note: "no variants" | "constant" | null;
}

interface Lead extends ReturnType<typeof describeHit> {
  readonly hit: Hit;
  readonly variants: number;
  readonly empirical: number;
  fit?: BetaApproximation;
}

/**
 * Finds the best nearby variant of each molecular phenotype, and judges it by permutation, as `QTLtools cis` does.
 * It gives a row for each phenotype, in the axis' order. Samples are matched by name.
 *
 * @example
 * const qtls = await mapCisQTL(cohort, expression, { covariates: ["batch"] });
 */
export async function mapCisQTL(
  cohort: Cohort,
  phenotypes: Phenotypes,
  options: CisQTLOptions = {},
): Promise<Frame<CisQTL>> {
  const { permutations = 1000 } = checkCisQTLOptions(options);
  if (!(Number.isInteger(permutations) && permutations >= 0))
    throw invalid(`permutations must be a whole number from 0 up, and it is ${permutations}.`);
  const [seed, run] = [checkSeed(options.seed), runOptions(options)];
  const scan = await openScan("mapCisQTL", cohort, phenotypes, options);
  const { genotypes, df } = scan;
  const maxPermutations = Math.floor(MAX_PERMUTED_SAMPLES / genotypes.samples);
  checkLimit(
    permutations,
    maxPermutations,
    `permutations of ${genotypes.samples} samples`,
    "Use fewer permutations: 1,000 are enough for the beta approximation of p-values.",
  );
  const orders = randomOrders(genotypes.samples, permutations, seed);

  const leads = new Map<number, Lead>();
  const constant = new Set<number>();
  for await (const group of scanGroups(scan, { orders, minCorrelation: Number.POSITIVE_INFINITY }, run)) {
    const [tasks, fitted]: [{ r: number; maxima: Float32Array }[], Lead[]] = [[], []];
    for (const scanned of group) {
      const { window, best: hit, variants, length } = scanned;
      if (length === 0) constant.add(window.row);
      if (!hit) continue;
      const maxima = scanned.maxima.subarray(0, permutations);
      const stronger = maxima.filter((r) => r >= Math.abs(hit.r) * (1 - SINGLE_PRECISION)).length;
      const empirical = permutations > 0 ? (stronger + 1) / (permutations + 1) : Number.NaN;
      const lead = { ...describeHit(hit, scanned, df), hit, variants, empirical };
      leads.set(window.row, lead);
      tasks.push({ r: hit.r, maxima });
      fitted.push(lead);
    }
    if (permutations < MIN_BETA_PERMUTATIONS) continue;
    const pass = { kernel: FIT_BETAS, params: { df }, tasks, inline: tasks.length < MIN_THREADED_FITS };
    let next = 0;
    for await (const fit of cohort.session.executor.run(pass, run)) fitted[next++].fit = fit;
  }
  return tabulate(cohort, scan, leads, constant, run);
}

async function tabulate(
  cohort: Cohort,
  { windows, names, loci }: CisScan,
  leads: ReadonlyMap<number, Lead>,
  constant: ReadonlySet<number>,
  run: RunOptions,
): Promise<Frame<CisQTL>> {
  const rows = windows.map(({ row }) => leads.get(row));
  const numbers = (of: (lead: Lead) => number | undefined): Float64Array =>
    Float64Array.from(rows, (lead) => (lead && of(lead)) ?? Number.NaN);
  const integers = (values: ArrayLike<number>): Column => fromValues(Array.from(values), { kind: "int64" });
  const table = await variantTable(cohort, loci, run);
  const sites = await table.subset({ rows: rows.map((lead) => lead?.hit.row ?? 0) }).toBatch(run);
  const described = sites.columns.map((column, i): [string, Column] => [
    sites.names[i] === "name" ? "variant" : sites.names[i],
    fromValues(
      toValues(column).map((value, row) => rows[row] && value),
      column.type,
    ),
  ]);
  const logAdjusted = numbers(({ fit, empirical }) => fit?.logP ?? Math.log(empirical));
  const notes = rows.map((lead, row) => (lead ? null : constant.has(row) ? "constant" : "no variants"));
  const batch = batchOf({
    phenotype: fromValues(names, { kind: "string" }),
    CHROM: windows.map(({ chromosome }) => chromosome),
    start: integers(windows.map(({ start }) => start)),
    end: integers(windows.map(({ end }) => end)),
    variants: Int32Array.from(rows, (lead) => lead?.variants ?? 0),
    ...Object.fromEntries(described.filter(([name]) => name !== "CHROM")),
    AF: numbers(({ hit }) => hit.frequency),
    distance: integers(numbers(({ distance }) => distance)),
    slope: numbers(({ slope }) => slope),
    slope_se: numbers(({ se }) => se),
    p_nominal: numbers(({ logP }) => Math.exp(logP)),
    p_empirical: numbers(({ empirical }) => empirical),
    beta_df: numbers(({ fit }) => fit?.df),
    beta_shape1: numbers(({ fit }) => fit?.shape1),
    beta_shape2: numbers(({ fit }) => fit?.shape2),
    p_adjusted: numbers(({ fit, empirical }) => (fit ? Math.exp(fit.logP) : empirical)),
    neg_log10_p_adjusted: logAdjusted.map((logP) => Math.abs(logP) / Math.LN10),
    q: qValues(logAdjusted).map(Math.exp),
    note: fromValues(notes, { kind: "string" }),
  });
  return Frame.fromBatch(batch, cohort.session) as unknown as Frame<CisQTL>;
}
