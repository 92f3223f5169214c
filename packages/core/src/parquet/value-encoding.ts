// Chooses between a dictionary and plain values for a column, and finds its bounds.
import type { ByteWriter } from "./byte-writer.js";
import type { ColumnBuilder } from "./column-builder.js";
import { widthFor } from "./hybrid.js";
import type { TextDictionary } from "./text-dictionary.js";

export interface Dictionary {
  readonly size: number;
  /** The entries, as plain values. */
  readonly page: Uint8Array;
  readonly codes: Int32Array;
}

export interface ValueEncoding {
  /** Without one, the values are stored plain. */
  readonly dictionary?: Dictionary;
  /** The minimum and maximum, as Parquet's statistics hold them. */
  readonly bounds?: readonly [Uint8Array, Uint8Array];
}

/** Integers this close together are their own codes, which saves hashing them. */
const MAX_DIRECT_SPAN = 4096;
const MAX_UNUSED_ENTRIES = 32;
const MAX_HASHED_ENTRIES = 65_536;
const MAX_BOUND_BYTES = 256;

/** Shared by all columns, since each is written before the next is encoded. */
let sharedCodes = new Int32Array(0);
let sharedEntries = new Int32Array(0);
let sharedSlots = new Int32Array(0);

/** With `repeated`, each value will be written many times, so a dictionary is always smaller. */
export function chooseEncoding(column: ColumnBuilder, repeated: boolean): ValueEncoding {
  const { kind, values } = column;
  if (values === 0) return {};
  if (kind === "string") return encodeText(column, repeated);
  if (sharedCodes.length < values) sharedCodes = new Int32Array(2 * values);
  const maxEntries = repeated ? values : Math.min(MAX_HASHED_ENTRIES, values >> 1);
  if (kind !== "int32") return { dictionary: hashNumbers(column, maxEntries), bounds: numberBounds(column) };
  const [min, max] = integerRange(column.words, values);
  const direct = max - min < Math.min(MAX_DIRECT_SPAN, values >> 5);
  return {
    dictionary: direct ? rangeDictionary(min, max, column) : hashNumbers(column, maxEntries),
    bounds: [bytesOf(Int32Array.of(min)), bytesOf(Int32Array.of(max))],
  };
}

