import { Workspace } from "../wasm/workspace.js";
import { orderOf } from "./order.js";

/** Makes a median absolute deviation estimate the standard deviation of normal data. */
export const MAD_SCALE = 1.4826;

/** The positions that are sorted at a time. Rows whose length is a power of two would compete for the same cache lines. */
const TILE = 248;

export function total(values: ArrayLike<number>): number {
  // Neumaier's compensation, so that factors which are already centred have a mean of exactly 1.
  let sum = 0;
  let lost = 0;
  for (let i = 0; i < values.length; i++) {
    const next = sum + values[i];
    lost += Math.abs(sum) >= Math.abs(values[i]) ? sum - next + values[i] : values[i] - next + sum;
    sum = next;
  }
  return Number.isFinite(sum) ? sum + lost : sum;
}

export function mean(values: ArrayLike<number>): number {
  return total(values) / values.length;
}

/** The median of the values that are not NaN. Infinities count, as the log of a cell without counts does. */
export function median(values: Float64Array): number {
  const sorted = values.toSorted();
  return middleOf(sorted, sorted.findLastIndex((value) => !Number.isNaN(value)) + 1);
}

/** The median of the first `count` of some sorted values. */
export function middleOf(sorted: Float64Array, count: number): number {
  return (sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2;
}

/** The value at which the running weight passes half; at exactly half, the mean of two neighbours. */
export function weightedMedian(values: Float64Array, weights: Float64Array): number {
  const order = orderOf(values);
  const half = total(weights) / 2;
  let reached = 0;
  for (let i = 0; i < order.length; i++) {
    reached += weights[order[i]];
    if (reached > half) return values[order[i]];
    if (reached === half) return (values[order[i]] + values[order[i + 1]]) / 2;
  }
  return Number.NaN;
}

/** For each position, the weighted mean across the arrays of the values that are not NaN. */
export function meanAcross(arrays: readonly Float64Array[], weights?: readonly number[]): Float64Array {
  if (arrays.length === 1) return arrays[0];
  const sums = new Float64Array(arrays[0].length);
  const used = new Float64Array(sums.length);
  for (const [k, values] of arrays.entries()) {
    const weight = weights?.[k] ?? 1;
    for (let i = 0; i < sums.length; i++) {
      if (Number.isNaN(values[i])) continue;
      sums[i] += weight * values[i];
      used[i] += weight;
    }
  }
  for (let i = 0; i < sums.length; i++) sums[i] /= used[i];
  return sums;
}

/** For each position, a summary of its values across the arrays: those that are not NaN, in ascending order. */
export function sortedAcross(
  arrays: readonly Float64Array[],
  summarize: (sorted: Float64Array, count: number, position: number) => number,
): Float64Array {
  const summaries = new Float64Array(arrays[0].length);
  const sorted = new Float64Array(arrays.length);
  using workspace = Workspace.open();
  const [table, counts] = [workspace.allocate(8 * TILE * arrays.length), workspace.allocate(4 * TILE)];
  const tile = workspace.view(Float64Array, table, TILE * arrays.length);
  const known = workspace.view(Int32Array, counts, TILE);
  for (let start = 0; start < summaries.length; start += TILE) {
    const size = Math.min(TILE, summaries.length - start);
    for (let k = 0; k < arrays.length; k++) tile.set(arrays[k].subarray(start, start + size), k * TILE);
    workspace.wasm.sortColumns(table, arrays.length, TILE, size, counts);
    summarizeTile(summaries, start, tile, known.subarray(0, size), sorted, summarize);
  }
  return summaries;
}

function summarizeTile(
  summaries: Float64Array,
  start: number,
  tile: Float64Array,
  counts: Int32Array,
  sorted: Float64Array,
  summarize: (sorted: Float64Array, count: number, position: number) => number,
): void {
  for (let i = 0; i < counts.length; i++) {
    const count = counts[i];
    for (let k = 0; k < count; k++) sorted[k] = tile[k * TILE + i];
    summaries[start + i] = count > 0 ? summarize(sorted, count, start + i) : Number.NaN;
  }
}

/** For each position, the minimum of its values across the arrays that is not NaN. */
export function minAcross(arrays: readonly Float64Array[]): Float64Array {
  const min = new Float64Array(arrays[0].length).fill(Number.NaN);
  for (const values of arrays) {
    for (let i = 0; i < min.length; i++) if (values[i] < min[i] || Number.isNaN(min[i])) min[i] = values[i];
  }
  return min;
}

/** For each position, the maximum of its values that are not NaN. Of p-values, it is Berger's intersection-union test. */
export function maxAcross(arrays: readonly Float64Array[]): Float64Array {
  const max = new Float64Array(arrays[0].length).fill(Number.NaN);
  for (const values of arrays) {
    for (let i = 0; i < max.length; i++) if (values[i] > max[i] || Number.isNaN(max[i])) max[i] = values[i];
  }
  return max;
}
