import { checkOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import type { ColumnInput, Session } from "@duckomics/duckdb-frame/engine";
import type { ExpressionData } from "../inputs/assay.js";
import { checkNumber } from "../inputs/checks.js";
import { ArrayStore } from "./array-store.js";
import { blockCorrection, correctShares } from "./block-correction.js";
import { warnOfMissingPairs } from "./comparison.js";
import {
  type ComparisonOptions,
  designOf,
  type Genes,
  GROUP_OPTIONS,
  geneColumns,
  type MarkerRow,
  rankColumn,
} from "./design.js";
import { EFFECTS, type EffectStatistics, effectSizes, SUMMARIES } from "./kernels/effect-sizes.js";
import { SUMMARIZE_EFFECTS } from "./kernels/names.js";
import { otherGroups, type Strata, strataOf } from "./kernels/strata.js";
import { WILCOXON_TEST } from "./kernels/wilcoxon-test.js";
import { type ColumnType, markerTable } from "./marker-table.js";
import { rankSums, removeRankFile } from "./rank-sums.js";
import { describeStrata, type MarkerSummaryRow, SUMMARY_NAMES, summaryColumns } from "./summary-stats.js";

/** Besides a group's effects, a thread holds about this many per-gene arrays, dead ones included. */
const WORKING_COLUMNS = 16;

export interface ScoreMarkersOptions extends ComparisonOptions {
  /** Adds each comparison's own effects, as `full.<effect>.<group>`. */
  fullStats?: boolean;
}

const checkScoreOptions = checkOptions<ScoreMarkersOptions>()(...GROUP_OPTIONS, "block", "lfc", "fullStats");

/**
 * Scores genes by effect size, without p-values. For each of `logFC.cohen`, `AUC` and `logFC.detected`, a group's
 * table has the `mean.`, `min.`, `median.` and `max.` over its comparisons, and the best `rank.` in any of them.
 * Rows are in the genes' order.
 */
export async function scoreMarkers(
  data: ExpressionData,
  options: ScoreMarkersOptions = {},
): Promise<Map<string, Frame<MarkerSummaryRow & MarkerRow>>> {
  checkScoreOptions(options);
  const lfc = checkNumber("lfc", options.lfc ?? 0, "a number");
  const design = await designOf(data, options, (groups, strata) => ({
    held: 3 * strata + (strata > groups ? 2 * groups : 0),
    perThread: strata + groups + WORKING_COLUMNS,
    stored: groups * (strata + EFFECTS.length * SUMMARIES.length),
  }));
  const { groups, geneNames, genePositions } = design;
  const { session } = design.values;
  const strata = strataOf(design);
  warnOfMissingPairs(design, WILCOXON_TEST.weightOf, options);
  // Ranking takes the most memory, so it comes while nothing else is held.
  const ranks = await rankSums(design, lfc, ["wins"], options);
  using store = new ArrayStore(session);
  let keepsRanks = false;
  try {
    const { mean, variance, detected } = await describeStrata(design, ["variance"], options);
    const statistics = { strata, lfc, mean, variance, detected, ranks };
    const tasks = groups.flatMap((_, group) => EFFECTS.map((effect) => ({ group, effect })));
    const pass = { kernel: SUMMARIZE_EFFECTS, params: statistics, tasks, ...design.threading };
    const summaries: Scores["summaries"][number][] = [];
    for await (const columns of session.executor.run(pass, options))
      summaries.push(columns.map((column) => store.put(column)));
    const correct = design.blockCount > 1 ? await blockCorrection(design) : undefined;
    const [averages, shares] = correct ? [correct(mean), correctShares(correct, detected)] : [mean, detected];
    const full = options.fullStats ? statistics : undefined;
    const tables = tablesOf({ session, strata, geneNames, genePositions, averages, shares, summaries, full });
    store.keep();
    keepsRanks = full !== undefined;
    return tables;
  } finally {
    if (!keepsRanks) await removeRankFile(ranks);
  }
}

/** All that the tables keep alive. */
interface Scores extends Genes {
  readonly session: Session;
  readonly strata: Strata;
  readonly averages: readonly Float64Array[];
  readonly shares: readonly Float64Array[];
  /** For each effect of one group after another, the functions that fetch its summaries. */
  readonly summaries: readonly (readonly (() => Float64Array)[])[];
  /** Only if each comparison's own effects are wanted. */
  readonly full?: EffectStatistics;
}

function tablesOf(scores: Scores): Map<string, Frame<MarkerSummaryRow & MarkerRow>> {
  const { session, strata, averages, shares, summaries, full } = scores;
  const tables = strata.groups.map((name, group): [string, Frame<MarkerSummaryRow & MarkerRow>] => {
    const others = full ? otherGroups(strata, group).map((other) => strata.groups[other]) : [];
    const columns = [
      ...SUMMARY_NAMES.map((column): ColumnType => [column, "float64"]),
      ...EFFECTS.flatMap((effect) => [
        ...SUMMARIES.map(
          (summary): ColumnType => [`${summary}.${effect}`, summary === "rank" ? "int32" : "float64"],
        ),
        ...others.map((other): ColumnType => [`full.${effect}.${other}`, "float64"]),
      ]),
    ];
    const load = (): ColumnInput[] => [
      ...[...geneColumns(scores), ...summaryColumns(strata, group, averages, shares)].map(
        ([, values]) => values,
      ),
      ...EFFECTS.flatMap((effect, i) => [
        ...summaries[group * EFFECTS.length + i].map((read, j) =>
          SUMMARIES[j] === "rank" ? rankColumn(read()) : read(),
        ),
        ...(full ? effectSizes(full, { group, effect }) : []),
      ]),
    ];
    return [name, markerTable(session, strata.geneCount, columns, load)];
  });
  return new Map(tables);
}
