import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { asStage, DuckomicsError, type RunOptions, Selection } from "@duckomics/duckdb-frame/engine";
import { Embedding } from "../experiment/parts/embedding.js";
import { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import type { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import {
  type AssayOptions,
  type ExpressionData,
  logCountsOf,
  type NamesOrPositions,
  runOptions,
  selectionOf,
} from "./inputs/assay.js";
import { checkNumber, invalid } from "./inputs/checks.js";
import { total } from "./stats/averages.js";
import { orderOf } from "./stats/order.js";

export interface PCAOptions extends AssayOptions {
  /** The genes to use. By default the `ntop` with the largest variance. */
  rows?: NamesOrPositions;
  /** By default 500. */
  ntop?: number;
  /** By default 50. Data of fewer dimensions give fewer. */
  components?: number;
  /** Whether to scale each gene to unit variance first. By default false. */
  scale?: boolean;
}

export interface PCAResult {
  /** Cells by components. Its attributes hold `varExplained` and `percentVar`. */
  readonly scores: Embedding;
  /** Every gene by components, with zeros for the genes that were not used. */
  readonly loadings: Embedding;
  /** The variance of each component. */
  readonly varExplained: number[];
  /** The same, as a percentage of the total variance of the genes that were used. */
  readonly percentVar: number[];
}

/** The principal components of the cells. Each has the sign that makes its largest loading positive. */
export async function calculatePCA(data: ExpressionData, options: PCAOptions = {}): Promise<PCAResult> {
  const matrix = logCountsOf(data, options);
  const wanted = checkNumber("components", options.components ?? 50, "a positive whole number");
  const rows = await chosenGenes(data, matrix, options);
  const [genes, cells] = matrix.shape;
  const count = Math.min(wanted, rows.length, cells - 1);
  if (count < 1) throw invalid(`PCA needs a gene and two cells, and has ${rows.length} and ${cells}.`);
  const { loadings, scores, variances, totalVariance } = await decompose(
    matrix.subset({ rows }),
    count,
    options.scale ?? false,
    asStage(runOptions(options), "PCA"),
  );
  const allLoadings = new Float64Array(genes * count);
  for (let component = 0; component < count; component++) {
    let largest = 0;
    for (let i = component; i < loadings.length; i += count)
      if (Math.abs(loadings[i]) > Math.abs(largest)) largest = loadings[i];
    const sign = largest < 0 ? -1 : 1;
    for (let i = 0; i < rows.length; i++)
      allLoadings[rows.at(i) * count + component] = sign * loadings[i * count + component];
    for (let i = component; i < scores.length; i += count) scores[i] *= sign;
  }
  const varExplained = Array.from(variances);
  const percentVar = varExplained.map((variance) => (100 * variance) / totalVariance);
  const { session } = matrix;
  return {
    scores: Embedding.fromDense(scores, [cells, count], {
      session,
      attributes: { varExplained, percentVar },
    }),
    loadings: Embedding.fromDense(allLoadings, [genes, count], { session }),
    varExplained,
    percentVar,
  };
}

/**
 * Stores the principal components as `reducedDim(name)` and `rowLoading(name)`, by default under `PCA`.
 *
 * @example
 * sce = await runPCA(sce, { rows: hvgs, components: 30 });
 * sce.reducedDim("PCA").attributes.percentVar;
 */
export async function runPCA<Experiment extends SummarizedExperiment>(
  experiment: Experiment,
  options: PCAOptions & { name?: string } = {},
): Promise<Experiment & SingleCellExperiment> {
  if (!(experiment instanceof SingleCellExperiment)) {
    throw invalid(
      "runPCA stores its result in a SingleCellExperiment.",
      "For another experiment or a matrix, use calculatePCA.",
    );
  }
  const { name = "PCA" } = options;
  const { scores, loadings } = await calculatePCA(experiment, options);
  return experiment.withPart("reducedDims", name, scores).withPart("rowLoadings", name, loadings);
}

/** In the axis' order, which is the quickest to read, and makes the result the same for any order of `rows`. */
async function chosenGenes(
  data: ExpressionData,
  matrix: DuckDBMatrix,
  options: PCAOptions,
): Promise<Selection> {
  let positions: Int32Array;
  if (options.rows === undefined) {
    const ntop = checkNumber("ntop", options.ntop ?? 500, "a positive whole number");
    positions = orderOf((await matrix.rowVars(runOptions(options))).map((variance) => -variance)).slice(
      0,
      ntop,
    );
  } else positions = new Int32Array((await selectionOf(data, 0, options.rows, options)).toArray());
  const repeated = positions.sort().find((position, i) => position === positions[i - 1]);
  if (repeated !== undefined)
    throw invalid(`rows holds gene ${repeated} twice, and a gene has one row of loadings.`);
  return Selection.of(positions, matrix.shape[0]);
}

async function decompose(
  values: DuckDBMatrix,
  count: number,
  scale: boolean,
  options: RunOptions,
): Promise<Record<"loadings" | "scores" | "variances", Float64Array> & { totalVariance: number }> {
  const { Matrix, EVD } = await import("ml-matrix");
  const [genes, cells] = values.shape;
  const sd = await values.rowSds(options);
  const used = await (scale ? values.div({ rows: sd.map((each) => each || 1) }) : values).realize(options);
  const { mean, variance } = await used.rowStats(["mean", "variance"], options);
  const totalVariance = total(variance);
  if (!(totalVariance > 0))
    throw new DuckomicsError("INVALID_INPUT", "The chosen genes do not vary, or have missing values.");
  const { pointers, indices, values: stored } = await used.toCsc(options);
  const dot = (a: Float64Array, b: Float64Array): number => {
    let sum = 0;
    for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
    return sum;
  };
  const project = (vector: Float64Array): Float64Array => {
    const shift = dot(vector, mean);
    return new Float64Array(cells).map((_, cell) => {
      let sum = -shift;
      for (let k = pointers[cell]; k < pointers[cell + 1]; k++) sum += stored[k] * vector[indices[k]];
      return sum;
    });
  };
  // Lanczos on the covariance, with a basis of fixed size.
  const size = Math.min(genes, 6 * count + 60);
  const basis: Float64Array[] = [];
  const small = Matrix.zeros(size, size);
  let next = mean.map((_, i) => Math.sin(i + 1));
  for (let j = 0; j < size; j++) {
    for (let pass = 0; pass < 2; pass++)
      for (const old of basis) {
        const along = dot(old, next);
        for (let i = 0; i < genes; i++) next[i] -= along * old[i];
      }
    const length = Math.sqrt(dot(next, next)) || 1;
    basis.push(next.map((value) => value / length));
    const scores = project(basis[j]);
    next = new Float64Array(genes);
    for (let cell = 0; cell < cells; cell++)
      for (let k = pointers[cell]; k < pointers[cell + 1]; k++) next[indices[k]] += stored[k] * scores[cell];
    for (let i = 0; i <= j; i++) small.set(i, j, dot(basis[i], next)).set(j, i, small.get(i, j));
  }
  const { eigenvectorMatrix, realEigenvalues } = new EVD(small, { assumeSymmetric: true });
  const [loadings, scores] = [new Float64Array(genes * count), new Float64Array(cells * count)];
  for (let c = 0; c < count; c++) {
    const vector = mean.map((_, i) =>
      basis.reduce((sum, each, j) => sum + each[i] * eigenvectorMatrix.get(j, size - 1 - c), 0),
    );
    for (const [i, value] of vector.entries()) loadings[i * count + c] = value;
    for (const [i, value] of project(vector).entries()) scores[i * count + c] = value;
  }
  return {
    loadings,
    scores,
    totalVariance,
    variances: Float64Array.from(realEigenvalues.reverse().slice(0, count), (value) => value / (cells - 1)),
  };
}
