// Running summaries of cells. Squares are summed about the first value that a cell meets, so that a large
// mean costs no accuracy, and tallies are merged by the pairwise update of Chan, Golub and LeVeque.
import { type Cells, cellCount, emptySummary, type Needs, type Summary } from "./cells.js";
import { tryCountMoments } from "./count-moments.js";
import type { Entries, IndexArray } from "./entries.js";
import { type Scan, scanBlocks } from "./scan.js";
import { Scratch } from "./scratch.js";

/** Each array is empty unless it is needed. A cell's numbers lie together, to share a cache line. */
export interface Tally {
  /** Sum, and count. */
  readonly sums: Float64Array;
  /** Count, origin, and the sums of the distances from the origin and of their squares. */
  readonly moments: Float64Array;
  /** Least, and greatest. */
  readonly ranges: Float64Array;
  readonly missing: Float64Array;
  readonly zeros: Float64Array;
}

type Values = Entries["values"];

export function newTally(cells: Cells, needs: Needs): Tally {
  const slots = (each: number, isNeeded?: boolean): Float64Array =>
    new Float64Array(isNeeded ? each * cellCount(cells) : 0);
  return {
    sums: slots(2, !needs.spread),
    moments: slots(4, needs.spread),
    ranges: slots(2, needs.range).map((_, i) =>
      i % 2 ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY,
    ),
    missing: slots(1, true),
    zeros: slots(1, needs.nonZero),
  };
}

/** The kernel that tallies a scan. */
export function tallyScan({ scan, cells, needs }: { scan: Scan; cells: Cells; needs: Needs }): Tally {
  const tally = newTally(cells, needs);
  const isPlainSpread = needs.spread && !needs.range && !needs.nonZero && !cells.groups && !scan.program;
  if (isPlainSpread && tryCountMoments(scan, cells.axis, tally.moments)) return tally;
  for (const block of scanBlocks(scan)) addBlock(tally, block, cells);
  return tally;
}

const LONG_RUN = 32;
const scratch = new Scratch();

export function addBlock(tally: Tally, { coords, values }: Entries, cells: Cells): void {
  const { groups } = cells;
  if (!groups || !hasRuns(coords[groups.axis])) {
    addValues(tally, cellsOf(cells, coords), values);
    return;
  }
  // Lines are taken group by group, so that one group's cells stay in the cache.
  const lines = coords[groups.axis];
  const runs = new Map<number, number[]>();
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const line = lines[start];
    while (end < lines.length && lines[end] === line) end++;
    const code = groups.codes[line];
    if (!runs.get(code)?.push(start, end)) runs.set(code, [start, end]);
  }
  for (const [code, ends] of runs) {
    const own = Object.entries(tally).map(([name, slots]: [string, Float64Array]) => {
      const each = slots.length / groups.count;
      return [name, slots.subarray(code * each, (code + 1) * each)];
    });
    const part = Object.fromEntries(own) as Tally;
    for (let i = 0; i < ends.length; i += 2)
      addValues(
        part,
        coords[cells.axis].subarray(ends[i], ends[i + 1]),
        values.subarray(ends[i], ends[i + 1]),
      );
  }
}

/** A guess from one place. It only chooses between loops that add in the same order. */
function hasRuns(positions: IndexArray): boolean {
  const middle = positions.length >> 1;
  const run = (start: number): boolean => positions[start] === positions[start + LONG_RUN];
  return positions.length > 4 * LONG_RUN && (run(middle) || run(middle - LONG_RUN - 1));
}

function addValues({ sums, moments, ranges, missing, zeros }: Tally, at: IndexArray, values: Values): void {
  if (moments.length > 0) addMoments(moments, missing, at, values);
  else (hasRuns(at) ? addRuns : addSums)(sums, missing, at, values);
  if (ranges.length > 0) addRanges(ranges, at, values);
  if (zeros.length === 0) return;
  for (let k = values.indexOf(0); k >= 0 && k < values.length; k++) if (values[k] === 0) zeros[at[k]]++;
}

function cellsOf({ axis, length, groups }: Cells, coords: readonly IndexArray[]): IndexArray {
  const kept = coords[axis];
  if (!groups) return kept;
  const grouped = coords[groups.axis];
  const { codes } = groups;
  scratch.reset();
  const cells = scratch.take(Int32Array, kept.length);
  for (let k = 0; k < cells.length; k++) cells[k] = codes[grouped[k]] * length + kept[k];
  return cells;
}

