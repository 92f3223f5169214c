// Mann and Whitney's U for every pair of groups at once, from one sort of a gene's values that are not zero.
import { addPair, getF64, getI32, mulAdd, setF64, setI32 } from "./memory";
import { sortPositions } from "./sort";

function add(array: usize, index: i32, amount: f64): void {
  setF64(array, index, getF64(array, index) + amount);
}

function addEach(sums: usize, amounts: usize, count: i32): void {
  for (let i = 0; i + 1 < count; i += 2) addPair(sums + 8 * i, v128.load(amounts + 8 * i));
  if (count & 1) add(sums, count - 1, getF64(amounts, count - 1));
}

/** Adds the pairs that `count` equal cells make with each group, which has `below` lower cells and `tied` equal ones. */
function addPairs(wins: usize, ties: usize, below: usize, tied: usize, groups: i32, count: f64): void {
  const bytes = (groups as usize) << 3;
  for (let at: usize = 0; at < bytes; at += 16) {
    // With an odd number of groups, the last lane adds zeros.
    const cells = f64x2(count, at + 8 < bytes ? count : 0);
    const level = v128.load(tied + at);
    const beaten = mulAdd(v128.load(below + at), level, f64x2.splat(0.5));
    const joint = f64x2.mul(f64x2.mul(level, f64x2.splat(3)), f64x2.add(cells, level));
    addPair(wins + at, f64x2.mul(cells, beaten));
    addPair(ties + at, f64x2.mul(cells, joint));
  }
}

/**
 * Adds one gene's statistics to `wins` and `ties`, at `a * groups + g` for stratum `a` against group `g` of its block.
 * `strata` has each cell's stratum or -1. `scratch` has 32 bytes for each stratum, and 28 for each entry and stratum.
 */
export function rankSums(
  cells: usize,
  values: usize,
  entries: i32,
  strata: usize,
  sizes: usize,
  strataCount: i32,
  groups: i32,
  shift: f64,
  scratch: usize,
  wins: usize,
  ties: usize,
): void {
  const below = scratch;
  const tied = below + 8 * strataCount;
  const inRun = tied + 8 * strataCount;
  const ownTies = inRun + 8 * strataCount;
  // An item is one entry, or all the zeros of a stratum.
  const room = entries + strataCount;
  const weights = ownTies + 8 * strataCount;
  const levels = weights + 8 * room;
  const owners = levels + 8 * room;
  const order = owners + 4 * room;
  memory.fill(scratch, 0, 32 * strataCount);
  memory.fill(levels, 0, 8 * strataCount);
  memory.copy(weights, sizes, 8 * strataCount);
  let items = 0;
  for (; items < strataCount; items++) setI32(owners, items, items);
  for (let k = 0; k < entries; k++) {
    const stratum = getI32(strata, getI32(cells, k));
    const value = getF64(values, k);
    if (stratum < 0) continue;
    add(weights, stratum, -1);
    // A missing value makes every statistic of its stratum missing.
    if (F64.isNaN(value)) add(ownTies, stratum, value);
    else {
      setF64(weights, items, 1);
      setF64(levels, items, value);
      setI32(owners, items++, stratum);
    }
  }
  sortPositions(levels, items, order, order + 4 * room);

  // Each run of equal values, less the shift, meets the items before `low` as lower, and those from there as equal.
  const end = order + 4 * items;
  for (let run = order, next = order, low = order; run < end; run = next) {
    const value = getF64(levels, load<i32>(run));
    const shifted = value - shift;
    for (; low < end && getF64(levels, load<i32>(low)) < shifted; low += 4)
      add(below, getI32(owners, load<i32>(low)), getF64(weights, load<i32>(low)));
    const own = load<i32>(run);
    next = run + 4;
    if (shift === 0 && own >= strataCount && (next === end || getF64(levels, load<i32>(next)) !== value)) {
      // Most entries tie with no other, and only win against those below them.
      const stratum = getI32(owners, own);
      const group = stratum % groups;
      addEach(wins + 8 * stratum * groups, below + 8 * (stratum - group), groups);
      // The general formulas, for a cell against itself.
      add(wins, stratum * groups + group, 0.5);
      add(ties, stratum * groups + group, 6);
      continue;
    }
    next = countEqual(inRun, run, end, value, levels, owners, weights);
    const high = countEqual(tied, low, end, shifted, levels, owners, weights);
    for (let at = run; at < next; at += 4) {
      const stratum = getI32(owners, load<i32>(at));
      const count = getF64(inRun, stratum);
      if (count === 0) continue;
      setF64(inRun, stratum, 0);
      add(ownTies, stratum, count * count * count - count);
      const row = 8 * stratum * groups;
      const block = 8 * (stratum - (stratum % groups));
      addPairs(wins + row, ties + row, below + block, tied + block, groups, count);
    }
    for (let at = low; at < high; at += 4) setF64(tied, getI32(owners, load<i32>(at)), 0);
  }

  for (let a = 0, pair = 0; a < strataCount; a++) {
    for (let group = 0, b = a - (a % groups); group < groups; group++, b++, pair++) {
      const own = getF64(ownTies, a) + getF64(ownTies, b);
      add(ties, pair, own);
      if (F64.isNaN(own)) add(wins, pair, own);
    }
  }
}

/** Counts by stratum the cells of the sorted items that equal `value`, from `at` on, and gives the end of them. */
function countEqual(
  counts: usize,
  at: usize,
  end: usize,
  value: f64,
  levels: usize,
  owners: usize,
  weights: usize,
): usize {
  for (; at < end && getF64(levels, load<i32>(at)) === value; at += 4)
    add(counts, getI32(owners, load<i32>(at)), getF64(weights, load<i32>(at)));
  return at;
}
