import { checkFits, checkRunOptions, invalid, type RunOptions, runOptions } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import { batchOf } from "@duckomics/duckdb-frame/engine";
import { fuzzyNetwork, type Network } from "@duckomics/numerics/graphs";
import { typeError } from "../inputs/checks.js";
import { Graph } from "../parts/graph.js";
import { readEdges } from "./edges.js";

/** The memory that the method needs for each node, apart from its edges. */
const NODE_BYTES = 80;

/**
 * Weighs a graph of neighbours as UMAP does, which gives what scanpy calls `connectivities`. Each linked pair has an
 * edge in both directions, with the same `weight`, of at most 1. The edges are in the order of `from`.
 *
 * @example
 * const connectivities = await buildFuzzyGraph(await buildKNNGraph(sce.reducedDim("PCA")));
 */
export async function buildFuzzyGraph(neighbors: Graph, options: RunOptions = {}): Promise<Graph> {
  checkRunOptions(options);
  const { size, starts, targets: to, weights: weight } = await fuzzyNetworkOf(neighbors, options);
  const from = new Int32Array(to.length);
  for (let node = 0; node < size; node++) from.fill(node, starts[node], starts[node + 1]);
  return new Graph(
    Frame.fromBatch(batchOf({ from, to, weight }), neighbors.edges.session),
    size,
    neighbors.nodes,
  );
}

export async function fuzzyNetworkOf(graph: Graph, options: RunOptions, shared = false): Promise<Network> {
  const remedy = "Make one with buildKNNGraph.";
  if (!(graph instanceof Graph)) throw typeError("UMAP's weights need a graph of neighbours.", graph, remedy);
  const { edges, nodeCount } = graph;
  if (!(await edges.names(runOptions(options))).includes("distance"))
    throw invalid('UMAP\'s weights need a graph whose edges have the column "distance".', remedy);
  checkFits(
    edges.session,
    `Weighing the edges of ${nodeCount} nodes`,
    NODE_BYTES * nodeCount,
    "Take a subset, or raise memoryLimit (--memory-limit).",
  );
  options.onProgress?.({ stage: "Weighing neighbours" });
  return fuzzyNetwork(nodeCount, await readEdges(graph, "distance", options), options, shared);
}
