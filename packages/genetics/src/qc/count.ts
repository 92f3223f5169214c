// The pass that counts genotypes, by variant and by sample.
import { namedKernel, type RunOptions } from "@duckomics/core";
import { AUTOSOMAL, MITOCHONDRIAL, X_LINKED, Y_LINKED } from "../inputs/inheritance.js";
import type { VariantBatch } from "../scan/batch-reader.js";
import { allPositions, type Study } from "../scan/open-study.js";
import {
  type CountParams,
  type countGenotypes,
  type SampleCounts,
  VARIANT_STATISTICS,
} from "./count-kernel.js";

const COUNT = namedKernel<typeof countGenotypes>(
  new URL("./count-kernel.js", import.meta.url),
  "countGenotypes",
);

type Wanted = Pick<CountParams, "testsEquilibrium" | "countsSamples">;

export interface Counts {
  /** An array for each of `VARIANT_STATISTICS`. */
  readonly variants: readonly (Int32Array | Float64Array)[];
  /** `possible` is the number of variants at which a sample can have a call. Heterozygotes are those of autosomes. */
  readonly samples: SampleCounts & { readonly possible: Int32Array };
}

export async function countAll(study: Study, wanted: Wanted, options: RunOptions): Promise<Counts> {
  const { genotypes, loci, males } = study;
  const [everyone, rows] = [allPositions(genotypes.samples), allPositions(genotypes.variants)];
  const runs = [AUTOSOMAL, X_LINKED, Y_LINKED, MITOCHONDRIAL]
    .filter((kind) => loci.inheritance.includes(kind))
    .map((kind) => genotypes.batches(rows.filter((row) => loci.inheritance[row] === kind)))
    .flatMap((batches) => genotypes.inRuns(batches, (batch) => batch));
  const variants = VARIANT_STATISTICS.map((name) =>
    name.startsWith("N_") ? new Int32Array(rows.length) : new Float64Array(rows.length),
  );
  const [possible, missing, hets] = [0, 0, 0].map(() => new Int32Array(everyone.length));
  const expectedHets = new Float64Array(everyone.length);
  let done = 0;
  for await (const result of countRuns(study, runs, wanted, options)) {
    const run = runs[done++];
    let length = 0;
    for (const [b, { rows: own }] of run.entries()) {
      for (const [j, column] of variants.entries())
        for (let i = 0; i < own.length; i++) column[own[i]] = result.variants[b][i * variants.length + j];
      length += own.length;
    }
    if (!result.samples) continue;
    const kind = loci.inheritance[run[0].rows[0]];
    const counted = kind === Y_LINKED ? males : everyone;
    for (let i = 0; i < counted.length; i++) {
      const sample = counted[i];
      possible[sample] += length;
      missing[sample] += result.samples.missing[sample];
      if (kind !== AUTOSOMAL) continue;
      hets[sample] += result.samples.hets[sample];
      expectedHets[sample] += result.samples.expectedHets[sample];
    }
  }
  return { variants, samples: { possible, missing, hets, expectedHets } };
}

/** The ALT frequencies of the batches' variants, by position in the cohort. Others are NaN. */
export async function alleleFrequencies(
  study: Study,
  batches: readonly VariantBatch[],
  options: RunOptions,
): Promise<Float64Array> {
  const frequencies = new Float64Array(study.genotypes.variants).fill(Number.NaN);
  const wanted = { testsEquilibrium: false, countsSamples: false };
  let done = 0;
  const runs = batches.map((batch) => [batch]);
  for await (const { variants } of countRuns(study, runs, wanted, options))
    for (const [i, row] of batches[done++].rows.entries())
      frequencies[row] = variants[0][i * VARIANT_STATISTICS.length];
  return frequencies;
}

function countRuns(
  { genotypes, loci, males, females }: Study,
  runs: readonly (readonly VariantBatch[])[],
  wanted: Wanted,
  options: RunOptions,
): AsyncGenerator<{ variants: Float64Array[]; samples?: SampleCounts }> {
  const tasks = runs.map((run) =>
    run.map((batch) => ({
      batch,
      inheritance: new Uint8Array(batch.rows.length).map((_, i) => loci.inheritance[batch.rows[i]]),
    })),
  );
  return genotypes.run(COUNT, { males, females, ...wanted }, tasks, options);
}
