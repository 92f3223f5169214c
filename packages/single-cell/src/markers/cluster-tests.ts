// The test of findMarkers with `direction: "up"` and `pvalType: "some"`, without its table of every pair's effects.
import { checkpoint, type RunOptions, runOptions } from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { combineHolm, indexOfShare, normalDeviate, pick, welchTails } from "@duckomics/numerics/statistics";
import { warnOfMissingPairs } from "./comparison.js";
import { designOf, stratumStats } from "./design.js";
import { otherGroups } from "./kernels/strata.js";
import { chosenEffects, middleComparisons } from "./kernels/summary-effect.js";
import { differences, T_TEST, toSquaredErrors } from "./kernels/t-test.js";

/** The share of the other clusters that a marker must be higher than. */
const SHARE = 0.5;

/** Every gene's log p-value in one cluster, and its effect in the comparison that decides it. */
export interface ClusterTest {
  readonly logP: Float64Array;
  readonly logFC: Float64Array;
}

export interface ClusterTests {
  /** For each cluster, every gene's mean. */
  readonly means: readonly Float64Array[];
  /** For each cluster, the number of cells that express each gene. */
  readonly detected: readonly Float64Array[];
  /** With `maxP`, a gene whose p-value is sure to be higher is not tested, and gets a p-value of 1 and no effect. */
  test(cluster: number, maxP?: number): Promise<ClusterTest>;
}

/** Reads the matrix, after which the clusters can be tested one at a time. */
export async function prepareClusterTests(
  logcounts: DuckDBMatrix,
  groups: Int32Array | Float64Array,
  options: RunOptions,
): Promise<ClusterTests> {
  const design = await designOf(logcounts, { ...runOptions(options), groups }, (count) => ({
    held: 4 * count,
  }));
  const { sizes } = design;
  const { mean, variance, nonZero } = await stratumStats(design, ["mean", "variance", "nonZero"], options);
  const errors = toSquaredErrors(variance, sizes);
  warnOfMissingPairs(design, T_TEST.weightOf, options);

  const test = async (own: number, maxP?: number): Promise<ClusterTest> => {
    await checkpoint(options);
    const others = otherGroups(design, own).filter((other) => T_TEST.weightOf(sizes[own], sizes[other]) > 0);
    const logP = new Float64Array(mean[own].length).fill(others.length > 0 ? 0 : Number.NaN);
    const logFC = new Float64Array(logP.length).fill(Number.NaN);
    if (others.length === 0) return { logP, logFC };
    const genes =
      maxP === undefined ? Int32Array.from(logP.keys()) : promisingGenes(mean, errors, own, others, maxP);
    const [ownMeans, ownErrors] = [pick(mean[own], genes), pick(errors[own], genes)];
    const comparisons = others.map((other) => ({
      effect: () => differences(ownMeans, pick(mean[other], genes)),
    }));
    const logPs = others.map((other, i) =>
      welchTails(
        comparisons[i].effect(),
        [ownErrors, pick(errors[other], genes)],
        [sizes[own], sizes[other]],
        0,
        1,
      ),
    );
    const combined = combineHolm(logPs, SHARE);
    const effects = chosenEffects(comparisons, middleComparisons(logPs, SHARE));
    for (let i = 0; i < genes.length; i++) {
      logP[genes[i]] = combined[i];
      logFC[genes[i]] = effects[i];
    }
    return { logP, logFC };
  };
  return { means: mean, detected: nonZero, test };
}

/**
 * The genes whose combined p-value could be `maxP` or less, which must be below 1/2. Student's tail is heavier than
 * the normal one, so enough of their t statistics must pass the normal deviate of Holm's threshold.
 */
function promisingGenes(
  means: readonly Float64Array[],
  errors: readonly Float64Array[],
  own: number,
  others: readonly number[],
  maxP: number,
): Int32Array {
  const place = indexOfShare(SHARE, others.length);
  const minSquare = normalDeviate(Math.log(maxP / (others.length - place))) ** 2;
  const [ownMeans, ownErrors] = [means[own], errors[own]];
  const passes = new Int32Array(ownMeans.length);
  for (const other of others) {
    const [otherMeans, otherErrors] = [means[other], errors[other]];
    for (let gene = 0; gene < passes.length; gene++) {
      const change = ownMeans[gene] - otherMeans[gene];
      const excess = change * Math.abs(change) - minSquare * (ownErrors[gene] + otherErrors[gene]);
      // A missing comparison changes the threshold, so its gene is always tested.
      if (!(excess < 0)) passes[gene] += Number.isNaN(excess) ? others.length : 1;
    }
  }
  let count = 0;
  for (let gene = 0; gene < passes.length; gene++) if (passes[gene] > place) passes[count++] = gene;
  return passes.subarray(0, count);
}
