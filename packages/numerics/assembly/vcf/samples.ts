// Reads the sample columns of one VCF record, a FORMAT tag at a time, into Parquet's levels and values.
// A cursor is the offset from `text` at which a sample's next value starts, or -1 once it has no more.
import { getI32, setI32 } from "../memory";
import {
  byteAt,
  COLON,
  COMMA,
  columnEnds,
  DOT,
  joinDigits,
  LINE_FEED,
  loadDigits,
  matches,
  nonDigits,
  TAB,
  ZERO,
} from "./bytes";

const MAX_DIGITS: usize = 9;
/** Parquet's definition levels in a list. In a plain column, 0 is missing and 1 is a value. */
const MISSING_ITEM = 2;
const LIST_ITEM = 3;

/**
 * Sets the cursors of the `samples` columns that follow the tab at `from`. `places` has each one's place among the
 * cursors, or -1. Gives the offset at which the last column ends, or -1 if the line ends or is damaged before it.
 */
export function findSampleColumns(text: usize, from: i32, samples: i32, places: usize, cursors: usize): i32 {
  let start = from + 1;
  let sample = 0;
  let block = start;
  while (true) {
    const at = text + block;
    const low = (columnEnds(v128.load(at)) | (columnEnds(v128.load(at, 16)) << 16)) as u32;
    const high = (columnEnds(v128.load(at, 32)) | (columnEnds(v128.load(at, 48)) << 16)) as u32;
    let ends = (low as u64) | ((high as u64) << 32);
    for (; ends !== 0; ends &= ends - 1) {
      const end = block + (ctz(ends) as i32);
      const place = getI32(places, sample);
      if (place >= 0) setI32(cursors, place, end > start ? start : -1);
      if (++sample === samples) return end;
      if (byteAt(text + end) !== TAB) return -1;
      start = end + 1;
    }
    block += 64;
  }
}

/**
 * Reads integers from 0 to 999,999,999, or lists of them, and moves the cursors on. It stops at the first sample that
 * has anything else, and gives its number. `counts` gets the numbers of levels and of values that were written.
 */
export function readSampleIntegers(
  text: usize,
  cursors: usize,
  samples: i32,
  isList: bool,
  definitions: usize,
  repetitions: usize,
  values: usize,
  counts: usize,
): i32 {
  const present = isList ? LIST_ITEM : 1;
  const itemSeparator: u32 = isList ? COMMA : 256;
  let entry: usize = 0;
  let value = values;
  let sample = 0;
  for (; sample < samples; sample++) {
    const cursor = getI32(cursors, sample);
    const firstEntry = entry;
    const firstValue = value;
    store<u8>(repetitions + entry, 0);
    if (cursor < 0) {
      store<u8>(definitions + entry++, 0);
      continue;
    }
    let at = text + cursor;
    let next: u32 = 0;
    for (;;) {
      const word = loadDigits(at);
      // Eight digits or more count as none, and are read one by one.
      const bits = ctz(nonDigits(word)) & 56;
      let level = present;
      if (bits !== 0) {
        store<i32>(value, joinDigits(word, bits));
        value += 4;
        at += (bits >> 3) as usize;
      } else if (byteAt(at) === DOT) {
        at++;
        level = entry > firstEntry || byteAt(at) === COMMA ? MISSING_ITEM : 0;
      } else {
        const start = at;
        let number = 0;
        for (; byteAt(at) - ZERO <= 9; at++) number = 10 * number + byteAt(at) - ZERO;
        store<i32>(value, number);
        value += 4;
        next = ZERO;
        if (at === start || at - start > MAX_DIGITS) break;
      }
      store<u8>(definitions + entry++, level);
      next = byteAt(at++);
      if (next !== itemSeparator) break;
      store<u8>(repetitions + entry, 1);
    }
    if (next === COLON) setI32(cursors, sample, (at - text) as i32);
    else if (next <= LINE_FEED) setI32(cursors, sample, -1);
    else {
      entry = firstEntry;
      value = firstValue;
      break;
    }
  }
  store<i32>(counts, entry as i32);
  store<i32>(counts, ((value - values) >> 2) as i32, 4);
  return sample;
}

/** Like `readSampleIntegers`, for genotypes of up to three characters. A value holds them, the first in its lowest byte. */
export function readSampleGenotypes(
  text: usize,
  cursors: usize,
  samples: i32,
  definitions: usize,
  values: usize,
  counts: usize,
): i32 {
  let count = 0;
  let sample = 0;
  for (; sample < samples; sample++) {
    const cursor = getI32(cursors, sample);
    store<u8>(definitions + sample, cursor >= 0);
    if (cursor < 0) continue;
    const bytes = v128.load32_zero(text + cursor);
    const colons = matches(bytes, COLON);
    const length = ctz(colons | columnEnds(bytes));
    if (length === 0 || length > 3) break;
    setI32(values, count++, load<i32>(text + cursor) & ((1 << (8 * length)) - 1));
    setI32(cursors, sample, (colons >> length) & 1 ? cursor + length + 1 : -1);
  }
  store<i32>(counts, sample);
  store<i32>(counts, count, 4);
  return sample;
}
