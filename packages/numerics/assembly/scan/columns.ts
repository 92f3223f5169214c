// Whole columns of 32-bit integers or of floats. Those that write may pass the end by up to 15 bytes.
import { getF64, getI32, setF64, setI32 } from "../memory";

export function fillInt32(out: usize, count: i32, value: i32): void {
  const four = i32x4.splat(value);
  for (let end = out + 4 * count; out < end; out += 16) v128.store(out, four);
}

export function addToInt32(items: usize, count: i32, value: i32): void {
  const four = i32x4.splat(value);
  for (let end = items + 4 * count; items < end; items += 16)
    v128.store(items, i32x4.add(v128.load(items), four));
}

export function addInt32(items: usize, others: usize, count: i32): void {
  for (let at: usize = 0; at < 4 * (count as usize); at += 16)
    v128.store(items + at, i32x4.add(v128.load(items + at), v128.load(others + at)));
}

function widenInt32(out: usize, items: usize, count: i32): void {
  for (let k = 0; k < count; k += 2)
    v128.store(out + 8 * k, f64x2.convert_low_i32x4_s(v128.load64_zero(items + 4 * k)));
}

function widenFloat32(out: usize, items: usize, count: i32): void {
  for (let k = 0; k < count; k += 2)
    v128.store(out + 8 * k, f64x2.promote_low_f32x4(v128.load64_zero(items + 4 * k)));
}

/** In the order of `COLUMN_ARRAYS` in src/scan/column.ts. */
enum ItemType {
  Int32,
  Float32,
  Float64,
}

/** The address of some items as doubles: their own if they are doubles, and else `out`, where they are written. */
export function widenItems(out: usize, items: usize, type: i32, start: i32, count: i32): usize {
  if (type === ItemType.Float64) return items + 8 * start;
  if (type === ItemType.Int32) widenInt32(out, items + 4 * start, count);
  else if (type === ItemType.Float32) widenFloat32(out, items + 4 * start, count);
  return out;
}

/** Sets `out[k]` to `items[positions[k]]`. `out` may be `positions`. */
export function gather32(out: usize, items: usize, positions: usize, count: i32): void {
  let k = 0;
  for (; k + 4 <= count; k += 4) {
    const at = positions + 4 * k;
    let four = v128.load32_zero(items + 4 * load<i32>(at));
    four = v128.load32_lane(items + 4 * load<i32>(at, 4), four, 1);
    four = v128.load32_lane(items + 4 * load<i32>(at, 8), four, 2);
    v128.store(out + 4 * k, v128.load32_lane(items + 4 * load<i32>(at, 12), four, 3));
  }
  for (; k < count; k++) setI32(out, k, getI32(items, getI32(positions, k)));
}

export function gather64(out: usize, items: usize, positions: usize, count: i32): void {
  for (let k = 0; k < count; k++) setF64(out, k, getF64(items, getI32(positions, k)));
}

/** Whether all items lie from `start` up to `end`, which is excluded. */
export function allWithin(items: usize, count: i32, start: i32, end: i32): bool {
  // As unsigned numbers, those below the start become the largest.
  const first = i32x4.splat(start);
  let max = i32x4.splat(0);
  let k = 0;
  for (; k + 4 <= count; k += 4) max = i32x4.max_u(max, i32x4.sub(v128.load(items + 4 * k), first));
  for (; k < count; k++) max = i32x4.max_u(max, i32x4.splat(getI32(items, k) - start));
  return count === 0 || (start < end && i32x4.all_true(i32x4.lt_u(max, i32x4.splat(end - start))));
}

/** Whether all items lie from `start` up to `end`, and none is less than the one before. */
export function risesWithin(items: usize, count: i32, start: i32, end: i32): bool {
  for (let k = 0; k < count; k = runEnd(items, k, count)) {
    if (getI32(items, k) < start) return false;
    start = getI32(items, k);
  }
  return count === 0 || start < end;
}

/** Whether entries rise strictly by the columns whose addresses are in `keys`, slowest first. */
export function isSorted(keys: usize, keyCount: i32, count: i32): bool {
  for (let k = 1; k < count; k += 4) {
    let rises = i32x4.splat(0);
    for (let key = keyCount - 1; key >= 0; key--) {
      const at = (getI32(keys, key) as usize) + 4 * k;
      const after = v128.load(at);
      const before = v128.load(at - 4);
      rises = v128.bitselect(rises, i32x4.gt_s(after, before), i32x4.eq(after, before));
    }
    const falls = i32x4.bitmask(rises) ^ 15;
    if (falls !== 0 && k + ctz(falls) < count) return false;
  }
  return true;
}

/** Where the run of equal items that starts at `start` ends. */
export function runEnd(items: usize, start: i32, count: i32): i32 {
  const value = v128.load32_splat(items + 4 * start);
  let k = start;
  for (; k + 8 <= count; k += 8) {
    const at = items + 4 * k;
    if (v128.any_true(v128.or(v128.xor(v128.load(at), value), v128.xor(v128.load(at, 16), value)))) break;
  }
  for (; k < count; k += 4) {
    const differs = i32x4.bitmask(i32x4.ne(v128.load(items + 4 * k), value));
    if (differs !== 0) return min(count, k + ctz(differs));
  }
  return count;
}

/** Adds to `counts` how often each number from `first` on comes among the items from `start` up to `end`. */
export function countRuns(counts: usize, first: i32, items: usize, start: i32, end: i32): void {
  for (let next = start; start < end; start = next) {
    next = runEnd(items, start, end);
    const place = getI32(items, start) - first;
    setI32(counts, place, getI32(counts, place) + next - start);
  }
}
