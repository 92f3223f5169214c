// Numbers as HDF5 stores them. Up to 15 items past the input are read, and as many past the output are written,
// unless a function says otherwise.
import { setI32 } from "../memory";

function lowBytes(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function highBytes(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

function lowPairs(a: v128, b: v128): v128 {
  return i16x8.shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

function highPairs(a: v128, b: v128): v128 {
  return i16x8.shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

/** Makes `count` words from four planes of as many bytes: all the lowest bytes, then all the next. */
export function joinBytePlanes(out: usize, planes: usize, count: i32): void {
  for (let end = planes + count; planes < end; planes += 16, out += 64) {
    const first = v128.load(planes);
    const second = v128.load(planes + count);
    const third = v128.load(planes + 2 * count);
    const fourth = v128.load(planes + 3 * count);
    v128.store(out, lowPairs(lowBytes(first, second), lowBytes(third, fourth)));
    v128.store(out, highPairs(lowBytes(first, second), lowBytes(third, fourth)), 16);
    v128.store(out, lowPairs(highBytes(first, second), highBytes(third, fourth)), 32);
    v128.store(out, highPairs(highBytes(first, second), highBytes(third, fourth)), 48);
  }
}

/** Makes `count` items of 64 bits from their low and their high words. */
export function joinWords(out: usize, lows: usize, highs: usize, count: i32): void {
  for (let k = 0; k < count; k += 4) {
    const low = v128.load(lows + 4 * k);
    const high = v128.load(highs + 4 * k);
    v128.store(out + 8 * k, i32x4.shuffle(low, high, 0, 4, 1, 5));
    v128.store(out + 8 * k, i32x4.shuffle(low, high, 2, 6, 3, 7), 16);
  }
}

/** Turns 64-bit integers into 32-bit ones, exactly `count` of them. False if one is negative or does not fit. */
export function narrowInt64(out: usize, items: usize, count: i32): bool {
  let bits: u64 = 0;
  for (let k = 0; k < count; k++) {
    const item = load<u64>(items + 8 * k);
    setI32(out, k, item as i32);
    bits |= item;
  }
  return bits >> 31 === 0;
}
