import { checkOptions, checkpoint, type RunOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { meanAcross } from "@duckomics/numerics/statistics";
import type { ExpressionData } from "../inputs/assay.js";
import { resultFrame } from "../inputs/tables.js";
import {
  type Design,
  designOf,
  GROUP_OPTIONS,
  type GroupOptions,
  geneColumns,
  type MarkerGene,
  stratumStats,
} from "./design.js";
import { otherGroups, type Strata } from "./kernels/strata.js";

export interface MarkerSummaryRow extends MarkerGene {
  "self.average": number;
  "other.average": number;
  "self.detected": number;
  "other.detected": number;
}

const checkGroupOptions = checkOptions<GroupOptions>()(...GROUP_OPTIONS);

/**
 * For each group, each gene's mean and the share of cells in which it is above zero: in the group itself, and
 * averaged over the other groups. Rows are in the genes' order.
 */
export async function summaryMarkerStats(
  data: ExpressionData,
  options: GroupOptions = {},
): Promise<Map<string, Frame<MarkerSummaryRow>>> {
  checkGroupOptions(options);
  const design = await designOf(data, options, (groups) => ({ held: 6 * groups }));
  const { mean, detected } = await describeStrata(design, [], options);
  const genes = geneColumns(design);
  const tables = new Map<string, Frame<MarkerSummaryRow>>();
  for (const [group, name] of design.groups.entries()) {
    await checkpoint(options);
    const columns = [...genes, ...summaryColumns(design, group, mean, detected)];
    tables.set(name, resultFrame(columns, design.values.session));
  }
  return tables;
}

/** Each stratum's means, shares of cells above zero, and any `extra` statistics. */
export async function describeStrata<Extra extends "variance">(
  design: Design,
  extra: readonly Extra[],
  options: RunOptions,
): Promise<Record<"mean" | "detected" | Extra, Float64Array[]>> {
  // Where nothing is negative, the values above zero are those that are not zero, and one scan gives all.
  let hasNegatives = false;
  const stats = await stratumStats(design, ["mean", "nonZero", ...extra], options, (minima) => {
    hasNegatives ||= minima.some((value) => value < 0);
  });
  const counts = hasNegatives
    ? (await stratumStats({ ...design, values: design.values.gt(0) }, ["sum"], options)).sum
    : stats.nonZero;
  for (const [stratum, each] of counts.entries())
    for (let gene = 0; each && gene < each.length; gene++) each[gene] /= design.sizes[stratum];
  const kept = (["mean", ...extra] as const).map((name) => [name, stats[name]]);
  return { ...Object.fromEntries(kept), detected: counts };
}

export const SUMMARY_NAMES = ["self.average", "other.average", "self.detected", "other.detected"] as const;

export function summaryColumns(
  strata: Strata,
  group: number,
  mean: readonly Float64Array[],
  detected: readonly Float64Array[],
): [string, Float64Array][] {
  const others = otherGroups(strata, group);
  return [mean, detected]
    .flatMap((byGroup) => [byGroup[group], meanAcross(others.map((other) => byGroup[other]))])
    .map((values, i) => [SUMMARY_NAMES[i], values]);
}
