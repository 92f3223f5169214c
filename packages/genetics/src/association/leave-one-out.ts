// Kinship for a mixed model. A chromosome is tested with kinship from the others, so that the effect of a variant is
// not also fitted as a random one (Yang et al., 2014).
import { asStage, invalidInput, type RunOptions, runOptions, toShared } from "@duckomics/core";
import type { Selector } from "@duckomics/duckdb-frame/engine";
import { addScaled, rescale } from "@duckomics/numerics";
import type { Tridiagonal } from "@duckomics/numerics/association";
import { AUTOSOMAL, X_LINKED } from "../inputs/inheritance.js";
import type { Loci } from "../inputs/variants.js";
import type { Genotypes } from "../scan/genotypes.js";
import { chosenRows, type Study } from "../scan/open-study.js";
import { REDUCE_KINSHIP, RELATE_SAMPLES } from "./kernels.js";

/** Each batch gives a whole matrix, so batches are large. */
const BATCH_VARIANTS = 4096;
/** A smaller matrix is reduced before a worker has started. */
const MIN_THREADED_SAMPLES = 400;

interface Sums {
  /** A lower triangle, packed by row. */
  readonly sums: Float64Array;
  readonly variants: number;
}

/** The variants from which kinship is estimated. */
export function chooseKinshipRows(study: Study, given?: Selector): Int32Array {
  const { chromosome, inheritance } = study.loci;
  const rows = chosenRows(study, given).filter(
    (row) => given !== undefined || inheritance[row] === AUTOSOMAL || inheritance[row] === X_LINKED,
  );
  if (rows.every((row) => chromosome[row] === chromosome[rows[0]])) throw oneChromosome();
  return rows;
}

function oneChromosome(): Error {
  return invalidInput(
    "A mixed model estimates kinship from the other chromosomes, but only one chromosome has polymorphic variants.",
    {
      remedy: "Give it the whole genome, or use the linear model.",
    },
  );
}

/** Sums kinship over all the `rows`, and gives the function that takes a chromosome out again. */
export async function prepareKinship(
  genotypes: Genotypes,
  samples: Int32Array,
  loci: Loci,
  rows: Int32Array,
  options: RunOptions,
): Promise<(chromosome: number, chosen: Int32Array) => Promise<Tridiagonal>> {
  const scanned = genotypes.withSamples(samples);
  const total = await sumOver(scanned, rows, asStage(options, "Estimating kinship"));
  const quiet = { ...runOptions(options), onProgress: undefined };
  return async (chromosome, chosen) => {
    const own = await sumOver(
      scanned,
      rows.filter((row) => loci.chromosome[row] === chromosome),
      quiet,
    );
    if (own.variants === total.variants) throw oneChromosome();
    addScaled(own.sums, -1, total.sums);
    const kinship = restrict(rescale(own.sums, 1 / (own.variants - total.variants)), samples, chosen);
    const pass = { kernel: REDUCE_KINSHIP, params: { samples: chosen.length }, tasks: [kinship] };
    const inline = chosen.length < MIN_THREADED_SAMPLES;
    const reduced: Tridiagonal[] = [];
    for await (const result of genotypes.session.executor.run({ ...pass, inline }, quiet))
      reduced.push(result);
    const [{ reflections, bands }] = reduced;
    return { reflections: toShared(reflections), bands };
  };
}

async function sumOver(genotypes: Genotypes, rows: Int32Array, options: RunOptions): Promise<Sums> {
  const { samples } = genotypes;
  const sums = new Float64Array((samples * (samples + 1)) / 2);
  const tasks = genotypes.batches(rows, BATCH_VARIANTS).map((batch) => ({ batch }));
  let variants = 0;
  for await (const part of genotypes.run(RELATE_SAMPLES, { samples }, tasks, options)) {
    addScaled(sums, 1, part.sums);
    variants += part.variants;
  }
  return { sums, variants };
}

/** Cuts the triangle of `samples` down to that of the `chosen` ones, in place. Both lists rise. */
function restrict(triangle: Float64Array, samples: Int32Array, chosen: Int32Array): Float64Array {
  if (chosen.length === samples.length) return triangle;
  const wanted = new Set(chosen);
  const isKept = Array.from(samples, (sample) => wanted.has(sample));
  let length = 0;
  for (let i = 0, from = 0; i < samples.length; i++)
    for (let j = 0; j <= i; j++, from++) if (isKept[i] && isKept[j]) triangle[length++] = triangle[from];
  return triangle.subarray(0, length);
}
