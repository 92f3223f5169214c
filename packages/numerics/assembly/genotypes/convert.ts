// biome-ignore-all lint/correctness/noPrecisionLoss: the masks are 64-bit integers.
// Chooses samples from rows of genotypes, and converts rows between their forms.
import { getI32 } from "../memory";
import { DOSAGE_UNIT, LOW_BITS, MISSING_DOSAGE } from "./codes";

/** A dosage this near to a whole number is also a hard call, as in plink2. */
const MAX_CALL_DISTANCE = DOSAGE_UNIT / 10;

/** Joins runs of calls into a row. Each run is a first sample and a length of at most 28. */
export function gatherCalls(out: usize, stride: i32, row: usize, runs: usize, count: i32): void {
  const end = out + stride;
  let pending: u64 = 0;
  let bits: u64 = 0;
  for (const last = runs + 8 * count; runs < last; runs += 8) {
    const first = load<i32>(runs);
    const width = (load<u32>(runs, 4) as u64) << 1;
    const calls = load<u64>(row + (first >> 2)) >> (((first & 3) << 1) as u64);
    pending |= (calls & (((1 as u64) << width) - 1)) << bits;
    bits += width;
    store<u64>(out, pending);
    out += (bits >> 3) as usize;
    pending >>= bits & 56;
    bits &= 7;
  }
  memory.fill(out, 255, end - out);
  if (bits > 0) store<u8>(out, (pending | ((255 as u64) << bits)) as u8);
}

export function gatherDosages(out: usize, stride: i32, row: usize, samples: usize, count: i32): void {
  for (let i = 0; i < count; i++) store<u16>(out + 2 * i, load<u16>(row + 2 * getI32(samples, i)));
  memory.fill(out + 2 * count, 255, stride - 2 * count);
}

/** Makes the calls homozygous whose bit is set in `haploid`. */
export function doubleHaploidCalls(row: usize, stride: i32, haploid: usize): void {
  for (let at = 0; at < stride; at += 8) {
    let mask = load<u32>(haploid + (at >> 1)) as u64;
    mask = (mask | (mask << 16)) & 0x0000ffff0000ffff;
    mask = (mask | (mask << 8)) & 0x00ff00ff00ff00ff;
    mask = (mask | (mask << 4)) & 0x0f0f0f0f0f0f0f0f;
    mask = (mask | (mask << 2)) & 0x3333333333333333;
    mask = (mask | (mask << 1)) & LOW_BITS;
    const calls = load<u64>(row + at);
    store<u64>(row + at, calls + (calls & ~(calls >> 1) & mask));
  }
}

export function doubleHaploidDosages(row: usize, samples: i32, haploid: usize): void {
  for (let i = 0; i < samples; i++) {
    const dosage = load<u16>(row + 2 * i) as i32;
    const shift = ((load<u8>(haploid + (i >> 3)) as i32) >> (i & 7)) & 1;
    if (dosage <= DOSAGE_UNIT) store<u16>(row + 2 * i, dosage << shift);
  }
}

/** `stride` is that of `out`. */
export function callsToDosages(out: usize, stride: i32, row: usize): void {
  for (let i = 0; i < stride >> 1; i++) {
    const call = ((load<u8>(row + (i >> 2)) as i32) >> ((i & 3) << 1)) & 3;
    store<u16>(out + 2 * i, call === 3 ? MISSING_DOSAGE : call * DOSAGE_UNIT);
  }
}

/** `stride` is that of `out`. A dosage that is far from a whole number gives a missing call. */
export function dosagesToCalls(out: usize, stride: i32, row: usize, samples: i32): void {
  memory.fill(out, 255, stride);
  const places = i16x8(1, 4, 16, 64, 1, 4, 16, 64);
  for (let i = 0; i < samples; i += 8) {
    const raised = i16x8.add_sat_u(v128.load(row + 2 * i), i16x8.splat(MAX_CALL_DISTANCE as i16));
    const excess = v128.and(raised, i16x8.splat((DOSAGE_UNIT - 1) as i16));
    const isFar = i16x8.gt_s(excess, i16x8.splat((2 * MAX_CALL_DISTANCE) as i16));
    const calls = v128.or(i16x8.shr_u(raised, 14), i16x8.shr_u(isFar, 14));
    const pairs = i32x4.dot_i16x8_s(calls, places);
    const bytes = v128.or(pairs, i64x2.shr_u(pairs, 32));
    v128.store8_lane(out + (i >> 2), bytes, 0);
    v128.store8_lane(out + (i >> 2) + 1, bytes, 8);
  }
}

/** Sets the heterozygous calls of the first `samples` to missing. */
export function maskHeterozygotes(row: usize, samples: i32): void {
  for (; samples > 0; samples -= 32, row += 8) {
    const mask = samples >= 32 ? LOW_BITS : LOW_BITS >> ((64 - 2 * samples) as u64);
    const calls = load<u64>(row);
    store<u64>(row, calls | ((calls & mask) << 1));
  }
}

/**
 * Gives a byte for each sample, with its calls in the four rows from `first` on. Rows from `variants` on count as
 * missing. It reads `bytes` of each row, a multiple of 16.
 */
export function interleaveCalls(
  out: usize,
  rows: usize,
  stride: i32,
  bytes: i32,
  first: i32,
  variants: i32,
): void {
  const none = i8x16.splat(-1);
  const even = i8x16.splat(0x33);
  const low = i8x16.splat(0x0f);
  rows += first * stride;
  const left = variants - first;
  for (const end = rows + bytes; rows < end; rows += 16, out += 64) {
    const row0 = left > 0 ? v128.load(rows) : none;
    const row1 = left > 1 ? v128.load(rows + stride) : none;
    const row2 = left > 2 ? v128.load(rows + 2 * stride) : none;
    const row3 = left > 3 ? v128.load(rows + 3 * stride) : none;
    const a = v128.bitselect(row0, i32x4.shl(row1, 2), even);
    const b = v128.bitselect(i32x4.shr_u(row0, 2), row1, even);
    const c = v128.bitselect(row2, i32x4.shl(row3, 2), even);
    const d = v128.bitselect(i32x4.shr_u(row2, 2), row3, even);
    const sample0 = v128.bitselect(a, i32x4.shl(c, 4), low);
    const sample1 = v128.bitselect(b, i32x4.shl(d, 4), low);
    const sample2 = v128.bitselect(i32x4.shr_u(a, 4), c, low);
    const sample3 = v128.bitselect(i32x4.shr_u(b, 4), d, low);
    storeZipped(out, zipLow(sample0, sample1), zipLow(sample2, sample3));
    storeZipped(out + 32, zipHigh(sample0, sample1), zipHigh(sample2, sample3));
  }
}

function zipLow(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function zipHigh(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

function storeZipped(out: usize, a: v128, b: v128): void {
  v128.store(out, v128.shuffle<i16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11));
  v128.store(out, v128.shuffle<i16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15), 16);
}
