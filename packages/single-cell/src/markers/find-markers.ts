import { checkOptions, oneOf } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import type { ColumnInput } from "@duckomics/duckdb-frame/engine";
import { pick } from "@duckomics/numerics/statistics";
import type { ExpressionData } from "../inputs/assay.js";
import { checkNumber } from "../inputs/checks.js";
import { pValueNames } from "../inputs/tables.js";
import { ArrayStore } from "./array-store.js";
import { columnsOfTest, discardTest, type PairwiseOptions, prepareTest } from "./comparison.js";
import { designOf, type Genes, geneColumns, type MarkerRow, PAIRWISE_OPTIONS, rankColumn } from "./design.js";
import type { CombinedTests } from "./kernels/combine-tests.js";
import { COMBINE_TESTS } from "./kernels/names.js";
import { otherGroups } from "./kernels/strata.js";
import { comparisonsOf, type PreparedTest, TESTS } from "./kernels/tests.js";
import { type ColumnType, markerTable } from "./marker-table.js";

/** Besides a group's p-values, a thread holds about this many per-gene arrays, dead ones included. */
const WORKING_COLUMNS = 16;
/** The per-gene arrays of `CombinedTests`. */
const RESULT_COLUMNS = 5;

export interface FindMarkersOptions extends PairwiseOptions {
  /** By default `t`. */
  testType?: "t" | "wilcox" | "binom";
  /** Whether a marker must differ from `any` other group (the default), from `some` or from `all`. */
  pvalType?: "any" | "some" | "all";
  /** The share of comparisons that must support a marker. By default 0.5 for `some`, and 0 for `any`. */
  minProp?: number;
  /** Whether the best markers come first, and not in the genes' order. By default true. */
  sorted?: boolean;
  /** For `binom`: a value above this counts as expressed. */
  threshold?: number;
}

const checkMarkerOptions = checkOptions<FindMarkersOptions>()(
  ...PAIRWISE_OPTIONS,
  "testType",
  "pvalType",
  "minProp",
  "sorted",
  "threshold",
);

/**
 * Tests each group against every other, and gives each group a table of its markers, best first. The genes with
 * a `Top` of at most N are the N best of each comparison. The other columns are `p.value`, `FDR`,
 * `summary.<effect>` and `<effect>.<group>`, where the effect is `logFC`, or for `wilcox`, `AUC`.
 *
 * @example
 * const markers = await findMarkers(sce, { groups: "cluster", direction: "up" });
 * await markers.get("1")?.head(10).toRows();
 */
export async function findMarkers(
  data: ExpressionData,
  options: FindMarkersOptions = {},
): Promise<Map<string, Frame<MarkerRow>>> {
  checkMarkerOptions(options);
  const type = oneOf("testType", options.testType, ["t", "wilcox", "binom"]);
  const pvalType = oneOf("pvalType", options.pvalType, ["any", "some", "all"]);
  const minProp = checkNumber("minProp", options.minProp ?? (pvalType === "some" ? 0.5 : 0), "from 0 to 1");
  const design = await designOf(data, options, (groups, strata) => {
    const { held, perThread, stored } = columnsOfTest(type, options, groups, strata);
    return {
      held,
      perThread: perThread + groups + WORKING_COLUMNS,
      stored: stored + RESULT_COLUMNS * groups,
    };
  });
  const { groups, geneCount, geneNames, genePositions } = design;
  const { session } = design.values;
  const test = await prepareTest(design, type, options);
  const { effectName } = TESTS[type];
  const params = { test, pvalType, minProp, sorted: options.sorted !== false };
  const pass = { kernel: COMBINE_TESTS, params, tasks: groups.keys(), ...design.threading };
  using store = new ArrayStore(session);
  const tables = new Map<string, Frame<MarkerRow>>();
  try {
    for await (const combined of session.executor.run(pass, options)) {
      const group = tables.size;
      const names = [
        ...pValueNames(options.logP),
        `summary.${effectName}`,
        ...otherGroups(design, group).map((other) => `${effectName}.${groups[other]}`),
      ];
      const columns = names.map((name): ColumnType => [name, "float64"]);
      if (combined.top) columns.unshift(["Top", "int32"]);
      const load = columnLoader(
        { geneNames, genePositions },
        test,
        group,
        stored(store, combined),
        options.logP,
      );
      tables.set(groups[group], markerTable(session, geneCount, columns, load));
    }
  } catch (error) {
    await discardTest(test);
    throw error;
  }
  store.keep();
  return tables;
}

// These functions stand apart, so that the closures of a table keep no arrays alive that the store has put in its file.

type StoredTests = { readonly [Name in keyof CombinedTests]: () => NonNullable<CombinedTests[Name]> };

function stored(store: ArrayStore, { order, top, logP, logFdr, effect }: CombinedTests): StoredTests {
  return {
    order: order && store.put(order),
    top: top && store.put(top),
    logP: store.put(logP),
    logFdr: store.put(logFdr),
    effect: store.put(effect),
  };
}

function columnLoader(
  genes: Genes,
  test: PreparedTest,
  group: number,
  combined: StoredTests,
  asLogs = false,
): () => ColumnInput[] {
  return () => {
    const order = combined.order?.();
    const arranged = (values: Float64Array): Float64Array => (order ? pick(values, order) : values);
    const logs = [combined.logP(), combined.logFdr()].map(arranged);
    return [
      ...geneColumns(genes, order).map(([, values]) => values),
      ...(combined.top ? [rankColumn(arranged(combined.top()))] : []),
      ...(asLogs ? logs : logs.map((values) => values.map(Math.exp))),
      arranged(combined.effect()),
      ...comparisonsOf(test, group).map(({ effect }) => arranged(effect())),
    ];
  };
}
