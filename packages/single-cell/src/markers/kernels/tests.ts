import { acrossBlocks, type Comparison, type Hypothesis } from "./across-blocks.js";
import { BINOMIAL_TEST } from "./binomial-test.js";
import type { RankFile } from "./rank-file.js";
import type { Strata } from "./strata.js";
import { type Moments, T_TEST } from "./t-test.js";
import { WILCOXON_TEST } from "./wilcoxon-test.js";

export const TESTS = { t: T_TEST, wilcox: WILCOXON_TEST, binom: BINOMIAL_TEST } as const;

export type TestType = keyof typeof TESTS;

/** A test with all that it needs of the matrix, as plain data for any thread. */
export type PreparedTest = { readonly strata: Strata; readonly hypothesis: Hypothesis } & (
  | { readonly type: "t"; readonly statistics: Moments }
  | { readonly type: "wilcox"; readonly statistics: RankFile }
  | { readonly type: "binom"; readonly statistics: readonly Float64Array[] }
);

/** A group's comparisons with the others, in order. */
export function comparisonsOf(test: PreparedTest, group: number): Comparison[] {
  if (test.type === "t") return acrossBlocks(T_TEST, test, group);
  return test.type === "wilcox"
    ? acrossBlocks(WILCOXON_TEST, test, group)
    : acrossBlocks(BINOMIAL_TEST, test, group);
}
