import { Workspace } from "../wasm/workspace.js";

/** The positions of the values in ascending order. Ties keep their order, and NaNs come last. */
export function orderOf(values: ArrayLike<number>): Int32Array {
  const { length } = values;
  using workspace = Workspace.open();
  const [keys, order, spare] = [8, 4, 4].map((bytes) => workspace.allocate(bytes * length));
  workspace.view(Float64Array, keys, length).set(values);
  workspace.wasm.sortPositions(keys, length, order, spare);
  return workspace.view(Int32Array, order, length).slice();
}

/** Ranks from 1 for the lowest value, with NaN for NaN. Ties go by position, or share their lowest or average rank. */
export function ranksOf(values: Float64Array, ties: "first" | "min" | "average"): Float64Array {
  const order = orderOf(values);
  const ranks = new Float64Array(values.length).fill(Number.NaN);
  for (let start = 0, end = 1; start < order.length && !Number.isNaN(values[order[start]]); start = end++) {
    while (ties !== "first" && end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let i = start; i < end; i++)
      ranks[order[i]] = ties === "average" ? (start + 1 + end) / 2 : start + 1;
  }
  return ranks;
}

/** For each position, its best rank in any of the arrays, as `ranksOf` gives them. A `sign` of -1 ranks the highest first. */
export function bestRanks(
  arrays: readonly Float64Array[],
  ties: "first" | "min",
  sign: 1 | -1 = 1,
): Float64Array {
  const { length } = arrays[0];
  const bits = Math.min(20, 34 - Math.clz32(length));
  using workspace = Workspace.open();
  const [values, best] = [8, 4].map((bytes) => workspace.allocate(bytes * length));
  const scratch = workspace.allocate(8 * length + 4 * 2 ** bits);
  const found = workspace.view(Int32Array, best, length).fill(length + 1);
  for (const array of arrays) {
    workspace.view(Float64Array, values, length).set(array);
    workspace.wasm.lowerRanks(values, length, sign, ties === "min", best, bits, scratch);
  }
  return withMissing(found, length + 1);
}

function withMissing(ranks: Int32Array, missing: number): Float64Array {
  const doubles = new Float64Array(ranks.length);
  for (let i = 0; i < ranks.length; i++) doubles[i] = ranks[i] === missing ? Number.NaN : ranks[i];
  return doubles;
}

export function pick(values: Float64Array, positions: ArrayLike<number>): Float64Array {
  // With a single kind of array, the loop runs several times faster.
  const places = positions instanceof Int32Array ? positions : new Int32Array(positions);
  const picked = new Float64Array(places.length);
  for (let i = 0; i < picked.length; i++) picked[i] = values[places[i]];
  return picked;
}
