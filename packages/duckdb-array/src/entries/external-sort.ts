// Sorts any number of entries in bounded memory and linear time, through a temporary file. One pass cuts them into
// runs, which are sorted and written. A second reads the same stretch of lines from every run, and merges them.
import { type FileHandle, open, rm } from "node:fs/promises";
import { fileError, type Kernel } from "@duckomics/core";
import type { Execution, NumberArray } from "@duckomics/duckdb-frame/engine";
import { MAX_INT32 } from "../kernels/entries.js";
import { MERGE_RUNS, MIN_THREADED_ENTRIES, SORT_RUN } from "../kernels/names.js";
import type { Run, SortedRuns, StoredRun, Stretch } from "../kernels/runs.js";
import { constant } from "../plan/expression.js";
import { type Plan, sizeOf } from "../plan/plan.js";
import { programOf } from "../plan/program.js";
import { estimateCount, type View } from "../plan/view.js";
import { SCAN_ENTRIES, scanChunks, transformOf } from "./chunk-scan.js";
import { inBatches } from "./in-batches.js";
import { viewStream } from "./view-stream.js";

/** Runs grow with the root of the entries, so that a stretch reads about this many from each, however many there are. */
const PIECE_ENTRIES = 2048;
/** What an entry of a run or of a stretch takes, with its copies. */
const SORTED_BYTES = 64;
/** A stretch must fit in a kernel's workspace. */
const MAX_STRETCH_ENTRIES = 2 ** 25;

/** Whether a run, and any one line along the axis, can be sorted in half of the memory limit. */
export function canSortExternally({ shape, session }: Plan, view: View, axis: number): boolean {
  const maxCount = Math.min(MAX_STRETCH_ENTRIES, session.settings.memoryLimit / 2 / SORTED_BYTES);
  const longestLine = Math.min(estimateCount(view), sizeOf(shape.toSpliced(axis, 1)));
  return Math.max(...shape) <= MAX_INT32 && Math.max(shape[axis], longestLine) <= maxCount;
}

/**
 * Sorts the plan's entries by the axes of `order`, slowest first, and runs a kernel on each stretch of them in turn.
 * `size` is about how many entries a run and a stretch have.
 */
export async function* externalSort<Params, Result>(
  execution: Execution,
  { plan, view, order }: { plan: Plan; view: View; order: readonly number[] },
  kernel: Kernel<SortedRuns & Params, Stretch, Result>,
  params: Params,
  size: number = Math.max(SCAN_ENTRIES, Math.sqrt(PIECE_ENTRIES * estimateCount(view))),
): AsyncGenerator<Result> {
  const { session, options } = execution;
  const file = session.sharedPath(".runs");
  const lineSizes = new Float64Array(plan.shape[order[0]]);
  try {
    // Each run lists where all the lines start, which must stay a small part of it.
    const sortedRuns = await sortRuns(execution, plan, view, order[0], Math.max(size, lineSizes.length));
    const runs = await storeRuns(sortedRuns, file, lineSizes);
    const program = plan.expression.kind === "input" ? undefined : programOf(plan.expression);
    const inline = lineSizes.reduce((a, b) => a + b, 0) < MIN_THREADED_ENTRIES;
    // Entries that are wanted here are smaller in the file than on their way back from a cluster.
    const distributed = kernel.name !== MERGE_RUNS.name;
    const tasks = stretchesOf(lineSizes, size);
    yield* session.executor.run(
      { kernel, params: { ...params, file, runs, order, program }, tasks, inline, distributed },
      options,
    );
  } finally {
    await rm(file, { force: true });
  }
}

async function sortRuns(
  execution: Execution,
  plan: Plan,
  view: View,
  axis: number,
  size: number,
): Promise<AsyncIterable<Run>> {
  const stored: Plan = { ...plan, expression: { kind: "input", view, fill: constant(0) } };
  const axes = plan.shape.map((_, i) => i);
  const params = { transform: transformOf(stored, view, axes), axis, lineCount: plan.shape[axis] };
  // A view that repeats positions has more entries than its source.
  const sourceEntries = size / Math.max(1, estimateCount(view) / (view.source.count || 1));
  const scanned = await scanChunks(execution, view, SORT_RUN, params, sourceEntries);
  if (scanned) return scanned;
  const transform = { axes, selections: [], needed: axes.map(() => true) };
  const tasks = inBatches(viewStream(execution, stored, view), size, ({ values }) => values.length);
  const pass = { kernel: SORT_RUN, params: { ...params, transform }, tasks, inline: true };
  return execution.session.executor.run(pass, execution.options);
}

/** Writes the runs that have entries to a new file, and adds up the entries of each line. */
async function storeRuns(
  runs: AsyncIterable<Run>,
  file: string,
  lineSizes: Float64Array,
): Promise<StoredRun[]> {
  const fail = (error: unknown): Promise<never> => Promise.reject(fileError(error, file));
  const handle: FileHandle = await open(file, "wx").catch(fail);
  let size = 0;
  const append = async ({ buffer, byteOffset, byteLength }: NumberArray): Promise<number> => {
    await handle.appendFile(new Uint8Array(buffer, byteOffset, byteLength)).catch(fail);
    size += byteLength;
    return size - byteLength;
  };
  const stored: StoredRun[] = [];
  try {
    for await (const { starts, columns } of runs) {
      if (columns.length === 0) continue;
      for (let line = 0; line < lineSizes.length; line++) lineSizes[line] += starts[line + 1] - starts[line];
      const written = [];
      for (const { items, ...format } of columns) written.push({ ...format, offset: await append(items) });
      stored.push({ columns: written, startsOffset: await append(starts) });
    }
  } finally {
    await handle.close();
  }
  return stored;
}

/** Stretches of whole lines, with at least `size` entries in each but the last. */
function* stretchesOf(lineSizes: Float64Array, size: number): Generator<Stretch> {
  for (let first = 0, end = 0; first < lineSizes.length; first = end) {
    let count = 0;
    while (end < lineSizes.length && count < size) count += lineSizes[end++];
    const starts = new Int32Array(end - first + 1);
    for (let line = first; line < end; line++)
      starts[line - first + 1] = starts[line - first] + lineSizes[line];
    if (count > 0) yield { first, starts };
  }
}
