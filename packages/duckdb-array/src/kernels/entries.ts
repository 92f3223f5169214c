import { type DuckomicsError, invalidInput, newShared } from "@duckomics/core";
import type { NumberArray } from "@duckomics/duckdb-frame/engine";

/** Positions on an axis: doubles only where it is longer than 2^31 - 1. */
export type IndexArray = Int32Array | Float64Array;

/** Stored entries in coordinate form: for each axis their 0-based positions, and their values. NaN is missing. */
export interface Entries {
  readonly coords: readonly IndexArray[];
  readonly values: NumberArray;
}

export const MAX_INT32: number = 2 ** 31 - 1;
/** Entries in a block of a stream. Blocks of this size stay in the processor's cache. */
export const BLOCK_ENTRIES: number = 1 << 16;

export interface ArrayKind<T extends NumberArray = NumberArray> {
  new (length: number): T;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

export function kindOf<T extends NumberArray>(items: T): ArrayKind<T> {
  return items.constructor as ArrayKind<T>;
}

export function newIndices(length: number, extent: number): IndexArray {
  return extent > MAX_INT32 ? new Float64Array(length) : new Int32Array(length);
}

export function shiftIndices(positions: ArrayLike<number>, offset: number, extent: number): IndexArray {
  const shifted = newIndices(positions.length, extent);
  shifted.set(positions);
  if (offset !== 0 && (shifted instanceof Float64Array || positions instanceof Int32Array)) {
    for (let k = 0; k < shifted.length; k++) shifted[k] += offset;
  } else if (offset !== 0) for (let k = 0; k < shifted.length; k++) shifted[k] = positions[k] + offset;
  return shifted;
}

/** The axes from last to first: for a matrix, by column and then by row. */
export function columnMajor(rank: number): number[] {
  return Array.from({ length: rank }, (_, i) => rank - 1 - i);
}

export function sliceEntries({ coords, values }: Entries, start: number, end?: number): Entries {
  return {
    coords: coords.map((positions) => positions.subarray(start, end)),
    values: values.subarray(start, end),
  };
}

export function gather<T extends NumberArray>(items: T, picks: Int32Array): T {
  const picked = new (kindOf(items))(picks.length);
  for (let k = 0; k < picks.length; k++) picked[k] = items[picks[k]];
  return picked;
}

export function pickEntries({ coords, values }: Entries, picks: Int32Array): Entries {
  return { coords: coords.map((positions) => gather(positions, picks)), values: gather(values, picks) };
}

export function withoutZeros(entries: Entries): Entries {
  const { values } = entries;
  if (!values.includes(0)) return entries;
  const picks = new Int32Array(values.length);
  let kept = 0;
  for (let k = 0; k < values.length; k++) if (values[k] !== 0) picks[kept++] = k;
  return pickEntries(entries, picks.subarray(0, kept));
}

/** The error for an entry of a matrix that comes twice, at these 0-based coordinates. */
export function duplicateEntry([row, col]: readonly number[], file?: string): DuckomicsError {
  const problem = `the entry in row ${row + 1}, column ${col + 1} (counting from 1) is given more than once.`;
  const remedy = "Add up or drop the duplicates first.";
  return invalidInput(file ? problem : `Among the entries, ${problem}`, { file, remedy });
}

/** Joins blocks, in doubles where their arrays are of different kinds. */
export function concatEntries(blocks: readonly Entries[], rank: number, shared = false): Entries {
  const concat = (parts: readonly NumberArray[]): NumberArray => {
    const First = kindOf(parts[0] ?? new Int32Array(0));
    const Kind: ArrayKind = parts.every((part) => part instanceof First) ? First : Float64Array;
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const joined = shared ? newShared(Kind, length) : new Kind(length);
    let at = 0;
    for (const part of parts) {
      joined.set(part, at);
      at += part.length;
    }
    return joined;
  };
  return {
    coords: Array.from(
      { length: rank },
      (_, axis) => concat(blocks.map((block) => block.coords[axis])) as IndexArray,
    ),
    values: concat(blocks.map((block) => block.values)),
  };
}

/** The first place in a sorted array whose item is at least `target`. */
export function lowerBound(sorted: ArrayLike<number>, target: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    if (sorted[middle] < target) low = middle + 1;
    else high = middle;
  }
  return low;
}
