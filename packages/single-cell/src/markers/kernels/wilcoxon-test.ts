import { logNormalTail } from "@duckomics/numerics/statistics";
import type { Test } from "./across-blocks.js";
import { type RankFile, type RankStatistic, rankSumsOf } from "./rank-file.js";

/** Where all values are tied, this variance leaves the continuity correction to give a p-value of 1. */
const MIN_VARIANCE = 1e-8;

/** Without a shift, a pair that is not won is lost, and the ties are the same from either side. */
export function wilcoxonStatistics(shift: number): RankStatistic[] {
  return shift === 0 ? ["wins", "ties"] : ["wins", "ties", "losses", "reverseTies"];
}

/** Wilcoxon's rank-sum test by its normal approximation, with corrections for ties and continuity. */
export const WILCOXON_TEST: Test<RankFile> = {
  effectName: "AUC",
  weightOf: (first, second) => first * second,
  ofGroup(file, { sizes, geneCount }, { direction, lfc }, group) {
    const upShare = { any: 0.5, up: 1, down: 0 }[direction];
    const isShifted = lfc !== 0;
    const sums = rankSumsOf(file, group);
    return (a, b) => {
      const [pairs, cells] = [sizes[a] * sizes[b], sizes[a] + sizes[b]];
      const outcomes = (): [wins: Float64Array, losses: Float64Array] => {
        const wins = sums("wins", b);
        return [wins, isShifted ? sums("losses", b) : restOf(pairs, wins)];
      };
      const effect = (): Float64Array => {
        const [[wins, losses], areas] = [outcomes(), new Float64Array(geneCount)];
        for (let gene = 0; gene < geneCount; gene++)
          areas[gene] = (upShare * wins[gene] + (1 - upShare) * (pairs - losses[gene])) / pairs;
        return areas;
      };
      const tail = (sign: number): Float64Array => {
        const [[wins, losses], logP] = [outcomes(), new Float64Array(geneCount)];
        const ties = sums(sign < 0 && isShifted ? "reverseTies" : "ties", b);
        for (let gene = 0; gene < geneCount; gene++) {
          const count = sign > 0 || (sign === 0 && wins[gene] > losses[gene]) ? wins[gene] : losses[gene];
          const variance = (pairs / 12) * (cells + 1 - ties[gene] / (cells * (cells - 1)));
          logP[gene] = logNormalTail((count - pairs / 2 - 0.5) / Math.sqrt(Math.max(variance, MIN_VARIANCE)));
        }
        return logP;
      };
      return { effect, tail, lowerTail: isShifted ? undefined : () => tail(0) };
    };
  },
};

function restOf(total: number, parts: Float64Array): Float64Array {
  const rest = new Float64Array(parts.length);
  for (let gene = 0; gene < rest.length; gene++) rest[gene] = total - parts[gene];
  return rest;
}
