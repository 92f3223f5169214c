import { checkFits, checkOptions, invalid, type RunOptions } from "@duckomics/core";
import { Embedding } from "@duckomics/duckdb-array";
import { Frame } from "@duckomics/duckdb-frame";
import { batchOf } from "@duckomics/duckdb-frame/engine";
import { searchNeighbors } from "@duckomics/numerics/graphs";
import { checkLimit, checkNumber, checkSeed, typeError } from "../inputs/checks.js";
import { finitePoints } from "../inputs/points.js";
import { Graph } from "../parts/graph.js";

/** A list of neighbours is kept in order, so its cost grows with the square of its length. */
const MAX_NEIGHBORS = 1000;

export interface KNNGraphOptions extends RunOptions {
  /** The neighbours of each cell. By default 15. With too few cells, all the others. */
  k?: number;
  /** Compares all pairs however many cells there are, in time that grows with their square. */
  exact?: boolean;
  /** A whole number from 0 to 2^32 - 1. By default 0. */
  seed?: number;
}

const checkGraphOptions = checkOptions<KNNGraphOptions>()("k", "exact", "seed");

/**
 * Links each cell to its `k` nearest, by Euclidean distance. The edges have `from`, `to` and `distance`.
 * Above 4,000 cells the search is approximate.
 *
 * @example
 * sce = sce.withPart("colPairs", "KNN", await buildKNNGraph(sce.reducedDim("PCA")));
 */
export async function buildKNNGraph(embedding: Embedding, options: KNNGraphOptions = {}): Promise<Graph> {
  checkGraphOptions(options);
  if (!(embedding instanceof Embedding))
    throw typeError(
      "buildKNNGraph takes an embedding.",
      embedding,
      'Pass one such as sce.reducedDim("PCA").',
    );
  const [cells, dimensions] = embedding.shape;
  const { session } = embedding.lists;
  const k = Math.min(cells - 1, checkNumber("k", options.k ?? 15, "a positive whole number"));
  const seed = checkSeed(options.seed);
  if (k < 1 || dimensions < 1)
    throw invalid(`Neighbours need two cells and a dimension, and there are ${cells} and ${dimensions}.`);
  checkLimit(k, MAX_NEIGHBORS, "neighbours of a cell", "Lower k.");
  checkFits(
    session,
    `A graph of ${k} neighbours for ${cells} cells`,
    cells * Math.max(16 * k, 12 * dimensions),
    "Lower k, or raise memoryLimit (--memory-limit).",
  );

  const points = await finitePoints(embedding, "it has no neighbours", options);
  const search = { ...options, k, seed, executor: session.executor };
  const { indices: to, distances: distance } = await searchNeighbors(points, dimensions, search);
  const from = new Int32Array(to.length);
  for (let cell = 0; cell < cells; cell++) from.fill(cell, cell * k, (cell + 1) * k);
  return new Graph(Frame.fromBatch(batchOf({ from, to, distance }), session), cells, embedding.lists);
}
