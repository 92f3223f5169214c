// Parquet's two integer encodings, decoded straight into typed arrays. Their input must be followed by
// `PADDING` readable bytes, since bits are fetched a word at a time.
import { readVarInt, readZigZagBigInt } from "hyparquet/src/thrift.js";

export const PADDING = 8;

export interface Reader {
  readonly view: DataView;
  offset: number;
}

/** RLE and bit-packed runs, as dictionary codes and definition levels are stored. */
export function decodeRuns(reader: Reader, width: number, out: Int32Array, dictionary?: Int32Array): void {
  const { view } = reader;
  for (let at = 0; at < out.length; ) {
    const header = readVarInt(reader);
    const count = header & 1 ? 8 * (header >>> 1) : header >>> 1;
    const end = Math.min(out.length, at + count);
    if (header & 1) {
      if (dictionary && width <= 25) unpackCodes(view, reader.offset, width, dictionary, out, at, end);
      else {
        for (let k = at; k < end; k++) {
          const code = bitsAt(view, reader.offset, (k - at) * width, width);
          out[k] = dictionary ? dictionary[code] : code;
        }
      }
      reader.offset += (count / 8) * width;
    } else {
      const code = bitsAt(view, reader.offset, 0, width);
      out.fill(dictionary ? dictionary[code] : code, at, end);
      reader.offset += (width + 7) >>> 3;
    }
    at = end;
  }
}

/** Up to 25 bits lie within one word, wherever they start. */
function unpackCodes(
  view: DataView,
  offset: number,
  width: number,
  dictionary: Int32Array,
  out: Int32Array,
  start: number,
  end: number,
): void {
  const mask = (1 << width) - 1;
  let k = start;
  let bit = 0;
  if (width <= 7) {
    for (; k + 4 <= end; k += 4, bit += 4 * width) {
      const word = view.getInt32(offset + (bit >>> 3), true) >> (bit & 7);
      out[k] = dictionary[word & mask];
      out[k + 1] = dictionary[(word >> width) & mask];
      out[k + 2] = dictionary[(word >> (2 * width)) & mask];
      out[k + 3] = dictionary[(word >> (3 * width)) & mask];
    }
  }
  for (; k < end; k++, bit += width)
    out[k] = dictionary[(view.getInt32(offset + (bit >>> 3), true) >> (bit & 7)) & mask];
}

function bitsAt(view: DataView, offset: number, bit: number, width: number): number {
  const at = offset + (bit >>> 3);
  const shift = bit & 7;
  const word = (view.getInt32(at, true) >>> shift) | (shift > 0 ? view.getUint8(at + 4) << (32 - shift) : 0);
  return width >= 32 ? word : word & ~(-1 << width);
}

/** DELTA_BINARY_PACKED, with `shift` added to each value. Arithmetic wraps at 32 bits, as the format says. */
export function decodeDeltas(reader: Reader, out: Int32Array, shift: number): void {
  const { view } = reader;
  const blockSize = readVarInt(reader);
  const miniblocks = readVarInt(reader);
  const size = blockSize / miniblocks;
  if (readVarInt(reader) !== out.length || !(size >= 8 && size % 8 === 0))
    throw new Error("a page has a wrong header");
  const readSigned = (): number => Number(BigInt.asIntN(32, readZigZagBigInt(reader)));
  out[0] = readSigned() + shift;
  for (let at = 1; at < out.length; ) {
    const least = readSigned();
    const widths = reader.offset;
    reader.offset += miniblocks;
    for (let mini = 0; mini < miniblocks && at < out.length; mini++) {
      const width = view.getUint8(widths + mini);
      const end = Math.min(out.length, at + size);
      if (width <= 25) addDeltas(view, reader.offset, width, least, out, at, end);
      else
        for (let k = at; k < end; k++)
          out[k] = out[k - 1] + least + bitsAt(view, reader.offset, (k - at) * width, width);
      reader.offset += (size / 8) * width;
      at = end;
    }
  }
}

function addDeltas(
  view: DataView,
  offset: number,
  width: number,
  least: number,
  out: Int32Array,
  start: number,
  end: number,
): void {
  const mask = (1 << width) - 1;
  let value = out[start - 1];
  let k = start;
  let bit = 0;
  if (width <= 12) {
    for (; k + 2 <= end; k += 2, bit += 2 * width) {
      const word = view.getInt32(offset + (bit >>> 3), true) >> (bit & 7);
      value = (value + least + (word & mask)) | 0;
      out[k] = value;
      value = (value + least + ((word >> width) & mask)) | 0;
      out[k + 1] = value;
    }
  } else if (width <= 16) {
    // Sorted indices that start again with each line take these widths. Four fit two words.
    for (; k + 4 <= end; k += 4, bit += 4 * width) {
      const at = offset + (bit >>> 3);
      const shift = bit & 7;
      const low = view.getInt32(at, true) >>> shift;
      const high = view.getInt32(at + 4, true);
      const first = low | ((high << 1) << (31 - shift));
      const second = ((first >>> 1) >>> (2 * width - 1)) | ((high >>> shift) << (32 - 2 * width));
      value = (value + least + (first & mask)) | 0;
      out[k] = value;
      value = (value + least + ((first >>> width) & mask)) | 0;
      out[k + 1] = value;
      value = (value + least + (second & mask)) | 0;
      out[k + 2] = value;
      value = (value + least + ((second >>> width) & mask)) | 0;
      out[k + 3] = value;
    }
  }
  for (; k < end; k++, bit += width) {
    value = (value + least + ((view.getInt32(offset + (bit >>> 3), true) >> (bit & 7)) & mask)) | 0;
    out[k] = value;
  }
}
