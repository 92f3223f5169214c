// Reads from the matrix what a test needs. The tests themselves are in kernels/.
import { listNames, oneOf, type RunOptions, warn } from "@duckomics/core";
import { checkNumber } from "../inputs/checks.js";
import { type ColumnCounts, type ComparisonOptions, type Design, stratumStats } from "./design.js";
import { type BlockWeight, otherGroups, sharedBlocks, strataOf } from "./kernels/strata.js";
import { toSquaredErrors } from "./kernels/t-test.js";
import { type PreparedTest, TESTS, type TestType } from "./kernels/tests.js";
import { wilcoxonStatistics } from "./kernels/wilcoxon-test.js";
import { rankSums, removeRankFile } from "./rank-sums.js";

export interface PairwiseOptions extends ComparisonOptions {
  /** Tests for genes that are `up` or `down` in the first group. By default `any`. */
  direction?: "any" | "up" | "down";
  /** Gives `log.p.value` and `log.FDR`, natural logarithms that do not underflow, in place of `p.value` and `FDR`. */
  logP?: boolean;
}

/** The per-gene arrays that a test's statistics take. */
export function columnsOfTest(
  type: TestType,
  { lfc = 0 }: PairwiseOptions,
  groups: number,
  strata: number,
): Required<ColumnCounts> {
  if (type !== "wilcox") return { held: (type === "t" ? 2 : 1) * strata, perThread: 0, stored: 0 };
  const perThread = wilcoxonStatistics(lfc).length * strata;
  return { held: 0, perThread, stored: perThread * groups };
}

export async function prepareTest(
  design: Design,
  type: TestType,
  options: PairwiseOptions & { threshold?: number },
): Promise<PreparedTest> {
  const direction = oneOf("direction", options.direction, ["any", "up", "down"]);
  const lfc = checkNumber("lfc", options.lfc ?? 0, "zero or more");
  const common = { strata: strataOf(design), hypothesis: { direction, lfc } };
  warnOfMissingPairs(design, TESTS[type].weightOf, options);
  if (type === "wilcox")
    return { ...common, type, statistics: await rankSums(design, lfc, wilcoxonStatistics(lfc), options) };
  if (type === "binom") {
    const values = design.values.gt(checkNumber("threshold", options.threshold ?? 1e-8, "a number"));
    return { ...common, type, statistics: (await stratumStats({ ...design, values }, ["sum"], options)).sum };
  }
  const { mean, variance } = await stratumStats(design, ["mean", "variance"], options);
  return { ...common, type, statistics: { means: mean, errors: toSquaredErrors(variance, design.sizes) } };
}

/** Frees the test's temporary file, if it has one. */
export async function discardTest(test: PreparedTest): Promise<void> {
  if (test.type === "wilcox") await removeRankFile(test.statistics);
}

export function warnOfMissingPairs(design: Design, weightOf: BlockWeight, options: RunOptions): void {
  const pairs = design.groups.flatMap((name, first) =>
    otherGroups(design, first)
      .filter((second) => second > first && sharedBlocks(design, first, second, weightOf).length === 0)
      .map((second) => `${name} and ${design.groups[second]}`),
  );
  if (pairs.length === 0) return;
  const where = design.blockCount > 1 ? " in any one block" : "";
  warn(
    options,
    `These groups have too few cells${where} to be compared, so their statistics are missing: ${listNames(pairs)}.`,
  );
}
