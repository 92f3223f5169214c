// UMAP's fuzzy simplicial set (McInnes, Healy and Melville, 2018, section 3.1).
import { checkpoint, type RunOptions } from "@duckomics/core";
import { type EdgeBlock, type Network, networkOf, sweepEdges } from "./network.js";

const MAX_STEPS = 64;
const TOLERANCE = 1e-5;
/** A point's bandwidth is at least this share of its mean distance to its neighbours. */
const MIN_BANDWIDTH = 1e-3;
const ROWS_PER_CHECKPOINT = 2 ** 15;

/**
 * Turns directed edges, whose weights are distances, into a network with one entry in each row for each linked pair.
 * A point's nearest neighbour gets the weight 1, and the others' fall exponentially, so that `k` of them add up to
 * log2(k + 1). The two directions then combine like the chances of independent events. The blocks' weights are
 * overwritten. With `shared`, worker threads can read the result without a copy.
 */
export async function fuzzyNetwork(
  size: number,
  blocks: readonly EdgeBlock[],
  options: RunOptions,
  shared = false,
): Promise<Network> {
  const sweep = (visit: (block: EdgeBlock) => void): Promise<void> => sweepEdges(blocks, options, visit);
  const [degrees, totals, nearest, rates, sums, slopes] = Array.from(
    { length: 6 },
    () => new Float64Array(size),
  );
  await sweep(({ from, to, weight: distance }) => {
    for (let i = 0; i < from.length; i++) {
      const point = from[i];
      if (point === to[i]) continue;
      degrees[point]++;
      totals[point] += distance[i];
      if (distance[i] > 0 && (nearest[point] === 0 || distance[i] < nearest[point]))
        nearest[point] = distance[i];
    }
  });
  // The sum of the weights is convex in the rate, 1 / bandwidth, so Newton's steps from 0 rise steadily to the root.
  const isDone = new Uint8Array(size);
  for (let step = 0; step < MAX_STEPS && isDone.includes(0); step++) {
    await sweep(({ from, to, weight: distance }) => {
      for (let i = 0; i < from.length; i++) {
        const point = from[i];
        if (isDone[point] || point === to[i]) continue;
        const excess = Math.max(0, distance[i] - nearest[point]);
        const weight = Math.exp(-excess * rates[point]);
        sums[point] += weight;
        slopes[point] += excess * weight;
      }
    });
    for (let point = 0; point < size; point++) {
      if (isDone[point]) continue;
      const surplus = sums[point] - Math.log2(degrees[point] + 1);
      const maxRate = degrees[point] / (MIN_BANDWIDTH * totals[point]);
      if (slopes[point] > 0) rates[point] = Math.min(maxRate, rates[point] + surplus / slopes[point]);
      if (surplus < TOLERANCE || slopes[point] === 0 || rates[point] === maxRate) isDone[point] = 1;
      sums[point] = slopes[point] = 0;
    }
  }
  await sweep(({ from, weight }) => {
    for (let i = 0; i < from.length; i++)
      weight[i] = Math.exp(-Math.max(0, weight[i] - nearest[from[i]]) * rates[from[i]]);
  });
  return unite(await networkOf(size, blocks, options, shared), options);
}

/** Merges, in place, the entries of a row that have the same target. */
async function unite(
  { size, starts, targets, weights, strengths }: Network,
  options: RunOptions,
): Promise<Network> {
  const places = new Float64Array(size).fill(-1);
  let length = 0;
  for (let point = 0; point < size; point++) {
    if (point % ROWS_PER_CHECKPOINT === 0) await checkpoint(options);
    const first = length;
    for (let edge = starts[point]; edge < starts[point + 1]; edge++) {
      const place = places[targets[edge]];
      if (place >= first) weights[place] = weights[place] + weights[edge] - weights[place] * weights[edge];
      else {
        places[targets[edge]] = length;
        targets[length] = targets[edge];
        weights[length++] = weights[edge];
      }
    }
    starts[point] = first;
    strengths[point] = 0;
    for (let edge = first; edge < length; edge++) strengths[point] += weights[edge];
  }
  starts[size] = length;
  return {
    size,
    starts,
    targets: targets.subarray(0, length),
    weights: weights.subarray(0, length),
    strengths,
  };
}
