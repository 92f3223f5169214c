// A plan's stored entries as typed arrays. Where the source's own order will do, its entries are renumbered
// and transformed here as they stream by, which needs no sort; otherwise DuckDB joins and sorts them.
import { type Execution, joinSql, type Selection, sql } from "@duckomics/duckdb-frame/engine";
import { evaluate, viewsOf } from "../plan/expression.js";
import type { Plan } from "../plan/plan.js";
import { boundsOf, estimateCount, type View } from "../plan/view.js";
import {
  BLOCK_ENTRIES,
  concatEntries,
  type Entries,
  entriesOfBatch,
  gather,
  newIndices,
  sliceEntries,
} from "./entries.js";
import { entrySql, indexColumn } from "./entry-sql.js";
import { sortEntries } from "./sort.js";
import type { Bounds } from "./source.js";

/** The longest stretch of an axis that is renumbered through an array. */
const MOST_LOOKUP = 2 ** 26;
/** Up to here, entries that DuckDB picked out are sorted in JavaScript, in linear time. */
const MOST_SORTED_HERE = 2 ** 23;

export function estimateEntries(plan: Plan): number {
  return viewsOf(plan.expression).reduce((count, view) => count + estimateCount(view), 0);
}

/** Whether the entries can be had without DuckDB. */
export function isNative(plan: Plan): boolean {
  const views = viewsOf(plan.expression);
  return views.length === 1 && views[0].source.inMemory && canRenumber(views[0]);
}

/**
 * The entries in blocks, sorted by the axes of `order` (slowest first) if it is given. They may include
 * zeros, and the blocks must not be changed.
 */
export async function* entryStream(
  execution: Execution,
  plan: Plan,
  order?: readonly number[],
): AsyncGenerator<Entries> {
  const views = viewsOf(plan.expression);
  const [view] = views;
  const isOrdered = views.length === 1 && canRenumber(view) && (!order || keepsOrder(view, order));
  if (isNative(plan)) {
    const blocks = transformed(execution, plan, view);
    yield* isOrdered || !order ? blocks : sorted(blocks, order);
    return;
  }
  // Moving an entry out of DuckDB costs several times as much as dropping it there.
  const isSelective =
    view.selections.reduce(
      (share, { positions, length, extent }) => (positions ? (share * length) / extent : share),
      1,
    ) < 0.4;
  const isFew = estimateEntries(plan) < MOST_SORTED_HERE / 2;
  if (isOrdered && !(isSelective && (isFew || !order))) {
    yield* transformed(execution, plan, view);
    return;
  }
  if (!order) {
    yield* queried(execution, plan);
    return;
  }
  if (isFew) {
    const blocks: Entries[] = [];
    let count = 0;
    for await (const block of queried(execution, plan)) {
      count += block.values.length;
      if (count > 2 * MOST_SORTED_HERE) break;
      blocks.push(block);
    }
    if (count <= 2 * MOST_SORTED_HERE) {
      yield* sorted(blocks.splice(0), order);
      return;
    }
  }
  yield* isOrdered ? transformed(execution, plan, view) : queried(execution, plan, order);
}

async function* queried(
  execution: Execution,
  plan: Plan,
  order?: readonly number[],
): AsyncGenerator<Entries> {
  const sort = order ? sql` ORDER BY ${joinSql(order.map(indexColumn))}` : sql``;
  for await (const batch of execution.stream(sql`FROM (${entrySql(plan)})${sort}`)) {
    yield entriesOfBatch(batch, plan.shape);
  }
}

async function* sorted(
  source: AsyncIterable<Entries> | Entries[],
  order: readonly number[],
): AsyncGenerator<Entries> {
  const blocks: Entries[] = [];
  for await (const block of source) blocks.push(block);
  const entries = sortEntries(concatEntries(blocks.splice(0), order.length), order);
  for (let start = 0; start < entries.values.length; start += BLOCK_ENTRIES) {
    yield sliceEntries(entries, start, start + BLOCK_ENTRIES);
  }
}

function keepsOrder({ source, axes, selections }: View, order: readonly number[]): boolean {
  return order.every((axis, i) => source.order?.[i] === axes[axis] && selections[axis].isIncreasing);
}

function canRenumber(view: View): boolean {
  const bounds = boundsOf(view);
  return view.axes.every(
    (axis, i) => !view.selections[i].positions || bounds[axis].end - bounds[axis].start <= MOST_LOOKUP,
  );
}

async function* transformed(execution: Execution, plan: Plan, view: View): AsyncGenerator<Entries> {
  const bounds = boundsOf(view);
  const steps = view.selections.flatMap((selection, axis) =>
    selection.isAll ? [] : [renumbering(selection, axis, bounds[view.axes[axis]])],
  );
  for await (const block of view.source.stream(execution, bounds)) {
    const permuted: Entries = { coords: view.axes.map((axis) => block.coords[axis]), values: block.values };
    const entries = steps.reduce((current, step) => step(current), permuted);
    if (entries.values.length > 0)
      yield { coords: entries.coords, values: evaluate(plan.expression, entries) };
  }
}

/** Keeps the entries at chosen positions, once for each time they were chosen, under their new positions. */
function renumbering(
  selection: Selection,
  axis: number,
  { start, end }: Bounds[number],
): (entries: Entries) => Entries {
  const { positions } = selection;
  // A linked list of new positions for each old one.
  const first = positions && new Int32Array(end - start).fill(-1);
  const next = new Int32Array(positions?.length ?? 0);
  const repeats = new Int32Array(first && !selection.isIncreasing ? end - start : 0);
  for (let i = next.length - 1; first && i >= 0; i--) {
    const slot = positions[i] - start;
    next[i] = first[slot];
    first[slot] = i;
    if (next[i] >= 0) repeats[slot]++;
  }
  return ({ coords, values }) => {
    const old = coords[axis];
    let room = old.length;
    if (repeats.length > 0) for (let k = 0; k < old.length; k++) room += repeats[old[k] - start] ?? 0;
    const picks = new Int32Array(room);
    const renumbered = newIndices(room, selection.length);
    let kept = 0;
    for (let k = 0; k < old.length; k++) {
      if (old[k] < start || old[k] >= end) continue;
      const slot = old[k] - start;
      for (let target = first ? first[slot] : slot; target >= 0; target = first ? next[target] : -1) {
        picks[kept] = k;
        renumbered[kept++] = target;
      }
    }
    const used = picks.subarray(0, kept);
    return {
      coords: coords.map((other, i) => (i === axis ? renumbered.subarray(0, kept) : gather(other, used))),
      values: gather(values, used),
    };
  };
}
