import type { Vector } from "@duckdb/node-bindings";
import {
  type BytesColumn,
  type Column,
  concatColumns,
  type ListColumn,
  sliceColumn,
} from "../columns/column.js";
import { type DataType, storageOf } from "../columns/data-type.js";
import { exactNumber } from "../columns/to-values.js";
import { api, duckdb } from "./library.js";
import { INLINE_OFFSET, MAX_INLINE, POINTER_OFFSET, STRING_BYTES } from "./string-layout.js";

/** Copies a DuckDB vector into typed arrays. */
export function readVector(vector: Vector, type: DataType, length: number): Column {
  const missing = readMissing(vector, length);
  const base = { type, length, missing };
  const Storage = storageOf(type);
  if (Storage) {
    const data = readData(vector, length * Storage.BYTES_PER_ELEMENT);
    return { ...base, layout: "fixed", values: new Storage(data.buffer, data.byteOffset, length) };
  }
  switch (type.kind) {
    case "list":
      return { ...base, layout: "list", ...readLists(vector, type, length, missing) };
    case "struct": {
      const children = type.fields.map((field, i) =>
        readVector(duckdb.struct_vector_get_child(vector, i), field.type, length),
      );
      return { ...base, layout: "struct", children };
    }
    case "other":
      return { ...base, layout: "boxed", values: readBoxed(vector, length) };
    default:
      return { ...base, layout: "bytes", ...readStrings(vector, length, missing) };
  }
}

function readData(vector: Vector, byteCount: number): Uint8Array {
  return byteCount === 0 ? new Uint8Array(0) : duckdb.vector_get_data(vector, byteCount);
}

function readWords(vector: Vector, count: number): Uint32Array {
  const data = readData(vector, count * 4);
  return new Uint32Array(data.buffer, data.byteOffset, count);
}

function readMissing(vector: Vector, length: number): Uint8Array | undefined {
  const validity = length > 0 && duckdb.vector_get_validity(vector, Math.ceil(length / 64) * 8);
  if (!validity) return undefined;
  let missing: Uint8Array | undefined;
  for (let byte = 0; byte * 8 < length; byte++) {
    if (validity[byte] === 0xff) continue;
    for (let row = byte * 8; row < Math.min(length, byte * 8 + 8); row++) {
      if (validity[byte] & (1 << (row & 7))) continue;
      missing ??= new Uint8Array(length);
      missing[row] = 1;
    }
  }
  return missing;
}

/** Strings of one Parquet page lie this close together, with a length or a short string between them. */
const MAX_GAP = 64;

function readStrings(
  vector: Vector,
  length: number,
  missing?: Uint8Array,
): Pick<BytesColumn, "offsets" | "bytes"> {
  const words = readWords(vector, length * 4);
  const raw = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
  const offsets = new Uint32Array(length + 1);
  for (let row = 0; row < length; row++)
    offsets[row + 1] = offsets[row] + (missing?.[row] ? 0 : words[row * 4]);
  const bytes = new Uint8Array(offsets[length]);
  const size = (row: number): number => offsets[row + 1] - offsets[row];
  const address = (row: number): number => words[row * 4 + 3] * 2 ** 32 + words[row * 4 + 2];

  // Each call across the binding costs more than copying a string, so neighbours are fetched together.
  // A gap smaller than a memory page between two strings is always readable.
  let run: Uint8Array = raw;
  let runStart = 0;
  let runEnd = 0;
  for (let row = 0; row < length; row++) {
    const count = size(row);
    let source: Uint8Array = raw;
    let from = row * STRING_BYTES + INLINE_OFFSET;
    if (count > MAX_INLINE) {
      if (address(row) < runStart || address(row) + count > runEnd) {
        runStart = address(row);
        runEnd = runStart + count;
        for (let next = row + 1; next < length; next++) {
          if (size(next) <= MAX_INLINE) continue;
          if (address(next) < runStart || address(next) > runEnd + MAX_GAP) break;
          runEnd = Math.max(runEnd, address(next) + size(next));
        }
        const pointer = raw.byteOffset + row * STRING_BYTES + POINTER_OFFSET;
        run = duckdb.get_data_from_pointer(raw.buffer as ArrayBuffer, pointer, runEnd - runStart);
      }
      source = run;
      from = address(row) - runStart;
    }
    if (count > 64) bytes.set(source.subarray(from, from + count), offsets[row]);
    else for (let k = 0, to = offsets[row]; k < count; k++) bytes[to + k] = source[from + k];
  }
  return { offsets, bytes };
}

function readLists(
  vector: Vector,
  type: Extract<DataType, { kind: "list" }>,
  length: number,
  missing?: Uint8Array,
): Pick<ListColumn, "offsets" | "items"> {
  const offsets = new Uint32Array(length + 1);
  if (type.length !== undefined) {
    for (let row = 1; row <= length; row++) offsets[row] = row * type.length;
    return { offsets, items: readVector(duckdb.array_vector_get_child(vector), type.item, offsets[length]) };
  }
  // Each entry is a 64-bit start and length, and entries may share or skip items.
  const entries = readWords(vector, length * 4);
  const all = readVector(
    duckdb.list_vector_get_child(vector),
    type.item,
    duckdb.list_vector_get_size(vector),
  );
  const runs: Column[] = [];
  let start = 0;
  let end = 0;
  for (let row = 0; row < length; row++) {
    const count = missing?.[row] ? 0 : entries[row * 4 + 2];
    offsets[row + 1] = offsets[row] + count;
    if (count > 0 && entries[row * 4] !== end) {
      runs.push(sliceColumn(all, start, end));
      start = end = entries[row * 4];
    }
    end += count;
  }
  return { offsets, items: concatColumns([...runs, sliceColumn(all, start, end)]) };
}

function readBoxed(vector: Vector, length: number): unknown[] {
  if (length === 0) return [];
  const { DuckDBLogicalType, DuckDBVector, JSDuckDBValueConverter } = api;
  const type = DuckDBLogicalType.create(duckdb.vector_get_column_type(vector)).asType();
  return DuckDBVector.create(vector, length, type)
    .toArray()
    .map((item) => {
      const value = JSDuckDBValueConverter(item, type, JSDuckDBValueConverter);
      return typeof value === "bigint" ? exactNumber(value) : value;
    });
}
