// A plan's stored entries as typed arrays. Where the source's own order will do, they are picked and
// transformed as they stream by, which needs no sort. DuckDB joins several views, and sorts lines that are too long for memory.
import { type Execution, joinSql, sql } from "@duckomics/duckdb-frame/engine";
import { viewColumn, Workspace } from "@duckomics/numerics";
import { BLOCK_ENTRIES, columnMajor, type Entries, sliceEntries } from "../kernels/entries.js";
import { COLLECT_ENTRIES } from "../kernels/names.js";
import { createScanner, takeEntries } from "../kernels/scan.js";
import { sortEntries } from "../kernels/sort.js";
import { constant, viewsOf } from "../plan/expression.js";
import { type Plan, sizeOf } from "../plan/plan.js";
import { programOf } from "../plan/program.js";
import { boundsOf, estimateCount, type View } from "../plan/view.js";
import { SCAN_ENTRIES, scanChunks, soleView, transformOf } from "./chunk-scan.js";
import { entrySql, indexColumn, queryEntries } from "./entry-sql.js";
import { externalSort } from "./external-sort.js";
import { regroup } from "./regroup.js";

/** What sorting an entry in JavaScript takes, with its copies. */
const SORTED_BYTES = 64;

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
  if (view && (!order || keepsOrder(view, order))) yield* transformed(execution, plan, view);
  else if (view && order && keepsOrder(view, order.slice(0, 1))) {
    for await (const lines of regroup(transformed(execution, plan, view), order[0], 4 * BLOCK_ENTRIES))
      yield sortEntries(lines, order);
  } else {
    const wanted = order ?? columnMajor(plan.shape.length);
    if (view && lineFits(plan, wanted[0])) return yield* sorted(execution, plan, view, wanted);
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

export function keepsOrder({ source, axes, selections }: View, order: readonly number[]): boolean {
  return order.every((axis, i) => source.order?.[i] === axes[axis] && selections[axis].isIncreasing);
}

/** Whether any one line along the axis can be sorted in half of the memory limit. */
function lineFits(plan: Plan, axis: number): boolean {
  const maxCount = Math.min(2 ** 30, plan.session.settings.memoryLimit / 2 / SORTED_BYTES);
  return Math.min(estimateEntries(plan), sizeOf(plan.shape.toSpliced(axis, 1))) <= maxCount;
}

/** Sorts the stored values and transforms them afterwards, since counts take far less room than their logarithms. */
async function* sorted(
  execution: Execution,
  plan: Plan,
  view: View,
  order: readonly number[],
): AsyncGenerator<Entries> {
  const stored: Plan = { ...plan, expression: { kind: "input", view, fill: constant(0) } };
  const axes = plan.shape.map((_, axis) => axis);
  const program = plan.expression.kind === "input" ? undefined : programOf(plan.expression);
  using workspace = Workspace.open();
  const scan = createScanner(workspace, { axes, selections: [], needed: axes.map(() => true), program });
  for await (const lines of externalSort(execution, transformed(execution, stored, view), order)) {
    for (let start = 0; start < lines.values.length; start += BLOCK_ENTRIES) {
      const block = sliceEntries(lines, start, start + BLOCK_ENTRIES);
      if (!program) yield block;
      else
        yield {
          ...block,
          values: scan(block, ({ values, count }) => viewColumn(workspace, values, count).slice()),
        };
    }
  }
}

async function* transformed(execution: Execution, plan: Plan, view: View): AsyncGenerator<Entries> {
  const transform = transformOf(plan, view, columnMajor(plan.shape.length));
  const isPlain = !transform.program && transform.selections.every((selection) => !selection);
  const results =
    !(isPlain && view.source.inMemory) &&
    (await scanChunks(execution, view, COLLECT_ENTRIES, transform, SCAN_ENTRIES));
  if (results) {
    for await (const blocks of results) yield* blocks;
    return;
  }
  using workspace = Workspace.open();
  const scan = createScanner(workspace, transform);
  for await (const block of view.source.stream(execution, boundsOf(view))) {
    if (isPlain) yield { coords: view.axes.map((axis) => block.coords[axis]), values: block.values };
    else yield scan(block, (kept) => takeEntries(workspace, kept));
  }
}