export function writePlain(out: ByteWriter, column: ColumnBuilder, start: number, end: number): void {
  const { words, stride, dictionary } = column;
  if (column.kind !== "string") {
    out.append(bytesOf(words.subarray(start * stride, end * stride)));
    return;
  }
  const { bytes, starts } = dictionary;
  // Text without a dictionary is mostly new in each row, and entries that were added in turn lie side by side.
  for (let i = start; i < end; ) {
    const first = words[i++];
    let next = first + 1;
    for (; i < end && words[i] === next; i++) next++;
    out.append(bytes.subarray(starts[first], starts[next]));
  }
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function encodeText({ dictionary, values, words }: ColumnBuilder, repeated: boolean): ValueEncoding {
  const { size, bytes, starts } = dictionary;
  const [min, max] = textRange(dictionary);
  const bounds = [dictionary.entry(min).slice(), dictionary.entry(max).slice()] as const;
  const useDictionary = repeated || size <= values / 2;
  return {
    dictionary: useDictionary ? { size, page: bytes.subarray(0, starts[size]), codes: words } : undefined,
    bounds: bounds.every((bound) => bound.length <= MAX_BOUND_BYTES) ? bounds : undefined,
  };
}

// The long loops stand in small functions, because V8 compiles a loop with all that follows it, and often more than once.

function textRange(dictionary: TextDictionary): [number, number] {
  let min = 0;
  let max = 0;
  for (let code = 1; code < dictionary.size; code++) {
    if (dictionary.precedes(max, code)) max = code;
    else if (dictionary.precedes(code, min)) min = code;
  }
  return [min, max];
}

/** Both are NaN if any number is. */
function floatRange(numbers: Float32Array | Float64Array, count: number): [number, number] {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < count; i++) {
    const value = numbers[i];
    if (Number.isNaN(value)) return [value, value];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return [min, max];
}

function integerRange(words: Int32Array, count: number): [number, number] {
  let min = words[0];
  let max = min;
  for (let i = 1; i < count; i++) {
    const value = words[i];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return [min, max];
}

function rangeDictionary(least: number, max: number, { words, values }: ColumnBuilder): Dictionary {
  // From zero, the values are their own codes. That is worth a few entries, where it makes the codes no wider.
  const isNearZero =
    least > 0 && least <= MAX_UNUSED_ENTRIES && widthFor(max + 1) === widthFor(max - least + 1);
  const min = isNearZero ? 0 : least;
  const size = max - min + 1;
  const entries = new Int32Array(size).map((_, code) => min + code);
  const codes = min === 0 ? words : sharedCodes;
  if (min !== 0) for (let i = 0; i < values; i++) codes[i] = words[i] - min;
  return { size, page: bytesOf(entries), codes };
}

/** A dictionary of the values by their bits, unless there are more than `maxEntries` different ones. */
function hashNumbers({ words, values, stride }: ColumnBuilder, maxEntries: number): Dictionary | undefined {
  const slotCount = 2 ** (33 - Math.clz32(maxEntries));
  if (sharedSlots.length < slotCount) sharedSlots = new Int32Array(slotCount);
  if (sharedEntries.length < maxEntries * stride) sharedEntries = new Int32Array(maxEntries * stride);
  const size = findCodes(words, values, stride, sharedSlots.subarray(0, slotCount).fill(0), maxEntries);
  if (size < 0) return undefined;
  return { size, page: bytesOf(sharedEntries.subarray(0, size * stride)), codes: sharedCodes };
}

/** Fills the shared codes and entries, and gives the number of entries, or -1 if there are too many. */
function findCodes(
  words: Int32Array,
  count: number,
  stride: number,
  slots: Int32Array,
  maxEntries: number,
): number {
  const [codes, entries] = [sharedCodes, sharedEntries];
  const mask = slots.length - 1;
  const shift = Math.clz32(mask);
  const last = stride - 1;
  let size = 0;
  for (let i = 0; i < count; i++) {
    const low = words[i * stride];
    const high = words[i * stride + last];
    let slot = (Math.imul(low, 0x9e3779b1) + Math.imul(high, 0x85ebca6a)) >>> shift;
    let code = slots[slot] - 1;
    while (code >= 0 && (entries[code * stride] !== low || entries[code * stride + last] !== high)) {
      slot = (slot + 1) & mask;
      code = slots[slot] - 1;
    }
    if (code < 0) {
      if (size === maxEntries) return -1;
      code = size++;
      slots[slot] = size;
      entries[code * stride] = low;
      entries[code * stride + last] = high;
    }
    codes[i] = code;
  }
  return size;
}

function numberBounds({ kind, words, floats, doubles, values }: ColumnBuilder): ValueEncoding["bounds"] {
  if (kind === "int64") {
    const precedes = (a: number, b: number): boolean =>
      words[a + 1] === words[b + 1] ? words[a] >>> 0 < words[b] >>> 0 : words[a + 1] < words[b + 1];
    let min = 0;
    let max = 0;
    for (let at = 2; at < 2 * values; at += 2) {
      if (precedes(max, at)) max = at;
      else if (precedes(at, min)) min = at;
    }
    return [bytesOf(words.slice(min, min + 2)), bytesOf(words.slice(max, max + 2))];
  }
  const [min, max] = floatRange(kind === "float32" ? floats : doubles, values);
  // Bounds that left out a NaN would let a reader skip its row.
  if (Number.isNaN(min)) return undefined;
  const Storage = kind === "float32" ? Float32Array : Float64Array;
  // The format wants a bound of zero to cover both of its signs.
  return [bytesOf(Storage.of(min || -0)), bytesOf(Storage.of(max || 0))];
}
