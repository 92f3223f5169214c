// Encodes a plan on the threads that read it, where its entries need not pass through the main thread.
import type { Execution } from "@duckomics/duckdb-frame/engine";
import { chunksOf, SCAN_ENTRIES, scanChunks, soleView, transformOf } from "../entries/chunk-scan.js";
import { canSortExternally, externalSort } from "../entries/external-sort.js";
import { keepsOrder } from "../entries/view-stream.js";
import type { PartColumn } from "../kernels/encode.js";
import type { EncodedLines } from "../kernels/encode-scan.js";
import { ENCODE_CHUNKS, ENCODE_STRETCH } from "../kernels/names.js";
import { isZero } from "../plan/expression.js";
import type { Plan } from "../plan/plan.js";
import { fillOf } from "../plan/program.js";
import { estimateCount, type View } from "../plan/view.js";
import { PART_ENTRIES } from "./part-writer.js";

/** The plan's row groups of about `groupEntries`, sorted by `order`. It gives nothing if they cannot be had this way. */
export async function encodeView(
  execution: Execution,
  plan: Plan,
  order: readonly number[],
  columns: readonly PartColumn[],
  groupEntries: number,
): Promise<AsyncIterable<EncodedLines[]> | undefined> {
  const view = soleView(plan);
  if (!view || !isZero(fillOf(plan.expression))) return undefined;
  if (!keepsOrder(view, order.slice(0, 1))) {
    if (!canSortExternally(plan, view, order[0])) return undefined;
    return externalSort(execution, { plan, view, order }, ENCODE_STRETCH, { columns, groupEntries });
  }
  if (!keepsOrder(view, order) || !(await chunksSuitGroups(execution, view, order[0], groupEntries)))
    return undefined;
  const transform = transformOf(plan, view, order);
  return scanChunks(execution, view, ENCODE_CHUNKS, { transform, columns }, SCAN_ENTRIES);
}

/** Whether what the view keeps of each chunk makes a good row group. */
async function chunksSuitGroups(
  execution: Execution,
  view: View,
  major: number,
  groupEntries: number,
): Promise<boolean> {
  const chunks = await chunksOf(execution, view);
  if (!chunks || estimateCount(view) < (chunks.length * groupEntries) / 2) return false;
  // Parts end between lines, so every so often a chunk must.
  let [uncut, lineAfter] = [0, 0];
  for (const { count, bounds } of chunks) {
    const { start, end } = bounds[view.axes[major]];
    if (start >= lineAfter) uncut = 0;
    if (count > 2 * groupEntries || uncut > PART_ENTRIES) return false;
    [uncut, lineAfter] = [uncut + count, end];
  }
  return true;
}
