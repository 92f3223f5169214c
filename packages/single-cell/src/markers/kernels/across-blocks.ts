// What the three tests share: one-sided tests within each block, combined first across blocks and then across sides.
import { combineStouffer, meanAcross, twoSided } from "@duckomics/numerics/statistics";
import { type BlockWeight, missingValues, otherGroups, type Strata, sharedBlocks } from "./strata.js";

export interface Hypothesis {
  readonly direction: "any" | "up" | "down";
  readonly lfc: number;
}

/** A test between two strata. */
export type BlockTest = (
  a: number,
  b: number,
) => {
  effect(): Float64Array;
  /** The log p-values for a change up (1) or down (-1). */
  tail(sign: number): Float64Array;
  /** The lower of the two, where that is quicker than working out both. */
  lowerTail?(): Float64Array;
};

/** A test that works from some `Statistics` of the matrix. */
export interface Test<Statistics> {
  readonly effectName: "logFC" | "AUC";
  readonly weightOf: BlockWeight;
  /** Tests the strata of one group against others. */
  ofGroup(statistics: Statistics, strata: Strata, hypothesis: Hypothesis, group: number): BlockTest;
}

/** One group against another, for each gene. Each call works its answer out, so a comparison holds no memory. */
export interface Comparison {
  effect(): Float64Array;
  logP(): Float64Array;
}

/** A group's comparisons with the others, in order. */
export function acrossBlocks<Statistics>(
  { weightOf, ofGroup }: Test<Statistics>,
  { statistics, strata, hypothesis }: { statistics: Statistics; strata: Strata; hypothesis: Hypothesis },
  group: number,
): Comparison[] {
  const test = ofGroup(statistics, strata, hypothesis, group);
  const { direction } = hypothesis;
  return otherGroups(strata, group).map((other) => {
    const blocks = sharedBlocks(strata, group, other, weightOf);
    if (blocks.length === 0)
      return { effect: () => missingValues(strata), logP: () => missingValues(strata) };
    const results = blocks.map(({ a, b }) => test(a, b));
    const weights = blocks.map(({ weight }) => weight);
    const side = (sign: number): Float64Array => {
      const logPs = results.map(({ tail }) => tail(sign));
      return combineStouffer(logPs, weights);
    };
    return {
      effect() {
        const effects = results.map(({ effect }) => effect());
        return meanAcross(effects, weights);
      },
      logP() {
        if (direction !== "any") return side(direction === "up" ? 1 : -1);
        const lower = results.length === 1 ? results[0].lowerTail?.() : undefined;
        return twoSided(lower ?? side(-1), lower ?? side(1));
      },
    };
  });
}
