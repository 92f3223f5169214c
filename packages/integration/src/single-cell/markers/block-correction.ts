import type { Design } from "./design.js";

/** Keeps the logit of a share of 0 or 1 finite. */
const OFFSET = 0.01;

export type Correction = (byStratum: readonly Float64Array[]) => Float64Array[];

/**
 * Turns a statistic of each stratum into one of each group: the group's coefficient in a linear model of groups
 * and blocks, weighted by cells. A plain mean would mistake a block's effect for that of the groups common in it.
 */
export async function blockCorrection({ groups, blockCount, sizes }: Design): Promise<Correction> {
  const { Matrix, pseudoInverse } = await import("ml-matrix");
  const strata = [...sizes.keys()].filter((stratum) => sizes[stratum] > 0);
  const firstBlock = Math.floor(strata[0] / groups.length);
  const model = Matrix.zeros(strata.length, groups.length + blockCount);
  for (const [row, stratum] of strata.entries()) {
    const block = Math.floor(stratum / groups.length);
    model.set(row, stratum % groups.length, Math.sqrt(sizes[stratum]));
    if (block !== firstBlock) model.set(row, groups.length + block, Math.sqrt(sizes[stratum]));
  }
  const solution = pseudoInverse(model, 1e-8);
  return (byStratum) =>
    groups.map((_, group) => {
      const coefficients = new Float64Array(byStratum[strata[0]].length);
      for (const [row, stratum] of strata.entries()) {
        const share = solution.get(group, row) * Math.sqrt(sizes[stratum]);
        for (let gene = 0; gene < coefficients.length; gene++)
          coefficients[gene] += share * byStratum[stratum][gene];
      }
      return coefficients;
    });
}

/** The same for shares of cells, on the logit scale. */
export function correctShares(correct: Correction, byStratum: readonly Float64Array[]): Float64Array[] {
  const logit = (share: number): number => Math.log((share + OFFSET) / (1 - share + OFFSET));
  const share = (value: number): number =>
    Math.min(1, Math.max(0, (1 + 2 * OFFSET) / (1 + Math.exp(-value)) - OFFSET));
  return correct(byStratum.map((shares) => shares.map(logit))).map((logits) => logits.map(share));
}
