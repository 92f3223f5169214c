// Principal components of the relationship matrix of standardised genotypes: Patterson, Price and Reich (2006).
import {
  asStage,
  checkNumber,
  checkOptions,
  checkSeed,
  invalid,
  type RunOptions,
  runOptions,
} from "@duckomics/core";
import { Embedding } from "@duckomics/duckdb-array";
import type { Selector } from "@duckomics/duckdb-frame/engine";
import { type Block, dot, PANEL } from "@duckomics/numerics";
import type { Cohort } from "../inputs/cohort.js";
import { alleleFrequencies } from "../qc/count.js";
import { autosomalRows, openStudy } from "../scan/open-study.js";
import { sumProducts } from "../scan/products.js";

export interface GenotypePCAOptions extends RunOptions {
  /** The variants to use, such as those that `pruneLD` keeps. By default all. Only those on autosomes count. */
  rows?: Selector;
  /** By default 10. */
  components?: number;
  /** Each component's residual, relative to its eigenvalue. By default 1e-5. */
  tolerance?: number;
  /** Of the starting vectors. By default 0. */
  seed?: number;
}

export interface GenotypePCA {
  /** Samples by components. Each component has length 1, and its largest value is positive. */
  readonly scores: Embedding;
  /** Of the relationship matrix, whose eigenvalues average about 1. The largest comes first. */
  readonly eigenvalues: Float64Array;
}

const checkPCAOptions = checkOptions<GenotypePCAOptions>()("rows", "components", "tolerance", "seed");

/**
 * The principal components of ancestry. A missing call counts as its variant's mean.
 *
 * @example
 * const { scores } = await genotypePCA(cohort, { rows: await pruneLD(cohort), components: 10 });
 */
export async function genotypePCA(cohort: Cohort, options: GenotypePCAOptions = {}): Promise<GenotypePCA> {
  const { rows, components = 10, tolerance = 1e-5, seed } = checkPCAOptions(options);
  checkNumber("components", components, "a positive whole number");
  checkNumber("tolerance", tolerance, "a positive number");
  checkSeed(seed);
  const study = await openStudy("genotypePCA", cohort, options);
  const { genotypes } = study;
  const used = autosomalRows("genotypePCA", study, rows);
  const max = Math.min(genotypes.samples - 1, used.length);
  if (components > max) {
    const problem = `${genotypes.samples} samples and ${used.length} variants have at most ${Math.max(0, max)} components, not ${components}.`;
    throw invalid(problem, "Ask for fewer components.");
  }

  const stage = "Finding principal components";
  const batches = await genotypes.load(genotypes.batches(used), asStage(options, stage, 0, 0.05));
  const quiet = { ...runOptions(options), onProgress: undefined };
  const frequencies = await alleleFrequencies(study, batches, quiet);
  const tasks = batches.map((batch) => {
    const coding = new Float64Array(4 * batch.rows.length);
    for (const [i, row] of batch.rows.entries()) {
      const p = frequencies[row];
      const scale = Math.sqrt(2 * p * (1 - p) * used.length);
      for (let alleles = 0; alleles < 3 && scale > 0; alleles++)
        coding[4 * i + alleles] = (alleles - 2 * p) / scale;
    }
    return { batch, coding };
  });
  const multiply = (vectors: Block): Promise<Block> =>
    sumProducts(genotypes, tasks, { width: vectors.length, vectors }, quiet);

  const [{ topEigenvectors }, { randomLcg }] = await Promise.all([
    import("@duckomics/numerics/linalg"),
    import("d3-random"),
  ]);
  const { onProgress } = asStage(options, stage, 0.05);
  const vectors = await topEigenvectors({
    size: genotypes.samples,
    wanted: components,
    width: PANEL,
    isCostly: true,
    tolerance,
    multiply,
    random: randomLcg(seed ?? 0),
    onProgress: (fraction) => onProgress?.({ stage, fraction }),
  });
  const eigenvalues = Float64Array.from(await multiply(vectors), (product, j) => dot(product, vectors[j]));
  const scores = new Float64Array(genotypes.samples * components);
  for (const [j, vector] of vectors.entries()) {
    const sign = Math.sign(
      vector.reduce((largest, value) => (Math.abs(value) > Math.abs(largest) ? value : largest)),
    );
    for (const [i, value] of vector.entries()) scores[i * components + j] = sign * value;
  }
  const attributes = { names: vectors.map((_, j) => `PC${j + 1}`), eigenvalues: [...eigenvalues] };
  return {
    scores: Embedding.fromDense(scores, [genotypes.samples, components], {
      attributes,
      session: cohort.session,
    }),
    eigenvalues,
  };
}
