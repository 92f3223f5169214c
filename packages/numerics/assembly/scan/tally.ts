// Running summaries of values, in the slots that `cells` gives them. src/scan/tally.ts describes the slots.
import { addPair, getF64, getI32, setF64, setI32, sumLanes } from "../memory";
import { sortPositions } from "../sort";
import { runEnd, widenItems } from "./columns";
import { selectRuns } from "./select";

/** Shorter runs of one cell are not worth finding. */
const MIN_RUN = 16;

/** Shorter runs of one group are not worth sorting. */
const MIN_GROUP_RUN = 32;
/** Entries that are widened and added at a time, within the first-level cache. */
const TILE = 2048;
/** The moments of this many cells fit the second-level cache, or nearly. */
const MAX_SWEPT_CELLS = 40_000;
const TILE_CELLS = memory.data(4 * TILE + 64, 16);
const TILE_VALUES = memory.data(8 * TILE + 64, 16);

/** The places in a tally's layout, which is a list of integers. An array that is not needed has the address 0. */
enum Layout {
  Sums,
  Moments,
  Ranges,
  Missing,
  Zeros,
  Counts,
  /** Each member's group. */
  Groups,
  MemberCount,
  /** The cells of one group. */
  Length,
}

/**
 * Adds entries to a tally, as small counts if `areCounts`. Where there are groups, `members` has each entry's position
 * on their axis, and `scratch` has 28 bytes for each entry.
 */
export function addEntries(
  layout: usize,
  positions: usize,
  members: usize,
  values: usize,
  valueType: i32,
  count: i32,
  areCounts: bool,
  scratch: usize,
): void {
  // A guess from one run, which depends on the data alone.
  const middle = members ? runEnd(members, count >> 1, count) : 0;
  if (!members || runEnd(members, middle, count) - middle < MIN_GROUP_RUN) {
    addRange(layout, positions, members, values, valueType, 0, count, 0, areCounts, members !== 0);
    return;
  }
  // Runs are taken group by group, so that one group's cells stay in the cache.
  const runs = scratch;
  const runCount = selectRuns(
    runs,
    members,
    count,
    0,
    getI32(layout, Layout.MemberCount),
    getI32(layout, Layout.Groups),
  );
  const groups = runs + 12 * runCount;
  const order = groups + 8 * runCount;
  for (let i = 0; i < runCount; i++) setF64(groups, i, getI32(runs, 3 * i + 2));
  sortPositions(groups, runCount, order, order + 4 * runCount);
  const length = getI32(layout, Layout.Length);
  for (let i = 0, end = 0; i < runCount; ) {
    const group = getF64(groups, getI32(order, i));
    let entries = 0;
    for (; end < runCount && getF64(groups, getI32(order, end)) === group; end++)
      entries += getI32(runs + 12 * getI32(order, end), 1);
    const first = (group as i32) * length;
    const moments: usize = areCounts ? 0 : slotOf(layout, Layout.Moments, 32, first);
    // Where the entries meet a good share of the slots, reading them all in order is quicker than fetching each.
    const isSwept = moments !== 0 && length <= MAX_SWEPT_CELLS && entries > length >> 2;
    if (isSwept) setI32(TILE_CELLS, TILE, sweep(moments, 32 * length));
    for (; i < end; i++) {
      const start = getI32(runs + 12 * getI32(order, i), 0);
      const size = getI32(runs + 12 * getI32(order, i), 1);
      addRange(layout, positions, 0, values, valueType, start, start + size, first, areCounts, !isSwept);
    }
  }
}

/** Reads some memory into the cache. Its result is to be stored, so that the compiler keeps the loads. */
function sweep(start: usize, bytes: i32): i32 {
  let any = 0;
  for (let at = start; at < start + bytes; at += 64) any |= load<i32>(at);
  return any;
}

/** The address of a cell's slot in one of the arrays, or 0 without that array. */
function slotOf(layout: usize, array: i32, slotBytes: i32, cell: i32): usize {
  const address: usize = getI32(layout, array);
  return address ? address + slotBytes * cell : 0;
}

