// A plan's stored entries as typed arrays. Where the source's own order will do, they are picked and
// transformed as they stream by, which needs no sort. DuckDB joins several views, and sorts lines that are too long for memory.
import { type Execution, joinSql, sql } from "@duckomics/duckdb-frame/engine";
import { BLOCK_ENTRIES, columnMajor, type Entries } from "../kernels/entries.js";
import { MERGE_RUNS } from "../kernels/names.js";
import { sortEntries } from "../kernels/sort.js";
import { viewsOf } from "../plan/expression.js";
import type { Plan } from "../plan/plan.js";
import { estimateCount } from "../plan/view.js";
import { soleView } from "./chunk-scan.js";
import { entrySql, indexColumn, queryEntries } from "./entry-sql.js";
import { canSortExternally, externalSort } from "./external-sort.js";
import { regroup } from "./regroup.js";
import { keepsOrder, viewStream } from "./view-stream.js";

export function estimateEntries(plan: Plan): number {
  return viewsOf(plan.expression).reduce((count, view) => count + estimateCount(view), 0);
}

/**
 * The entries in blocks, sorted by the axes of `order` (slowest first) or else in some order that is the same
 * every time. They may include zeros, and the blocks must not be changed.
 */
export async function* entryStream(
  execution: Execution,
  plan: Plan,
  order?: readonly number[],
): AsyncGenerator<Entries> {
  const view = soleView(plan);
  if (view && (!order || keepsOrder(view, order))) yield* viewStream(execution, plan, view);
  else if (view && order && keepsOrder(view, order.slice(0, 1))) {
    for await (const lines of regroup(viewStream(execution, plan, view), order[0], 4 * BLOCK_ENTRIES))
      yield sortEntries(lines, order);
  } else {
    const wanted = order ?? columnMajor(plan.shape.length);
    if (view && canSortExternally(plan, view, wanted[0])) {
      for await (const blocks of externalSort(execution, { plan, view, order: wanted }, MERGE_RUNS, {}))
        yield* blocks;
      return;
    }
    const query = sql`FROM (${entrySql(plan)}) ORDER BY ${joinSql(wanted.map(indexColumn))}`;
    yield* queryEntries(execution, query, plan.shape);
  }
}

/** The axis whose lines can be had without a sort, if there is one. */
export function storedMajor(plan: Plan): number | undefined {
  const view = soleView(plan);
  const axis = plan.shape.findIndex((_, i) => view && keepsOrder(view, [i]));
  return axis < 0 ? undefined : axis;
}
