import type { Entries, IndexArray } from "../entries/entries.js";

/** The cells that a reduction fills: one for each position on the kept axis, and group along another. */
export interface Cells {
  readonly axis: number;
  readonly length: number;
  readonly groups?: {
    readonly axis: number;
    /** The 0-based group of each position. */
    readonly codes: Int32Array;
    readonly count: number;
  };
}

export function cellCount({ length, groups }: Cells): number {
  return length * (groups?.count ?? 1);
}

/** The cell of each entry. A group's cells lie together. */
export function cellsOf({ axis, length, groups }: Cells, { coords }: Entries): IndexArray {
  const kept = coords[axis];
  if (!groups) return kept;
  const grouped = coords[groups.axis];
  const cells = new Int32Array(kept.length);
  for (let k = 0; k < cells.length; k++) cells[k] = groups.codes[grouped[k]] * length + kept[k];
  return cells;
}

/** What is to be worked out besides the number of values. */
export interface Needs {
  readonly count?: boolean;
  readonly sum?: boolean;
  readonly spread?: boolean;
  readonly range?: boolean;
  readonly nonZero?: boolean;
}

/** For each cell, a summary of some of its elements. Missing ones are only counted. */
export interface Summary {
  /** Of the values that are not missing. */
  readonly count: Float64Array;
  readonly missing: Float64Array;
  readonly sum: Float64Array;
  /** The sum of squared distances from their mean. */
  readonly spread: Float64Array;
  readonly min: Float64Array;
  readonly max: Float64Array;
  readonly nonZero: Float64Array;
}

export function emptySummary(size: number): Summary {
  const zeros = (): Float64Array => new Float64Array(size);
  return {
    count: zeros(),
    missing: zeros(),
    sum: zeros(),
    spread: zeros(),
    min: zeros().fill(Number.POSITIVE_INFINITY),
    max: zeros().fill(Number.NEGATIVE_INFINITY),
    nonZero: zeros(),
  };
}
