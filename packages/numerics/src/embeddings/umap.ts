// UMAP's layout (McInnes, Healy and Melville, 2018, section 3.2). The paper moves two points for each edge that it
// samples, so its result depends on the order of the edges. Here an epoch adds up the same forces on every point, and
// then moves them all at once with Adam, which lets threads share the work and leaves the bits the same.
import { createHash } from "node:crypto";
import { type Executor, namedKernel, type RunOptions, toShared } from "@duckomics/core";
import { range } from "d3-array";
import { randomLcg } from "d3-random";
import type { Network } from "../graphs/network.js";
import { Workspace } from "../wasm/workspace.js";
import { floatsFor } from "./shared.js";
import type { findForces, Rows } from "./umap-kernels.js";
import { fitCurve, startingLayout } from "./umap-start.js";

const FIND_FORCES = namedKernel<typeof findForces>(
  new URL("./umap-kernels.js", import.meta.url),
  "findForces",
);

const TASK_POINTS = 4096;
const MAX_INLINE_POINTS = 10_000;
/** As if six repelling points were drawn for an edge, which attracts from both of its ends. */
const REPULSION = 3;
/** Repulsion is weaker in this first share of the epochs, so that groups which start on top of each other can part. */
const EARLY_SHARE = 0.15;
const EARLY_REPULSION = 0.25;
const MEAN_DECAY = 0.5;
const SQUARE_DECAY = 0.9;

export interface LayoutOptions extends RunOptions {
  /** 2 or 3. */
  components: number;
  minDist: number;
  spread: number;
  epochs: number;
  seed: number;
  executor: Executor;
}

/**
 * Lays out a fuzzy network, starting from the principal components of its points' `values`. Points are given and
 * returned row after row.
 */
export async function layOutUMAP(
  network: Network,
  values: Float64Array,
  options: LayoutOptions,
): Promise<Float64Array> {
  const { components: dimensions, epochs, executor } = options;
  const { size } = network;
  const random = randomLcg(options.seed);
  const inline = size <= MAX_INLINE_POINTS;
  const coordinates = floatsFor(inline, size * dimensions);
  coordinates.set(startingLayout(values, size, dimensions, random));
  const rows = splitRows(network, inline);
  const curve = fitCurve(options.minDist / options.spread);
  using workspace = Workspace.open();
  const points = workspace.put(coordinates);
  const [forces, means, squares] = [0, 1, 2].map(() => workspace.zeros(coordinates.byteLength + 16));
  const [moved, pulls] = [points, forces].map((at) => workspace.view(Float32Array, at, coordinates.length));

  for (let epoch = 0; epoch < epochs; epoch++) {
    options.onProgress?.({ stage: "Laying out the UMAP", fraction: epoch / epochs });
    const repulsion = REPULSION * (epoch < EARLY_SHARE * epochs ? EARLY_REPULSION : 1);
    const params = { coordinates, dimensions, ...curve, repulsion };
    const tasks = rows.map((part) => ({ ...part, seed: seedOf(options.seed, epoch, part.first) }));
    let first = 0;
    for await (const found of executor.run({ kernel: FIND_FORCES, params, tasks, inline }, options)) {
      const count = found.length / dimensions;
      for (let axis = 0; axis < dimensions; axis++)
        pulls.set(found.subarray(axis * count, (axis + 1) * count), axis * size + first);
      first += count;
    }
    // The averages start at zero, and this makes up for it.
    const correction = Math.sqrt(1 - SQUARE_DECAY ** (epoch + 1)) / (1 - MEAN_DECAY ** (epoch + 1));
    const rate = correction * (1 - epoch / epochs);
    workspace.wasm.stepAdam(points, forces, means, squares, moved.length, MEAN_DECAY, SQUARE_DECAY, rate);
    coordinates.set(moved);
  }
  const layout = new Float64Array(coordinates.length);
  for (let axis = 0; axis < dimensions; axis++)
    for (let i = 0; i < size; i++)
      layout[i * dimensions + axis] = options.spread * coordinates[axis * size + i];
  return layout;
}

/** Successive numbers of one generator would not do as seeds: each would start the same sequence, one place later. */
function seedOf(...parts: number[]): number {
  return createHash("sha1").update(parts.join()).digest().readUInt32LE();
}

function splitRows({ size, starts, targets, weights }: Network, inline: boolean): Omit<Rows, "seed">[] {
  const sharedWeights = inline ? weights : toShared(weights);
  const sharedTargets = inline ? targets : toShared(targets);
  return range(0, size, TASK_POINTS).map((first) => {
    const end = Math.min(size, first + TASK_POINTS);
    return {
      first,
      starts: starts.slice(first, end + 1),
      targets: sharedTargets.subarray(starts[first], starts[end]),
      weights: sharedWeights.subarray(starts[first], starts[end]),
    };
  });
}
