// Parquet's delta packing and dictionaries, for writing. Up to 16 bytes past the output are written.
import { getI32, setI32 } from "../memory";

/** The smallest that the format allows, so that one large step, as from one cell to the next, widens few values. */
const BLOCK = 128;
const MINIBLOCKS = 4;
const MINIBLOCK = BLOCK / MINIBLOCKS;
/** 2^64 over the golden ratio, a multiplier that spreads keys evenly. */
const GOLDEN_RATIO: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
/** The deltas of one block. */
const DELTAS = memory.data(4 * BLOCK, 16);

function writeVarint(out: usize, value: u32): usize {
  for (; value > 127; value >>= 7) store<u8>(out++, value | 128);
  store<u8>(out, value);
  return out + 1;
}

function writeZigzag(out: usize, value: i32): usize {
  return writeVarint(out, (value << 1) ^ (value >> 31));
}

function minOfLanes(four: v128): i32 {
  const two = i32x4.min_s(four, i32x4.shuffle(four, four, 2, 3, 0, 1));
  return min(i32x4.extract_lane(two, 0), i32x4.extract_lane(two, 1));
}

function bitsOfLanes(four: v128): i32 {
  const two = v128.or(four, i32x4.shuffle(four, four, 2, 3, 0, 1));
  return i32x4.extract_lane(two, 0) | i32x4.extract_lane(two, 1);
}

/** The least of some items, which must be at least one. With a `flip` of -1, the greatest. */
export function extremeInt32(items: usize, count: i32, flip: i32): i32 {
  const flips = i32x4.splat(flip);
  let least = i32x4.splat(i32.MAX_VALUE);
  let k = 0;
  for (; k + 4 <= count; k += 4) least = i32x4.min_s(least, v128.xor(v128.load(items + 4 * k), flips));
  for (; k < count; k++) least = i32x4.min_s(least, i32x4.splat(getI32(items, k) ^ flip));
  return minOfLanes(least) ^ flip;
}

/** Packs a miniblock in 1 to 15 bits each, by joining neighbours until eight values fill `width` bytes. */
function packNarrow(out: usize, items: usize, width: i32): void {
  const lowHalves = i64x2.splat(0xffffffff);
  for (let end = items + 4 * MINIBLOCK; items < end; items += 32, out += width) {
    const eight = i16x8.narrow_i32x4_u(v128.load(items), v128.load(items, 16));
    const twos = v128.or(v128.and(eight, i32x4.splat(0xffff)), i32x4.shl(i32x4.shr_u(eight, 16), width));
    const fours = v128.or(v128.and(twos, lowHalves), i64x2.shl(i64x2.shr_u(twos, 32), 2 * width));
    const high = i64x2.extract_lane(fours, 1) as u64;
    store<u64>(out, i64x2.extract_lane(fours, 0) | (high << (4 * width)));
    store<u64>(out, high >> (64 - 4 * width), 8);
  }
}

function packWide(out: usize, items: usize, width: i32): void {
  let word: u64 = 0;
  for (let k = 0, filled = 0; k < MINIBLOCK; k++) {
    word |= (load<u32>(items + 4 * k) as u64) << filled;
    filled += width;
    if (filled < 32) continue;
    store<u32>(out, word as u32);
    out += 4;
    word >>= 32;
    filled -= 32;
  }
}

/** DELTA_BINARY_PACKED of at least one item. Differences wrap at 32 bits, as the format says. Gives the end. */
export function encodeDeltas(out: usize, items: usize, count: i32): usize {
  out = writeZigzag(writeVarint(writeVarint(writeVarint(out, BLOCK), MINIBLOCKS), count), load<i32>(items));
  for (let start = 1; start < count; start += BLOCK) {
    const length = min(BLOCK, count - start);
    for (let k = 0, at = items + 4 * start; k < length; k += 4, at += 16)
      v128.store(DELTAS + 4 * k, i32x4.sub(v128.load(at), v128.load(at - 4)));
    const least = extremeInt32(DELTAS, length, 0);
    for (let k = length; k < BLOCK; k++) setI32(DELTAS, k, least);
    const widths = writeZigzag(out, least);
    out = widths + MINIBLOCKS;
    for (let mini = 0; mini < MINIBLOCKS; mini++) {
      const first = DELTAS + 4 * MINIBLOCK * mini;
      let bits = i32x4.splat(0);
      for (let at = first; at < first + 4 * MINIBLOCK; at += 16) {
        const four = i32x4.sub(v128.load(at), i32x4.splat(least));
        v128.store(at, four);
        bits = v128.or(bits, four);
      }
      const width = 32 - clz(bitsOfLanes(bits));
      store<u8>(widths + mini, width);
      if (width > 15) packWide(out, first, width);
      else if (width > 0) packNarrow(out, first, width);
      out += (MINIBLOCK / 8) * width;
    }
  }
  return out;
}

function findCodes<Bits>(
  codes: usize,
  entries: usize,
  maxEntries: i32,
  slots: usize,
  slotBits: i32,
  items: usize,
  count: i32,
): i32 {
  const mask = (1 << slotBits) - 1;
  let size = 0;
  for (let k = 0; k < count; k++) {
    const item = load<Bits>(items + sizeof<Bits>() * k);
    let slot = (((item as u64) * GOLDEN_RATIO) >> (64 - slotBits)) as i32;
    let code = getI32(slots, slot) - 1;
    while (code < 0 || load<Bits>(entries + sizeof<Bits>() * code) !== item) {
      if (code >= 0) slot = (slot + 1) & mask;
      else if (size === maxEntries) return 0;
      else {
        store<Bits>(entries + sizeof<Bits>() * size, item);
        setI32(slots, slot, ++size);
      }
      code = getI32(slots, slot) - 1;
    }
    setI32(codes, k, code);
  }
  return size;
}

/**
 * Lists the different items of 4 or 8 bytes in `entries`, and gives each item its 32-bit code. `slots` is a hash
 * table of zeros. Gives the number of entries, or 0 if there would be more than `maxEntries`.
 */
export function buildDictionary(
  codes: usize,
  entries: usize,
  maxEntries: i32,
  slots: usize,
  slotBits: i32,
  items: usize,
  itemBytes: i32,
  count: i32,
): i32 {
  return itemBytes === 8
    ? findCodes<u64>(codes, entries, maxEntries, slots, slotBits, items, count)
    : findCodes<u32>(codes, entries, maxEntries, slots, slotBits, items, count);
}

/** Turns 32-bit items below 256 into bytes, in place. */
export function narrowToBytes(items: usize, count: i32): void {
  for (let k = 0; k < count; k += 16) {
    const at = items + 4 * k;
    const low = i16x8.narrow_i32x4_u(v128.load(at), v128.load(at, 16));
    const high = i16x8.narrow_i32x4_u(v128.load(at, 32), v128.load(at, 48));
    v128.store(items + k, i8x16.narrow_i16x8_u(low, high));
  }
}
