import type { Workspace } from "../wasm/workspace.js";

/** Columns in groups and blocks. Group `g` in block `b` is stratum `b * groups + g`. */
export interface RankSumParams {
  /** Each column's stratum, or -1. */
  readonly strata: Int32Array;
  /** The number of columns in each stratum. */
  readonly sizes: Float64Array;
  readonly groups: number;
  /** Subtracted from the first stratum of each pair. */
  readonly shift: number;
}

/** Rows in CSR form. `indices` and `values` begin at `pointers[0]`. */
export interface SparseRows {
  readonly pointers: ArrayLike<number>;
  readonly indices: ArrayLike<number>;
  readonly values: ArrayLike<number>;
}

/** For one row after another, the statistics of stratum `a` against group `g` of its block, at `a * groups + g`. */
export interface RankSums {
  /** The pairs of columns in which the first stratum's value is higher. A tie counts half. */
  readonly wins: Float64Array;
  /** The sum of t³ - t over the runs of t tied values in the two together. */
  readonly ties: Float64Array;
}

/**
 * Makes a function that gives Mann and Whitney's U between every pair of groups, in each row of a sparse matrix.
 * Its result lasts until the workspace's next allocation.
 */
export function createRanker(
  workspace: Workspace,
  { strata, sizes, groups, shift }: RankSumParams,
): (rows: SparseRows) => RankSums {
  const design = [workspace.put(strata), workspace.put(sizes), sizes.length, groups, shift] as const;
  const scratch = workspace.allocate(60 * sizes.length + 28 * strata.length);
  const pairs = sizes.length * groups;
  const { rankSums } = workspace.wasm;
  return ({ pointers, indices, values }) =>
    workspace.scoped(() => {
      const count = pointers.length - 1;
      const [cells, levels] = [4, 8].map((bytes) => workspace.allocate(bytes * values.length));
      const [wins, ties] = [0, 1].map(() => workspace.zeros(8 * pairs * count));
      workspace.view(Int32Array, cells, values.length).set(indices);
      workspace.view(Float64Array, levels, values.length).set(values);
      for (let row = 0; row < count; row++) {
        const [first, at] = [pointers[row] - pointers[0], 8 * pairs * row];
        const entries = pointers[row + 1] - pointers[row];
        rankSums(cells + 4 * first, levels + 8 * first, entries, ...design, scratch, wins + at, ties + at);
      }
      return {
        wins: workspace.view(Float64Array, wins, pairs * count),
        ties: workspace.view(Float64Array, ties, pairs * count),
      };
    });
}
