import { isAscii } from "node:buffer";
import { shortestDecimal } from "@duckomics/core";
import { type Batch, type BytesColumn, type Column, type FixedColumn, sliceColumn } from "./column.js";

export const MILLISECONDS_PER_DAY = 86_400_000;
export const TICKS_PER_SECOND = { s: 1n, ms: 1000n, us: 1_000_000n, ns: 1_000_000_000n } as const;

/** Past this, a column's text is too long to be worth holding as one string. */
const MAX_SHARED_TEXT = 2 ** 28;

/**
 * A column as JavaScript values, with `missing` for the missing ones, inside lists and structs too.
 * A 64-bit integer is a number, or a bigint past 2^53; a FLOAT is its shortest decimal.
 */
export function toValues<Value = unknown>(
  column: Column,
  options: { missing: unknown } = { missing: null },
): Value[] {
  const read = readerFor(column, options);
  const values = new Array(column.length);
  const { missing } = column;
  for (let i = 0; i < values.length; i++) values[i] = missing?.[i] ? options.missing : read(i);
  return values;
}

export function toRows<Row = Record<string, unknown>>(batch: Batch): Row[] {
  const row = objectReader(
    batch.names,
    batch.columns.map((column) => toValues(column)),
  );
  return Array.from({ length: batch.length }, (_, i) => row(i) as Row);
}

/** The integer as a number where that is exact, and else as it is. */
export function exactNumber(value: bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

function objectReader(names: readonly string[], columns: readonly unknown[][]): (row: number) => object {
  // Copying a template defines every key as the object's own, so that a column named __proto__ is data.
  const template = Object.fromEntries<unknown>(names.map((name) => [name, null]));
  return (row) => {
    const object = { ...template };
    for (let k = 0; k < names.length; k++) object[names[k]] = columns[k][row];
    return object;
  };
}

function readerFor(column: Column, options: { missing: unknown }): (row: number) => unknown {
  switch (column.layout) {
    case "fixed":
      return fixedReader(column);
    case "bytes":
      return bytesReader(column);
    case "boxed":
      return (row) => column.values[row];
    case "list": {
      const { offsets } = column;
      const items = toValues(sliceColumn(column.items, offsets[0], offsets[column.length]), options);
      return (row) => items.slice(offsets[row] - offsets[0], offsets[row + 1] - offsets[0]);
    }
    case "struct":
      return objectReader(
        column.type.kind === "struct" ? column.type.fields.map((field) => field.name) : [],
        column.children.map((child) => toValues(child, options)),
      );
  }
}

function fixedReader({ type, values }: FixedColumn): (row: number) => unknown {
  const numbers = values as Float64Array;
  const bigints = values as BigInt64Array;
  switch (type.kind) {
    case "boolean":
      return (row) => numbers[row] !== 0;
    case "int64":
    case "uint64":
      return (row) => exactNumber(bigints[row]);
    case "float32":
      return (row) => shortestDecimal(numbers[row]);
    case "factor":
      return (row) => type.levels[numbers[row]];
    case "date":
      return (row) => new Date(numbers[row] * MILLISECONDS_PER_DAY);
    case "timestamp":
      return (row) => new Date(Number((bigints[row] * 1000n) / TICKS_PER_SECOND[type.unit]));
    default:
      return (row) => numbers[row];
  }
}

function bytesReader({ type, bytes, offsets, length }: BytesColumn): (row: number) => unknown {
  if (type.kind !== "string") return (row) => bytes.slice(offsets[row], offsets[row + 1]);
  const first = offsets[0];
  const used = Buffer.from(bytes.buffer, bytes.byteOffset + first, offsets[length] - first);
  if (used.length > MAX_SHARED_TEXT || !isAscii(used)) {
    return (row) => used.toString("utf8", offsets[row] - first, offsets[row + 1] - first);
  }
  // In ASCII a byte is a character, so one decoding call serves the whole column.
  const text = used.toString("latin1");
  return (row) => text.slice(offsets[row] - first, offsets[row + 1] - first);
}