function addSums(sums: Float64Array, missing: Float64Array, at: IndexArray, values: Values): void {
  for (let k = 0; k < values.length; k++) {
    const value = values[k];
    const slot = 2 * at[k];
    if (Number.isNaN(value)) missing[at[k]]++;
    else {
      sums[slot] += value;
      sums[slot + 1]++;
    }
  }
}

/** The same additions in the same order, with a run of one cell kept in a register. */
function addRuns(sums: Float64Array, missing: Float64Array, at: IndexArray, values: Values): void {
  for (let start = 0, end = 0; start < values.length; start = end) {
    const cell = at[start];
    let sum = sums[2 * cell];
    do sum += values[end++];
    while (end < values.length && at[end] === cell);
    if (Number.isNaN(sum)) addSums(sums, missing, at.subarray(start, end), values.subarray(start, end));
    else {
      sums[2 * cell] = sum;
      sums[2 * cell + 1] += end - start;
    }
  }
}

function addMoments(moments: Float64Array, missing: Float64Array, at: IndexArray, values: Values): void {
  for (let k = 0, end = values.length; k < end; k++) {
    const value = values[k];
    const slot = at[k] << 2;
    if (Number.isNaN(value)) {
      missing[at[k]]++;
      continue;
    }
    const count = moments[slot];
    if (count === 0 && Number.isFinite(value)) moments[slot | 1] = value;
    const distance = value - moments[slot | 1];
    moments[slot] = count + 1;
    moments[slot | 2] += distance;
    moments[slot | 3] += distance * distance;
  }
}

function addRanges(ranges: Float64Array, at: IndexArray, values: Values): void {
  for (let k = 0; k < values.length; k++) {
    const slot = 2 * at[k];
    if (values[k] < ranges[slot]) ranges[slot] = values[k];
    if (values[k] > ranges[slot + 1]) ranges[slot + 1] = values[k];
  }
}

/** Adds a tally to a total, whose last moment is kept about the mean rather than the origin. */
export function mergeTally(total: Tally, { sums, moments, ranges, missing, zeros }: Tally): void {
  for (const [target, source] of [
    [total.sums, sums],
    [total.missing, missing],
    [total.zeros, zeros],
  ]) {
    for (let i = 0; i < source.length; i++) target[i] += source[i];
  }
  for (let i = 0; i < ranges.length; i++)
    total.ranges[i] = (i % 2 ? Math.max : Math.min)(total.ranges[i], ranges[i]);
  const merged = total.moments;
  for (let slot = 0; slot < moments.length; slot += 4) {
    const before = merged[slot];
    const more = moments[slot];
    if (more === 0) continue;
    if (before === 0) merged[slot + 1] = moments[slot + 1];
    const distances = moments[slot + 2] + more * (moments[slot + 1] - merged[slot + 1]);
    const gap = before === 0 ? 0 : distances / more - merged[slot + 2] / before;
    const within = Math.max(0, moments[slot + 3] - (moments[slot + 2] / more) * moments[slot + 2]);
    merged[slot] += more;
    merged[slot + 2] += distances;
    merged[slot + 3] += within + (gap * gap * before * more) / (before + more);
  }
}

/** From a total of `mergeTally`. */
export function toSummary({ sums, moments, ranges, missing, zeros }: Tally): Summary {
  const summary = { ...emptySummary(missing.length), missing };
  for (let cell = 0; cell < missing.length; cell++) {
    const count = sums.length > 0 ? sums[2 * cell + 1] : moments[4 * cell];
    summary.count[cell] = count;
    summary.sum[cell] =
      sums.length > 0 ? sums[2 * cell] : count * moments[4 * cell + 1] + moments[4 * cell + 2];
    if (moments.length > 0) {
      summary.origin[cell] = moments[4 * cell + 1];
      summary.drift[cell] = moments[4 * cell + 2] / (count || 1);
      summary.spread[cell] = moments[4 * cell + 3];
    }
    if (zeros.length > 0) summary.nonZero[cell] = count - zeros[cell];
    if (ranges.length === 0) continue;
    summary.min[cell] = ranges[2 * cell];
    summary.max[cell] = ranges[2 * cell + 1];
  }
  return summary;
}
