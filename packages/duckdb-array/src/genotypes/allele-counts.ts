import { checkRunOptions, type RunOptions } from "@duckomics/core";
import type { DuckDBMatrix } from "../api/matrix.js";
import type { AlleleCounts } from "../kernels/allele-counts.js";
import { TALLY_ALLELES } from "../kernels/names.js";
import { packedGenotypes } from "./packed.js";

const MIN_THREADED_CALLS = 2 ** 27;

/** Counts the alleles of each variant of a matrix of dosages. A call has two, unless it is packed as haploid. */
export async function countAlleles(matrix: DuckDBMatrix, options: RunOptions = {}): Promise<AlleleCounts> {
  const [variants, width] = matrix.shape;
  const packed = await packedGenotypes(matrix, { ...checkRunOptions(options), polyploid: true });
  const { storedSamples, samples = new Int32Array(width).map((_, i) => i) } = packed;
  const inline = variants * storedSamples < MIN_THREADED_CALLS;
  const pass = {
    kernel: TALLY_ALLELES,
    params: { samples, storedSamples },
    tasks: packed.parts,
    inline,
    distributed: true,
  };
  const counts = { alt: new Float64Array(variants), total: new Float64Array(variants) };
  let part = 0;
  for await (const { alt, total } of matrix.session.executor.run(pass, options)) {
    const { start } = packed.parts[part++];
    counts.alt.set(alt, start);
    counts.total.set(total, start);
  }
  return counts;
}
