import { checkOptions, checkpoint } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import type { ExpressionData } from "../inputs/assay.js";
import { pValueColumns, resultFrame } from "../inputs/tables.js";
import { columnsOfTest, discardTest, type PairwiseOptions, prepareTest } from "./comparison.js";
import { designOf, geneColumns, type MarkerRow, PAIRWISE_OPTIONS } from "./design.js";
import { otherGroups } from "./kernels/strata.js";
import { comparisonsOf, TESTS, type TestType } from "./kernels/tests.js";

/** One group against another. `statistics` has a row for each gene, with the effect, `p.value` and `FDR`. */
export interface PairwiseResult {
  readonly first: string;
  readonly second: string;
  readonly statistics: Frame<MarkerRow>;
}

const checkPairwiseOptions = checkOptions<PairwiseOptions>()(...PAIRWISE_OPTIONS);

/** Welch's t-tests between each ordered pair of groups. `logFC` is the difference in mean log-expression. */
export async function pairwiseTTests(
  data: ExpressionData,
  options: PairwiseOptions = {},
): Promise<PairwiseResult[]> {
  checkPairwiseOptions(options);
  return pairwise("t", data, options);
}

/** Wilcoxon's rank-sum tests. `AUC` is the chance that a cell of the first group is above one of the second. */
export async function pairwiseWilcox(
  data: ExpressionData,
  options: PairwiseOptions = {},
): Promise<PairwiseResult[]> {
  checkPairwiseOptions(options);
  return pairwise("wilcox", data, options);
}

const checkBinomOptions = checkOptions<PairwiseOptions & { threshold?: number }>()(
  ...PAIRWISE_OPTIONS,
  "threshold",
);

/** Binomial tests of the share of cells above `threshold`. `logFC` is the base-2 log of the shares' ratio. */
export async function pairwiseBinom(
  data: ExpressionData,
  options: PairwiseOptions & { threshold?: number } = {},
): Promise<PairwiseResult[]> {
  checkBinomOptions(options);
  return pairwise("binom", data, options);
}

async function pairwise(
  type: TestType,
  data: ExpressionData,
  options: PairwiseOptions,
): Promise<PairwiseResult[]> {
  const design = await designOf(data, options, (groups, strata) => {
    const columns = columnsOfTest(type, options, groups, strata);
    return { ...columns, held: columns.held + 4 * groups ** 2 };
  });
  const genes = geneColumns(design);
  const test = await prepareTest(design, type, options);
  const results: PairwiseResult[] = [];
  try {
    for (const [group, first] of design.groups.entries()) {
      await checkpoint(options);
      const others = otherGroups(design, group);
      for (const [i, { effect, logP }] of comparisonsOf(test, group).entries()) {
        const columns = [
          ...genes,
          [TESTS[type].effectName, effect()] as const,
          ...pValueColumns(logP(), options.logP),
        ];
        results.push({
          first,
          second: design.groups[others[i]],
          statistics: resultFrame(columns, design.values.session),
        });
      }
    }
  } finally {
    await discardTest(test);
  }
  return results;
}
