// Plans the scans that kernels run over a source's chunks.

import type { Kernel, Pass } from "@duckomics/core";
import type { Execution, Selection } from "@duckomics/duckdb-frame/engine";
import type { AxisSelection } from "@duckomics/numerics";
import { lowerBound, MAX_INT32 } from "../kernels/entries.js";
import { MIN_THREADED_ENTRIES } from "../kernels/names.js";
import type { Bounds } from "../kernels/row-group.js";
import type { Chunk, Transform } from "../kernels/scan.js";
import { viewsOf } from "../plan/expression.js";
import { type Plan, untouchedSource } from "../plan/plan.js";
import { programOf } from "../plan/program.js";
import { boundsOf, type View } from "../plan/view.js";
import type { BoundedChunk, EntrySource } from "./source.js";

/** The longest stretch of an axis that is renumbered through an array. */
const MAX_LOOKUP = 2 ** 26;
/** The entries of a scan that gives them all back. */
export const SCAN_ENTRIES: number = 2 ** 19;
/** A scan holds an entry once for each time that it is chosen. Past this many DuckDB takes over, as it streams. */
const MAX_COPIED = 2 ** 24;

/** The plan's one view, if the kernels can work the plan's entries out from that view's. */
export function soleView(plan: Plan): View | undefined {
  const [view, another] = viewsOf(plan.expression);
  if (another || (Math.max(...view.source.shape) > MAX_INT32 && !untouchedSource(plan))) return undefined;
  const bounds = boundsOf(view);
  const fits = (axis: number, i: number): boolean =>
    !view.selections[i].positions || bounds[axis].end - bounds[axis].start <= MAX_LOOKUP;
  if (!view.axes.every(fits)) return undefined;
  const copies = view.selections.reduce((product, selection) => product * maxRepeats(selection), 1);
  return copies * Math.min(view.source.count, SCAN_ENTRIES) <= MAX_COPIED ? view : undefined;
}

function maxRepeats(selection: Selection): number {
  if (selection.isIncreasing) return 1;
  const sorted = selection.toArray().toSorted();
  let max = 1;
  for (let i = 1; i < sorted.length; i++) if (sorted[i] === sorted[i - max]) max++;
  return max;
}

/** `wanted` are the axes whose positions the caller reads, and `measure` is by default the plan's value. */
export function transformOf(
  plan: Plan,
  view: View,
  wanted: readonly number[],
  measure = plan.expression,
): Transform {
  const bounds = boundsOf(view);
  const selections = view.selections.map((selection, i) =>
    selection.isAll
      ? undefined
      : { ...lookupOf(selection, bounds[view.axes[i]]), hasLongRuns: hasLongRuns(view.source, view.axes[i]) },
  );
  const program = measure.kind === "input" ? undefined : programOf(measure);
  const needed = selections.map(
    (selection, i) =>
      selection !== undefined ||
      wanted.includes(i) ||
      (program ?? []).some((step) => step.kind === "vector" && step.axis === i),
  );
  return { axes: view.axes, selections, needed, program };
}

function hasLongRuns({ order, count, shape }: EntrySource, axis: number): boolean {
  return order?.[0] === axis && count > 64 * shape[axis];
}

function lookupOf(
  { positions }: Selection,
  { start, end }: Bounds[number],
): Omit<AxisSelection, "hasLongRuns"> {
  if (!positions) return { start, end };
  const first = new Int32Array(end - start).fill(-1);
  const next = new Int32Array(positions.length);
  for (let i = positions.length - 1; i >= 0; i--) {
    next[i] = first[positions[i] - start];
    first[positions[i] - start] = i;
  }
  return { start, end, first, next: next.some((other) => other >= 0) ? next : undefined };
}

/**
 * Runs a kernel on the chunks that can hold any of the view's entries, about `size` entries to a task. It gives
 * nothing if the source has no chunks. It rejects if the files change meanwhile.
 */
export async function scanChunks<Params, Result>(
  execution: Execution,
  view: View,
  kernel: Kernel<Params, readonly Chunk[], Result>,
  params: Params,
  size: number,
  placement: Pick<Pass<Params, never, Result>, "distributed"> = {},
): Promise<AsyncIterable<Result> | undefined> {
  const chunks = await chunksOf(execution, view);
  if (!chunks) return undefined;
  const tasks: Chunk[][] = [];
  let filled = size;
  for (const { chunk, count } of chunks) {
    if (filled >= size) {
      tasks.push([]);
      filled = 0;
    }
    tasks[tasks.length - 1].push(chunk);
    filled += count;
  }
  const inline = chunks.reduce((sum, { count }) => sum + count, 0) < MIN_THREADED_ENTRIES;
  return runScan(execution, view.source, { kernel, params, tasks, inline, ...placement }, tasks.length);
}

/** The chunks that can hold any of the view's entries, checked for damage, if its source has chunks. */
export async function chunksOf(
  execution: Execution,
  { source, axes, selections }: View,
): Promise<BoundedChunk[] | undefined> {
  const all = Math.max(...source.shape) <= MAX_INT32 && (await source.chunks?.(execution));
  if (!all) return undefined;
  const tests = selections.map((selection, i) => touches(selection, axes[i]));
  const chunks = all.filter((chunk) => tests.every((test) => test(chunk)));
  await source.verify?.(execution, chunks);
  return chunks;
}

/** Runs a pass whose tasks read the source's chunks, by default on Spark if they are files. With their `count`, it reports its progress. */
export async function* runScan<Params, Task, Result>(
  execution: Execution,
  source: EntrySource,
  pass: Pass<Params, Task, Result>,
  count?: number,
): AsyncGenerator<Result> {
  const { session, options } = execution;
  let done = 0;
  try {
    for await (const result of session.executor.run({ distributed: !source.inMemory, ...pass }, options)) {
      // To look at every file for every task would take a time that grows with the square of the entries.
      execution.checkSources("quick");
      if (count) options.onProgress?.({ stage: "Scanning an array", fraction: ++done / count });
      yield result;
    }
  } catch (error) {
    await source.verify?.(execution);
    throw error;
  }
  await source.verify?.(execution);
}

function touches({ positions, start, length }: Selection, axis: number): (chunk: BoundedChunk) => boolean {
  if (!positions)
    return ({ bounds }) => length > 0 && bounds[axis].start < start + length && bounds[axis].end > start;
  const sorted = positions.toSorted();
  return ({ bounds }) => sorted[lowerBound(sorted, bounds[axis].start)] < bounds[axis].end;
}
