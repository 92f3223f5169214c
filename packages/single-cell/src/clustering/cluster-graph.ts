import { checkFits, checkOptions, type RunOptions, runOptions } from "@duckomics/core";
import { leiden, networkOf } from "@duckomics/numerics/graphs";
import { orderOf } from "@duckomics/numerics/statistics";
import { checkNumber, checkSeed, typeError } from "../inputs/checks.js";
import { Graph } from "../parts/graph.js";
import { readEdges } from "./edges.js";

/** The memory that the algorithm needs for each node, apart from its edges. */
const NODE_BYTES = 64;

export interface ClusterGraphOptions extends RunOptions {
  /** A higher value gives more clusters. By default 1. */
  resolution?: number;
  /** The edges' column of weights, or `false` to count edges equally. By default `weight`, if there is one. */
  weights?: string | false;
  /** A whole number from 0 to 2^32 - 1. By default 0. */
  seed?: number;
}

export interface Clusters {
  /** Each node's cluster. They are numbered from 1, largest first. */
  readonly labels: Int32Array;
  readonly sizes: number[];
  /** At the chosen resolution. NaN for a graph without edges. */
  readonly modularity: number;
}

const checkClusterOptions = checkOptions<ClusterGraphOptions>()("resolution", "weights", "seed");

/**
 * Divides a graph into clusters with the Leiden algorithm. Direction is ignored, and edges between the same two
 * nodes add up.
 *
 * @example
 * const { labels } = await clusterGraph(sce.colPair("KNN"), { resolution: 0.5 });
 * const markers = await findMarkers(sce, { groups: labels });
 */
export async function clusterGraph(graph: Graph, options: ClusterGraphOptions = {}): Promise<Clusters> {
  checkClusterOptions(options);
  if (!(graph instanceof Graph))
    throw typeError("clusterGraph takes a graph.", graph, "Make one with buildKNNGraph.");
  const resolution = checkNumber("resolution", options.resolution ?? 1, "a positive number");
  const seed = checkSeed(options.seed);
  const { edges, nodeCount } = graph;
  checkFits(
    edges.session,
    `Clustering ${nodeCount} nodes`,
    NODE_BYTES * nodeCount,
    "Take a subset, or raise memoryLimit (--memory-limit).",
  );
  const column = options.weights ?? ((await edges.names(runOptions(options))).includes("weight") && "weight");
  const network = await networkOf(nodeCount, await readEdges(graph, column, options), options);
  const { communities, count, modularity } = await leiden(network, { ...options, resolution, seed });
  const sizes = new Float64Array(count);
  for (const community of communities) sizes[community]++;
  const largestFirst = orderOf(sizes.map((size) => -size));
  const numbers = new Int32Array(count);
  for (const [place, community] of largestFirst.entries()) numbers[community] = place + 1;
  return {
    labels: communities.map((community) => numbers[community]),
    sizes: Array.from(largestFirst, (community) => sizes[community]),
    modularity,
  };
}
