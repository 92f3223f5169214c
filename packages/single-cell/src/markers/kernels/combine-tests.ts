import {
  adjustFdr,
  bestRanks,
  combineHolm,
  combineSimes,
  indexOfShare,
  maxAcross,
  orderOf,
  ranksOf,
  sortedAcross,
} from "@duckomics/numerics/statistics";
import { otherGroups } from "./strata.js";
import { chosenEffects, extremeComparisons, middleComparisons } from "./summary-effect.js";
import { comparisonsOf, type PreparedTest } from "./tests.js";

export interface Combination {
  readonly test: PreparedTest;
  readonly pvalType: "any" | "some" | "all";
  readonly minProp: number;
  readonly sorted: boolean;
}

/** What a group's comparisons come to for each gene, in the genes' order. */
export interface CombinedTests {
  /** The genes from the best marker to the worst, if they are to be sorted. */
  readonly order?: Int32Array;
  readonly top?: Float64Array;
  readonly logP: Float64Array;
  readonly logFdr: Float64Array;
  readonly effect: Float64Array;
}

/** The kernel that tests a group against every other, and combines the results. */
export function combineTests({
  test,
  pvalType,
  minProp,
  sorted,
}: Combination): (group: number) => CombinedTests {
  // Every group uses the same arrays, since those that outlive a collection of garbage are slow to be freed.
  const logPs = otherGroups(test.strata, 0).map(() => new Float64Array(test.strata.geneCount));
  return (group) => {
    const comparisons = comparisonsOf(test, group);
    for (const [i, { logP }] of comparisons.entries()) logPs[i].set(logP());
    const logP =
      pvalType === "any"
        ? combineSimes(logPs)
        : pvalType === "all"
          ? maxAcross(logPs)
          : combineHolm(logPs, minProp);
    const chosen =
      pvalType === "some"
        ? middleComparisons(logPs, minProp)
        : extremeComparisons(logPs, pvalType === "any" ? 1 : -1);
    const top = pvalType === "any" ? rankAtShare(logPs, minProp) : undefined;
    const order = sorted ? orderOf(top ?? logP) : undefined;
    return { order, top, logP, logFdr: adjustFdr(logP), effect: chosenEffects(comparisons, chosen) };
  };
}

/** For each gene, the rank that it has, or betters, in `share` of the comparisons. It may overwrite the p-values. */
function rankAtShare(logPs: readonly Float64Array[], share: number): Float64Array {
  if (share === 0) return bestRanks(logPs, "first");
  for (const logP of logPs) logP.set(ranksOf(logP, "first"));
  return sortedAcross(logPs, (sorted, count) => sorted[indexOfShare(share, count)]);
}
