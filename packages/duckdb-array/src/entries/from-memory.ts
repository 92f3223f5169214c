// Checks arrays that callers hand in, and copies them, so that later changes to them do not show.

import { invalid, oneOf } from "@duckomics/core";
import { defaultSession, type NumberArray, type Session } from "@duckomics/duckdb-frame/engine";
import {
  columnMajor,
  type Entries,
  gather,
  type IndexArray,
  newIndices,
  withoutZeros,
} from "../kernels/entries.js";
import { sortDistinct } from "../kernels/sort.js";
import { type AxisLabels, axisName, checkShape, type Plan, planOf, sizeOf } from "../plan/plan.js";
import { isValueType, limitsOf, narrowestType, type ValueType } from "../plan/value-type.js";
import { stridesOf } from "./filled-stream.js";
import { memorySource } from "./memory-source.js";

/** Numbers in any array. NaN and `null` are missing. */
export type NumberList = NumberArray | readonly (number | boolean | null | undefined)[];

/** Which axis varies fastest in a dense array: the first (as in R) or the last (as in NumPy). */
export type DenseOrder = "column-major" | "row-major";

export interface MemoryOptions {
  labels?: AxisLabels;
  /** By default int32, int64 or float64: the first that holds the values. */
  valueType?: ValueType;
  session?: Session;
}

export function axesOf(order: DenseOrder, rank: number): number[] {
  const isByRow = oneOf("order", order, ["column-major", "row-major"]) === "row-major";
  return isByRow ? columnMajor(rank).reverse() : columnMajor(rank);
}

export function toNumbers(values: NumberList): NumberArray {
  if (ArrayBuffer.isView(values) && typeof values[0] !== "bigint") return values;
  return Float64Array.from(values as readonly unknown[], (value) => {
    if (typeof value === "number" || typeof value === "boolean") return Number(value);
    if (value === null || value === undefined) return Number.NaN;
    throw invalid(`The ${typeof value} ${String(value)} is not a number.`);
  });
}

/** A checked copy of 0-based positions. */
export function toIndices(positions: ArrayLike<number>, extent: number, what: string): IndexArray {
  let max = 0;
  for (let k = 0; k < positions.length; k++) {
    const position = positions[k];
    if (position > max) max = position;
    if (position >= 0 && position < extent && Number.isSafeInteger(position)) continue;
    throw invalid(
      `${position} is not a 0-based position among ${Number.isFinite(extent) ? extent : "the"} ${what}.`,
    );
  }
  const indices = newIndices(positions.length, Number.isFinite(extent) ? extent : max + 1);
  indices.set(positions);
  return indices;
}

export function planOfCoordinates(
  coords: readonly ArrayLike<number>[],
  list: NumberList,
  extents: readonly number[],
  options: MemoryOptions,
): Plan {
  const shape = checkShape(extents, coords.length);
  if (coords.some(({ length }) => length !== list.length)) {
    throw invalid(
      `There are ${list.length} values for ${coords.map(({ length }) => length).join(" and ")} positions.`,
    );
  }
  const indices = coords.map((positions, axis) =>
    toIndices(positions, shape[axis], axisName(axis, shape.length)),
  );
  return planOfEntries({ coords: indices, values: toNumbers(list).slice() }, shape, options);
}

export function planOfDense(
  list: NumberList,
  extents: readonly number[],
  order: DenseOrder,
  options: MemoryOptions,
): Plan {
  const shape = checkShape(extents);
  if (list.length !== sizeOf(shape)) {
    throw invalid(
      `There are ${list.length} values for the ${sizeOf(shape)} elements of ${shape.join(" x ")}.`,
    );
  }
  const dense = toNumbers(list);
  const strides = stridesOf(shape, axesOf(order, shape.length));
  let count = 0;
  for (let i = 0; i < dense.length; i++) if (dense[i] !== 0) count++;
  const offsets = new Int32Array(count);
  for (let i = 0, k = 0; i < dense.length; i++) if (dense[i] !== 0) offsets[k++] = i;
  const coords = shape.map((extent, axis) => {
    const positions = new Int32Array(count);
    for (let k = 0; k < count; k++) positions[k] = ((offsets[k] / strides[axis]) | 0) % extent;
    return positions;
  });
  return planOfEntries({ coords, values: gather(dense, offsets) }, shape, options);
}

/** Checks that a compressed matrix's pointers rise from 0 to the number of its entries. */
export function checkPointers(pointers: ArrayLike<number>, lines: number, count: number): void {
  const fits = pointers.length === lines + 1 && pointers[0] === 0 && pointers[lines] === count;
  if (!fits)
    throw invalid(`There must be ${lines + 1} pointers that run from 0 to ${count}, the number of values.`);
  for (let line = 0; line < lines; line++) {
    if (!(pointers[line] <= pointers[line + 1]))
      throw invalid(`The pointers must never decrease, and they fall after position ${line}.`);
    if (!Number.isInteger(pointers[line + 1]))
      throw invalid(`The pointer ${pointers[line + 1]} is not whole.`);
  }
}

/** The line of each entry of a compressed matrix. */
export function expandPointers(pointers: ArrayLike<number>, lines: number, count: number): Int32Array {
  checkPointers(pointers, lines, count);
  const positions = new Int32Array(count);
  for (let line = 0; line < lines; line++) positions.fill(line, pointers[line], pointers[line + 1]);
  return positions;
}

function planOfEntries(entries: Entries, shape: readonly number[], options: MemoryOptions): Plan {
  const { valueType = narrowestType(entries.values), session = defaultSession(), labels } = options;
  if (options.valueType) checkValuesFit(entries.values, valueType);
  const sorted = sortDistinct(entries, columnMajor(shape.length), (at) =>
    invalid(
      `The entry at [${at.join(", ")}] is given more than once.`,
      "Add up or drop the duplicates first.",
    ),
  );
  return planOf(memorySource(withoutZeros(sorted), shape, valueType), session, labels);
}

export function checkValuesFit(values: NumberArray, type: ValueType): void {
  if (!isValueType(type)) throw invalid(`${JSON.stringify(type)} is not a type of values.`);
  if (type.startsWith("float") || (type === "int32" && values instanceof Int32Array)) return;
  const [min, max] = limitsOf(type);
  const misfit = values.find((value) => value < min || value > max || Math.abs(value % 1) > 0);
  if (misfit !== undefined) throw invalid(`The value ${misfit} does not fit the type ${type}.`);
}
