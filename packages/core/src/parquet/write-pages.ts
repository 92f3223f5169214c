// Cuts a column into Parquet's data pages (version 1, which every reader knows).

import { limitExceeded } from "../errors.js";
import { ByteWriter } from "./byte-writer.js";
import type { ColumnBuilder } from "./column-builder.js";
import { type Codes, packBits, widthFor, writeHybrid, writeRun } from "./hybrid.js";
import { rowStarts } from "./row-picker.js";
import { type Dictionary, writePlain } from "./value-encoding.js";

export interface Page {
  readonly entries: number;
  /** Valid until the next page is asked for. */
  readonly body: Uint8Array;
}

const PAGE_ENTRIES = 1 << 19;
/** The items of one row's list, times its repeats. They must share a page. */
const MAX_REPEATED_ITEMS = 2 ** 28;

const body = new ByteWriter();

/** The pages of a column whose rows are each written once. */
export function* plainPages(column: ColumnBuilder, dictionary?: Dictionary): Generator<Page> {
  const { definitions, repetitions, present, list, entries } = column;
  for (let start = 0, firstValue = 0; start < entries; ) {
    let end = Math.min(entries, start + PAGE_ENTRIES);
    while (list && end < entries && repetitions[end] === 1) end++;
    const full = column.values === entries;
    const endValue = full
      ? end
      : end === entries
        ? column.values
        : firstValue + countOf(definitions, present, start, end);
    body.length = 0;
    if (list) writeLevels(() => writeHybrid(body, repetitions, start, end, 1));
    writeLevels(() => {
      if (full || column.kind === "boolean") writeRun(body, present, end - start, 1);
      else writeHybrid(body, definitions, start, end, list ? 2 : 1);
    });
    if (column.kind === "boolean") packBits(body, definitions, start, end, 1);
    else if (dictionary) writeHybrid(body, dictionary.codes, firstValue, endValue, startCodes(dictionary));
    else writePlain(body, column, firstValue, endValue);
    yield { entries: end - start, body: body.view() };
    start = end;
    firstValue = endValue;
  }
}

/** The pages of a column whose rows are each written `times` times, mostly as one run a row. */
export function* repeatedPages(
  column: ColumnBuilder,
  times: number,
  dictionary?: Dictionary,
): Generator<Page> {
  const { definitions, repetitions, list, rows } = column;
  const { entries, values } = rowStarts(column);
  for (let start = 0; start < rows; ) {
    let end = start + 1;
    while (end < rows && (entries[end + 1] - entries[start]) * times <= 2 * PAGE_ENTRIES) end++;
    const count = (entries[end] - entries[start]) * times;
    if (count > MAX_REPEATED_ITEMS) {
      throw limitExceeded("repeated for each sample, a list has", MAX_REPEATED_ITEMS, "items", {
        remedy: "Select fewer columns or samples.",
      });
    }
    const write = (codes: Codes, starts: Int32Array, width: number): void =>
      writeRepeated(codes, starts.subarray(start, end + 1), times, width);
    body.length = 0;
    if (list) writeLevels(() => write(repetitions, entries, 1));
    if (column.kind === "boolean") {
      writeLevels(() => writeRun(body, 1, count, 1));
      writeRepeatedBits(definitions.subarray(start, end), times);
    } else writeLevels(() => write(definitions, entries, list ? 2 : 1));
    if (dictionary) write(dictionary.codes, values, startCodes(dictionary));
    yield { entries: count, body: body.view() };
    start = end;
  }
}

/** How many levels are `level`, which is the highest: 1 or 3. */
function countOf(levels: Uint8Array, level: number, start: number, end: number): number {
  const words = new DataView(levels.buffer, levels.byteOffset, levels.length);
  const shift = level >> 1;
  let count = 0;
  let i = start;
  for (; (end - i) % 4 > 0; i++) count += +(levels[i] === level);
  for (; i < end; i += 4) {
    const word = words.getInt32(i, true);
    // The multiplication adds up the four bytes in the top one.
    count += Math.imul(word & (word >> shift) & 0x01010101, 0x01010101) >> 24;
  }
  return count;
}

/** Levels are preceded by their length in bytes. */
function writeLevels(write: () => void): void {
  const start = body.length;
  body.uint32(0);
  write();
  new DataView(body.bytes.buffer).setUint32(start, body.length - start - 4, true);
}

function startCodes(dictionary: Dictionary): number {
  const width = widthFor(dictionary.size);
  body.byte(width);
  return width;
}

let pattern = new Int32Array(0);

/** Writes each row's codes, `codes[starts[row]..starts[row + 1]]`, `times` times over. */
function writeRepeated(codes: Codes, starts: Int32Array, times: number, width: number): void {
  let value = 0;
  let run = 0;
  for (let row = 0; row + 1 < starts.length; row++) {
    const from = starts[row];
    const length = starts[row + 1] - from;
    if (length === 0) continue;
    let alike = 1;
    while (alike < length && codes[from + alike] === codes[from]) alike++;
    if (alike < length || codes[from] !== value) {
      writeRun(body, value, run, width);
      value = codes[from];
      run = 0;
    }
    if (alike === length) {
      run += length * times;
      continue;
    }
    const count = length * times;
    if (pattern.length < count) pattern = new Int32Array(Math.max(count, 2 * pattern.length));
    pattern.set(codes.subarray(from, from + length));
    for (let filled = length; filled < count; filled *= 2)
      pattern.copyWithin(filled, 0, Math.min(filled, count - filled));
    // Only the last packed group of a page may be padded, so the odd codes go as runs of one.
    const packed = count & ~7;
    if (packed > 0) body.varint(packed / 4 + 1);
    packBits(body, pattern, 0, packed, width);
    for (let i = packed; i < count; i++) writeRun(body, pattern[i], 1, width);
  }
  writeRun(body, value, run, width);
}

function writeRepeatedBits(flags: Uint8Array, times: number): void {
  const size = Math.ceil((flags.length * times) / 8);
  body.reserve(size);
  const bits = body.bytes.subarray(body.length, body.length + size).fill(0);
  body.length += size;
  for (let row = flags.indexOf(1); row >= 0; row = flags.indexOf(1, row + 1)) {
    const end = (row + 1) * times;
    let bit = row * times;
    for (; bit < end && bit & 7; bit++) bits[bit >> 3] |= 1 << (bit & 7);
    bits.fill(0xff, bit >> 3, end >> 3);
    for (bit = Math.max(bit, end & ~7); bit < end; bit++) bits[bit >> 3] |= 1 << (bit & 7);
  }
}
