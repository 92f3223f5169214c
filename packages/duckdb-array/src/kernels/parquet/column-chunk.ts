// Reads one flat numeric column of one row group. DuckDB reads every other kind of Parquet for us, but hands
// values over too slowly for work that JavaScript has to do on each of them.

import { fstatSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import type { NumberArray } from "@duckomics/duckdb-frame/engine";
import { deserializeTCompactProtocol, readVarInt } from "hyparquet/src/thrift.js";
import { type ArrayKind, gather } from "../entries.js";
import { isWithin } from "../ranges.js";
import { Scratch } from "../scratch.js";
import { decodeDeltas, decodeRuns, PADDING, type Reader, refuseCode } from "./encodings.js";

export const PHYSICAL_TYPES = { INT32: Int32Array, FLOAT: Float32Array, DOUBLE: Float64Array } as const;

export interface ColumnChunk {
  readonly offset: number;
  readonly bytes: number;
  readonly type: keyof typeof PHYSICAL_TYPES;
  readonly isOptional: boolean;
  readonly isCompressed: boolean;
}

// The numbers of parquet.thrift.
const PAGE = { data: 0, dictionary: 2, dataV2: 3 };
const ENCODING = { plain: 0, plainDictionary: 2, delta: 5, dictionary: 8 };

let decoder: { decodeSync(data: Uint8Array): Uint8Array } | null | undefined;

/** It is absent on platforms that have no prebuilt zstd. */
export function zstdDecoder(): typeof decoder {
  try {
    if (decoder === undefined)
      decoder = new (createRequire(import.meta.url)("@toondepauw/node-zstd").Decoder)();
  } catch {
    decoder = null;
  }
  return decoder;
}

const fileBytes = new Scratch();
const pageBytes = new Scratch();

/** The values, with `shift` added to integers. With nulls they come as doubles, and those as NaN. */
export function readColumn(
  descriptor: number,
  chunk: ColumnChunk,
  count: number,
  shift: number,
  scratch: Scratch,
): NumberArray {
  fileBytes.reset();
  const bytes = readChunk(descriptor, chunk);
  const Kind: ArrayKind = PHYSICAL_TYPES[chunk.type];
  const values = scratch.take(Kind, count);
  const file: Reader = { view: new DataView(bytes.buffer, 0, bytes.length), offset: 0 };
  let dictionary: NumberArray | undefined;
  let present: Int32Array | undefined;
  let stored = 0;
  for (let row = 0; row < count; ) {
    pageBytes.reset();
    const header = deserializeTCompactProtocol(file);
    const {
      field_1: kind,
      field_2: size,
      field_3: packedSize,
      field_5: v1,
      field_7: dictionaryHeader,
      field_8: v2,
    } = header;
    if (!(packedSize >= 0)) throw new Error("a page has a wrong header");
    const packed = bytes.subarray(file.offset, file.offset + packedSize);
    file.offset += packedSize;
    // Version 2 leaves the levels uncompressed.
    const page = inflate(
      packed,
      size,
      chunk.isCompressed && v2?.field_7 !== false ? (v2?.field_5 ?? 0) : packedSize,
    );
    if (kind === PAGE.dictionary) {
      if (!(dictionaryHeader?.field_1 <= size)) throw new Error("a page has a wrong header");
      dictionary = new Kind(dictionaryHeader.field_1);
      decodePlain(page, dictionary, shift);
    }
    if (kind !== PAGE.data && kind !== PAGE.dataV2) continue;

    const rows: number = (v2 ?? v1)?.field_1;
    if (!(rows >= 0 && row + rows <= count)) throw new Error("a page has too many values");
    let defined = rows;
    if (chunk.isOptional) {
      page.offset = v2 ? 0 : 4;
      const end = v2 ? v2.field_5 : 4 + page.view.getUint32(0, true);
      if (!isAllDefined({ ...page }, rows)) {
        present ??= new Int32Array(count).fill(1);
        const levels = present.subarray(row, row + rows);
        decodeRuns(page, 1, levels);
        defined = levels.reduce((a, b) => a + b, 0);
      }
      page.offset = end;
    }
    if (defined > 0)
      decodeValues(
        page,
        v2 ? v2.field_4 : v1.field_2,
        values.subarray(stored, stored + defined),
        shift,
        dictionary,
      );
    row += rows;
    stored += defined;
  }
  if (stored === count || !present) return values;
  const spread = scratch.take(Float64Array, count);
  for (let row = 0, k = 0; row < count; row++) spread[row] = present[row] ? values[k++] : Number.NaN;
  return spread;
}

function readChunk(descriptor: number, { offset, bytes: length }: ColumnChunk): Uint8Array {
  const isInFile = offset >= 0 && length >= 0 && offset + length <= fstatSync(descriptor).size;
  const bytes = isInFile ? fileBytes.take(Uint8Array, length) : undefined;
  if (!bytes || readSync(descriptor, bytes, 0, length, offset) < length) throw new Error("it ends too soon");
  return bytes;
}

/** A padded copy of the page, whose bytes from `plain` on are compressed. */
function inflate(packed: Uint8Array, size: number, plain: number): Reader {
  const rest = plain < packed.length ? zstdDecoder()?.decodeSync(packed.subarray(plain)) : undefined;
  if (plain + (rest?.length ?? 0) !== size) throw new Error("a page has the wrong size");
  const page = pageBytes.take(Uint8Array, size + PADDING);
  page.set(packed.subarray(0, plain));
  if (rest) page.set(rest, plain);
  return { view: new DataView(page.buffer, 0, page.length), offset: 0 };
}

/** Whether the definition levels are one run of ones. */
function isAllDefined(levels: Reader, rows: number): boolean {
  return readVarInt(levels) === 2 * rows && levels.view.getUint8(levels.offset) === 1;
}

function decodeValues(
  page: Reader,
  encoding: number,
  out: NumberArray,
  shift: number,
  dictionary?: NumberArray,
): void {
  if (encoding === ENCODING.plain) decodePlain(page, out, shift);
  else if (encoding === ENCODING.delta && out instanceof Int32Array) decodeDeltas(page, out, shift);
  else if (dictionary && (encoding === ENCODING.dictionary || encoding === ENCODING.plainDictionary)) {
    const width = page.view.getUint8(page.offset++);
    if (out instanceof Int32Array) decodeRuns(page, width, out, dictionary as Int32Array);
    else {
      const codes = pageBytes.take(Int32Array, out.length);
      decodeRuns(page, width, codes);
      if (!isWithin(codes, 0, dictionary.length)) refuseCode();
      gather(dictionary, codes, out);
    }
  } else throw new Error(`a page has the unexpected encoding ${encoding}`);
}

function decodePlain({ view, offset }: Reader, out: NumberArray, shift: number): void {
  if (offset + out.byteLength > view.byteLength - PADDING) throw new Error("a page has too few values");
  new Uint8Array(out.buffer, out.byteOffset, out.byteLength).set(
    new Uint8Array(view.buffer, offset, out.byteLength),
  );
  if (shift !== 0) for (let k = 0; k < out.length; k++) out[k] += shift;
}
