import { invalid, invalidInput, type RunOptions, runOptions } from "@duckomics/core";
import { Embedding } from "@duckomics/duckdb-array";
import { typeError } from "./checks.js";
import { type CellExperiment, isCellExperiment } from "./experiment.js";

/** Where a method that turns one embedding into another finds it in an experiment, and where it puts the result. */
export interface ReducedDimOptions extends RunOptions {
  /** The experiment's embedding to start from. By default `PCA`. */
  reducedDim?: string;
  /** The name of the embedding that is added. By default the method's: `HARMONY` or `UMAP`. */
  name?: string;
}

/** Whether an embedding holds places in a tissue, by the name that scanpy and our importers give it. */
export function isSpatialEmbedding(name: string): boolean {
  return /^(X_)?spatial$/i.test(name);
}

/** The embedding that was given, or that the options name in the experiment that was. */
export function embeddingOf(
  method: string,
  data: CellExperiment | Embedding,
  options: ReducedDimOptions,
): Embedding {
  if (data instanceof Embedding) {
    if ((options.reducedDim ?? options.name) === undefined) return data;
    throw invalid("reducedDim and name are for an experiment, and this is an embedding.");
  }
  if (!isCellExperiment(data))
    throw typeError(`${method} takes a SingleCellExperiment or an embedding.`, data, "Make one with runPCA.");
  if (data.reducedDimNames.length === 0)
    throw invalid(`${method} starts from an embedding, and the experiment has none.`, "Call runPCA first.");
  return data.reducedDim(options.reducedDim ?? "PCA");
}

/** An embedding's values, row after row, which must not be changed. `consequence` ends the message about one that is not finite. */
export async function finitePoints(
  embedding: Embedding,
  consequence: string,
  options: RunOptions,
): Promise<Float64Array> {
  const points = await embedding.denseView(runOptions(options));
  for (let i = 0; i < points.length; i++) {
    if (Number.isFinite(Math.fround(points[i]))) continue;
    const problem = `Cell ${Math.floor(i / embedding.shape[1])} has the coordinate ${points[i]}, so ${consequence}.`;
    throw invalidInput(problem, { remedy: "Leave such cells out first." });
  }
  return points;
}
