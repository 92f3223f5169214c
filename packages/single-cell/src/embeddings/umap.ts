import { checkOptions, invalid, runOptions } from "@duckomics/core";
import { Embedding } from "@duckomics/duckdb-array";
import { layOutUMAP } from "@duckomics/numerics/embeddings";
import { fuzzyNetworkOf } from "../clustering/fuzzy-graph.js";
import { buildKNNGraph } from "../clustering/knn-graph.js";
import { checkNumber, checkSeed } from "../inputs/checks.js";
import type { CellExperiment } from "../inputs/experiment.js";
import { embeddingOf, finitePoints, type ReducedDimOptions } from "../inputs/points.js";
import { Graph } from "../parts/graph.js";

/** With more cells than this, fewer epochs are enough. */
const MAX_SMALL_CELLS = 10_000;

export interface UMAPOptions extends ReducedDimOptions {
  /** The cells' neighbours, from `buildKNNGraph` on the same embedding. Without it, they are searched for. */
  graph?: Graph;
  /** The neighbours to search for, not counting the cell itself. By default 15. */
  k?: number;
  /** 2 or 3. By default 2. */
  components?: number;
  /** How close neighbours may come, from 0 to `spread`. Lower values give tighter clusters. By default 0.3. */
  minDist?: number;
  /** The scale of the layout. By default 1. */
  spread?: number;
  /** By default 500, and 200 for more than 10,000 cells. */
  epochs?: number;
  /** A whole number from 0 to 2^32 - 1. By default 0. */
  seed?: number;
}

const checkUMAPOptions = checkOptions<UMAPOptions>()(
  "reducedDim",
  "name",
  "graph",
  "k",
  "components",
  "minDist",
  "spread",
  "epochs",
  "seed",
);

/**
 * Lays the cells out in two dimensions with UMAP, so that neighbours in an embedding stay close. An experiment gains
 * the result as `reducedDim("UMAP")`.
 *
 * @example
 * sce = await runUMAP(sce, { reducedDim: "HARMONY" });
 * const layout = await runUMAP(embedding, { graph: await buildKNNGraph(embedding) });
 */
export async function runUMAP(embedding: Embedding, options?: UMAPOptions): Promise<Embedding>;
export async function runUMAP<Data extends CellExperiment>(
  experiment: Data,
  options?: UMAPOptions,
): Promise<Data>;
export async function runUMAP(
  data: CellExperiment | Embedding,
  options: UMAPOptions = {},
): Promise<CellExperiment | Embedding> {
  checkUMAPOptions(options);
  const embedding = embeddingOf("runUMAP", data, options);
  const [cells] = embedding.shape;
  const { session } = embedding.lists;
  const { components = 2, k } = options;
  if (components !== 2 && components !== 3)
    throw invalid(`components must be 2 or 3, and it is ${components}.`);
  const spread = checkNumber("spread", options.spread ?? 1, "a positive number");
  const minDist = checkNumber("minDist", options.minDist ?? 0.3, "zero or more");
  if (minDist > spread)
    throw invalid(`minDist must be at most spread, and they are ${minDist} and ${spread}.`);
  const epochs = checkNumber(
    "epochs",
    options.epochs ?? (cells > MAX_SMALL_CELLS ? 200 : 500),
    "a positive whole number",
  );
  const seed = checkSeed(options.seed);
  if (options.graph && k !== undefined)
    throw invalid("Give k or graph, not both: a graph has its neighbours already.");
  if (options.graph instanceof Graph && options.graph.nodeCount !== cells)
    throw invalid(`The graph has ${options.graph.nodeCount} nodes, and there are ${cells} cells.`);

  const run = runOptions(options);
  const network = await fuzzyNetworkOf(
    options.graph ?? (await buildKNNGraph(embedding, { ...run, k, seed })),
    run,
    cells > MAX_SMALL_CELLS,
  );
  const points = await finitePoints(embedding, "it cannot be laid out", run);
  const settings = { ...run, components, minDist, spread, epochs, seed, executor: session.executor };
  const result = Embedding.fromDense(await layOutUMAP(network, points, settings), [cells, components], {
    session,
  });
  return data instanceof Embedding ? result : data.withPart("reducedDims", options.name ?? "UMAP", result);
}
