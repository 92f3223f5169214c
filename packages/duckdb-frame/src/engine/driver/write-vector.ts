import type { Vector } from "@duckdb/node-bindings";
import { DuckomicsError, invalid } from "@duckomics/core";
import { type BytesColumn, type Column, type ListColumn, sliceColumn } from "../columns/column.js";
import { storageOf, type TypedArray, typeLabel } from "../columns/data-type.js";
import { duckdb } from "./library.js";
import { INLINE_OFFSET, MAX_INLINE, STRING_BYTES } from "./string-layout.js";

/** Copies rows `start` to `end` (excluded) of a column to the head of a DuckDB vector. */
export function writeVector(vector: Vector, column: Column, start: number, end: number): void {
  if (start === end) return;
  // The bindings copy memory unchecked, so a column that misstates itself must stop here.
  if (end > capacityOf(column)) {
    throw invalid(`A ${typeLabel(column.type)} column does not hold what it states.`);
  }
  switch (column.layout) {
    case "fixed":
      writeData(vector, column.values.subarray(start, end));
      break;
    case "bytes":
      writeStrings(vector, column, start, end);
      break;
    case "list":
      writeLists(vector, column, start, end);
      break;
    case "struct":
      for (const [i, child] of column.children.entries()) {
        const member = inheritMissing(sliceColumn(child, start, end), column.missing?.subarray(start, end));
        writeVector(duckdb.struct_vector_get_child(vector, i), member, 0, end - start);
      }
      break;
    case "boxed":
      throw new DuckomicsError("UNSUPPORTED", `Values of type ${typeLabel(column.type)} cannot be loaded.`, {
        remedy: "Cast the column to text or to a number first.",
      });
  }
  if (column.missing) writeMissing(vector, column.missing.subarray(start, end));
}

function capacityOf(column: Column): number {
  if (column.layout === "fixed") {
    return column.values.BYTES_PER_ELEMENT === storageOf(column.type)?.BYTES_PER_ELEMENT
      ? column.values.length
      : 0;
  }
  return "offsets" in column ? column.offsets.length - 1 : column.length;
}

/** DuckDB expects the members of a missing struct to be missing too. */
function inheritMissing(member: Column, missing?: Uint8Array): Column {
  if (!missing) return member;
  return { ...member, missing: missing.map((flag, row) => flag | (member.missing?.[row] ?? 0)) };
}

function writeData(vector: Vector, values: TypedArray): void {
  // The bindings do not read shared memory.
  const { buffer, byteOffset, byteLength } = values.buffer instanceof ArrayBuffer ? values : values.slice();
  duckdb.copy_data_to_vector(vector, 0, buffer as ArrayBuffer, byteOffset, byteLength);
}

function writeMissing(vector: Vector, missing: Uint8Array): void {
  const first = missing.indexOf(1);
  if (first < 0) return;
  const validity = new Uint8Array(Math.ceil(missing.length / 64) * 8).fill(0xff);
  for (let row = first; row < missing.length; row++) validity[row >> 3] ^= missing[row] << (row & 7);
  duckdb.vector_ensure_validity_writable(vector);
  duckdb.copy_data_to_vector_validity(vector, 0, validity.buffer, 0, validity.length);
}

function writeStrings(
  vector: Vector,
  { bytes, offsets, missing }: BytesColumn,
  start: number,
  end: number,
): void {
  const raw = new Uint8Array((end - start) * STRING_BYTES);
  const long: number[] = [];
  for (let row = start, at = 0; row < end; row++, at += STRING_BYTES) {
    if (missing?.[row]) continue;
    const from = offsets[row];
    const count = offsets[row + 1] - from;
    if (count > MAX_INLINE) long.push(row);
    else {
      raw[at] = count;
      for (let k = 0; k < count; k++) raw[at + INLINE_OFFSET + k] = bytes[from + k];
    }
  }
  writeData(vector, raw);
  for (const row of long) {
    duckdb.vector_assign_string_element_len(
      vector,
      row - start,
      bytes.subarray(offsets[row], offsets[row + 1]),
    );
  }
}

function writeLists(vector: Vector, { type, offsets, items }: ListColumn, start: number, end: number): void {
  const first = offsets[start];
  const count = offsets[end] - first;
  if (type.kind === "list" && type.length !== undefined) {
    writeVector(duckdb.array_vector_get_child(vector), items, first, first + (end - start) * type.length);
    return;
  }
  const entries = new Uint32Array((end - start) * 4);
  for (let row = start, at = 0; row < end; row++, at += 4) {
    entries[at] = offsets[row] - first;
    entries[at + 2] = offsets[row + 1] - offsets[row];
  }
  writeData(vector, entries);
  duckdb.list_vector_reserve(vector, count);
  duckdb.list_vector_set_size(vector, count);
  writeVector(duckdb.list_vector_get_child(vector), items, first, first + count);
}