/** Adds some entries to the cells from `first` on. With `members`, each entry's group is looked up too. */
function addRange(
  layout: usize,
  positions: usize,
  members: usize,
  values: usize,
  valueType: i32,
  from: i32,
  end: i32,
  first: i32,
  areCounts: bool,
  prefetches: bool,
): void {
  const groups = getI32(layout, Layout.Groups);
  const moments = slotOf(layout, Layout.Moments, 32, first);
  const ranges = slotOf(layout, Layout.Ranges, 16, first);
  const missing = slotOf(layout, Layout.Missing, 8, first);
  const zeros = slotOf(layout, Layout.Zeros, 8, first);
  for (let start = from; start < end; start += TILE) {
    const size = min(TILE, end - start);
    const cells = members ? TILE_CELLS : positions + 4 * start;
    if (members)
      groupCells(
        cells,
        positions + 4 * start,
        members + 4 * start,
        groups,
        getI32(layout, Layout.Length),
        size,
      );
    if (areCounts) {
      addCounts(slotOf(layout, Layout.Counts, 16, first), cells, values + 4 * start, size);
      continue;
    }
    const doubles = widenItems(TILE_VALUES, values, valueType, start, size);
    // The result is stored so that the compiler keeps the loads.
    if (moments && prefetches) setI32(TILE_CELLS, TILE, prefetchMoments(moments, cells, size));
    if (moments) addMoments(moments, missing, zeros, cells, doubles, size);
    else addSums(slotOf(layout, Layout.Sums, 16, first), missing, zeros, cells, doubles, size);
    if (ranges) addRanges(ranges, cells, doubles, size);
  }
}

/** Sets `out` to the cell of each entry: its position, among the `length` cells of its group. */
function groupCells(
  out: usize,
  positions: usize,
  members: usize,
  groups: usize,
  length: i32,
  count: i32,
): void {
  for (let k = 0; k < count; k++)
    setI32(out, k, getI32(groups, getI32(members, k)) * length + getI32(positions, k));
}

function increment(counts: usize, cell: i32, by: f64): void {
  setF64(counts, cell, getF64(counts, cell) + by);
}

function addSums(sums: usize, missing: usize, zeros: usize, cells: usize, values: usize, count: i32): void {
  for (let k = 0; k < count; ) {
    const cell = getI32(cells, k);
    let end = min(count, k + 8 * MIN_RUN);
    if (getI32(cells, min(count - 1, k + MIN_RUN)) === cell) {
      end = runEnd(cells, k, count);
      k = addRun(sums + 16 * cell, zeros ? zeros + 8 * cell : 0, values, k, end);
    }
    for (; k < end; k++) {
      const value = getF64(values, k);
      if (Number.isNaN(value)) increment(missing, getI32(cells, k), 1);
      else addPair(sums + 16 * getI32(cells, k), f64x2(value, 1));
      if (value === 0 && zeros) increment(zeros, getI32(cells, k), 1);
    }
  }
}

/** Adds a run of one cell four values at a time, unless one is missing. Gives where it has got to. */
function addRun(sum: usize, zeros: usize, values: usize, start: i32, end: i32): i32 {
  const none = f64x2.splat(0);
  let even = none;
  let odd = none;
  let zeroCounts = none;
  let k = start;
  for (; k + 4 <= end; k += 4) {
    const low = v128.load(values + 8 * k);
    const high = v128.load(values + 8 * k, 16);
    even = f64x2.add(even, low);
    odd = f64x2.add(odd, high);
    zeroCounts = i64x2.sub(zeroCounts, i64x2.add(f64x2.eq(low, none), f64x2.eq(high, none)));
  }
  const total = sumLanes(f64x2.add(even, odd));
  if (Number.isNaN(total)) return start;
  addPair(sum, f64x2(total, k - start));
  if (zeros)
    increment(zeros, 0, (i64x2.extract_lane(zeroCounts, 0) + i64x2.extract_lane(zeroCounts, 1)) as f64);
  return k;
}

