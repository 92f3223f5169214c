import { bestRanks, meanAcross, middleOf, sortedAcross } from "@duckomics/numerics/statistics";
import { type RankFile, rankSumsOf } from "./rank-file.js";
import { missingValues, otherGroups, type Strata, sharedBlocks } from "./strata.js";
import { differences } from "./t-test.js";
import { WILCOXON_TEST } from "./wilcoxon-test.js";

export const EFFECTS = ["logFC.cohen", "AUC", "logFC.detected"] as const;
export const SUMMARIES = ["mean", "min", "median", "max", "rank"] as const;

/** What the effect sizes need of the matrix, as plain data for any thread. Each list has an array for each stratum. */
export interface EffectStatistics {
  readonly strata: Strata;
  readonly lfc: number;
  readonly mean: readonly Float64Array[];
  readonly variance: readonly Float64Array[];
  readonly detected: readonly Float64Array[];
  readonly ranks: RankFile;
}

export interface EffectOfGroup {
  readonly group: number;
  readonly effect: (typeof EFFECTS)[number];
}

/** The effect size between two strata. */
type Measure = (a: number, b: number) => Float64Array;

const MEASURES: Record<EffectOfGroup["effect"], (statistics: EffectStatistics, group: number) => Measure> = {
  "logFC.cohen":
    ({ mean, variance, lfc }) =>
    (a, b) => {
      const [own, other, effect] = [variance[a], variance[b], differences(mean[a], mean[b])];
      for (let gene = 0; gene < effect.length; gene++) {
        const change = effect[gene] - lfc;
        effect[gene] = change === 0 ? 0 : change / Math.sqrt((own[gene] + other[gene]) / 2);
      }
      return effect;
    },
  AUC({ ranks, strata: { sizes } }, group) {
    const sums = rankSumsOf(ranks, group);
    return (a, b) => {
      const [wins, pairs] = [sums("wins", b), sizes[a] * sizes[b]];
      const effect = new Float64Array(wins.length);
      for (let gene = 0; gene < effect.length; gene++) effect[gene] = wins[gene] / pairs;
      return effect;
    };
  },
  "logFC.detected":
    ({ detected, strata: { sizes } }) =>
    (a, b) => {
      const [own, other] = [detected[a], detected[b]];
      const [effect, oneCell] = [new Float64Array(own.length), 1 / Math.min(sizes[a], sizes[b])];
      for (let gene = 0; gene < effect.length; gene++)
        if (own[gene] !== other[gene])
          effect[gene] = Math.log2((own[gene] + oneCell) / (other[gene] + oneCell));
      return effect;
    },
};

/** A group's effect sizes against each of the others in turn, averaged over the blocks. */
export function* effectSizes(
  statistics: EffectStatistics,
  { group, effect }: EffectOfGroup,
): Generator<Float64Array> {
  const { strata } = statistics;
  const measure = MEASURES[effect](statistics, group);
  for (const other of otherGroups(strata, group)) {
    const blocks = sharedBlocks(strata, group, other, WILCOXON_TEST.weightOf);
    const weights = blocks.map(({ weight }) => weight);
    yield blocks.length === 0
      ? missingValues(strata)
      : meanAcross(
          blocks.map(({ a, b }) => measure(a, b)),
          weights,
        );
  }
}

/** The kernel that gives the `SUMMARIES` of one effect size over a group's comparisons. */
export function summarizeEffects(statistics: EffectStatistics): (task: EffectOfGroup) => Float64Array[] {
  const { strata } = statistics;
  // Every task uses the same arrays, since those that outlive a collection of garbage are slow to be freed.
  const effects = otherGroups(strata, 0).map(() => new Float64Array(strata.geneCount));
  return (task) => {
    let comparison = 0;
    for (const effect of effectSizes(statistics, task)) effects[comparison++].set(effect);
    const [min, max] = [missingValues(strata), missingValues(strata)];
    const median = sortedAcross(effects, (sorted, count, gene) => {
      min[gene] = sorted[0];
      max[gene] = sorted[count - 1];
      return middleOf(sorted, count);
    });
    const mean = effects.length === 1 ? effects[0].slice() : meanAcross(effects);
    return [mean, min, median, max, bestRanks(effects, "min", -1)];
  };
}