function addMoments(
  moments: usize,
  missing: usize,
  zeros: usize,
  cells: usize,
  values: usize,
  count: i32,
): void {
  for (const end = cells + 4 * count; cells < end; cells += 4, values += 8) {
    const value = load<f64>(values);
    let origin = load<u64>(values);
    // One test of the exponent sets the rare values apart: zero, missing and infinite. Those are no origin.
    if (((load<u32>(values, 4) + 0x100000) & 0x7fe00000) === 0) {
      if (Number.isNaN(value)) {
        increment(missing, load<i32>(cells), 1);
        continue;
      }
      if (value === 0 && zeros) increment(zeros, load<i32>(cells), 1);
      origin = 0;
    }
    // No branch depends on the slot, so the processor can wait for many of them at once.
    const slot = moments + 32 * load<i32>(cells);
    origin = select(load<u64>(slot, 8), origin, load<u32>(slot, 4) !== 0);
    store<u64>(slot, origin, 8);
    store<f64>(slot, load<f64>(slot) + 1);
    const distance = value - reinterpret<f64>(origin);
    store<f64>(slot, load<f64>(slot, 16) + distance, 16);
    store<f64>(slot, load<f64>(slot, 24) + distance * distance, 24);
  }
}

/** Reads the cells' moments into the cache. In a loop this short, the processor waits for many at once. */
function prefetchMoments(moments: usize, cells: usize, count: i32): i32 {
  let any = 0;
  for (let k = 0; k + 1 < count; k += 2)
    any |= load<i32>(moments + 32 * getI32(cells, k)) | load<i32>(moments + 32 * getI32(cells, k + 1));
  return any;
}

/** A cell's number of counts lies above their sum, in one 64-bit integer. */
const SUM_BITS: i64 = 40;

/** For up to 2^23 counts below 2^16. Their sums are exact, and so need no origin and half the memory. */
function addCounts(sums: usize, cells: usize, values: usize, count: i32): void {
  for (const end = cells + 4 * count; cells < end; cells += 4, values += 4) {
    const slot = sums + 16 * load<i32>(cells);
    const value = load<u32>(values) as i64;
    store<i64>(slot, load<i64>(slot) + value + (1 << SUM_BITS));
    store<i64>(slot, load<i64>(slot, 8) + value * value, 8);
  }
}

/** Moves the sums of `addCounts` to the moments. */
export function flushCounts(moments: usize, sums: usize, cells: i32): void {
  for (const end = sums + 16 * cells; sums < end; sums += 16, moments += 32) {
    const count = load<i64>(sums) >> SUM_BITS;
    if (count === 0) continue;
    const sum = load<i64>(sums) - (count << SUM_BITS);
    const center = ((sum as f64) / (count as f64)) as i64;
    const distances = (sum - count * center) as f64;
    const squares = (load<i64>(sums, 8) - center * (2 * sum - count * center)) as f64;
    if (load<f64>(moments) === 0) store<f64>(moments, center as f64, 8);
    const shift = (center as f64) - load<f64>(moments, 8);
    const shifts = shift * (count as f64);
    increment(moments, 0, count as f64);
    addPair(moments + 16, f64x2(distances + shifts, squares + shift * (2 * distances + shifts)));
    v128.store(sums, i64x2.splat(0));
  }
}

/** A cell's slot holds its minimum, and its maximum negated, so that one instruction updates both. */
function addRanges(ranges: usize, cells: usize, values: usize, count: i32): void {
  for (let k = 0; k < count; ) {
    const cell = getI32(cells, k);
    let range = v128.load(ranges + 16 * cell);
    if (getI32(cells, min(count - 1, k + MIN_RUN)) === cell) {
      // Within a run, two values at a time, up to the last one or two.
      let low = f64x2.splat(Infinity);
      let high = f64x2.neg(low);
      for (const end = runEnd(cells, k, count); k + 2 < end; k += 2) {
        low = f64x2.pmin(low, v128.load(values + 8 * k));
        high = f64x2.pmax(high, v128.load(values + 8 * k));
      }
      high = f64x2.neg(high);
      range = f64x2.pmin(
        range,
        f64x2.pmin(v128.shuffle<f64>(low, high, 0, 2), v128.shuffle<f64>(low, high, 1, 3)),
      );
    }
    do range = f64x2.pmin(range, f64x2(getF64(values, k), -getF64(values, k)));
    while (++k < count && getI32(cells, k) === cell);
    v128.store(ranges + 16 * cell, range);
  }
}
