import { asStage, checkFits, checkOptions, invalid, invalidInput, runOptions } from "@duckomics/core";
import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { Embedding } from "@duckomics/duckdb-array";
import { Selection } from "@duckomics/duckdb-frame/engine";
import { orderOf, pick, total } from "@duckomics/numerics/statistics";
import {
  type AssayOptions,
  type ExpressionData,
  geneMoments,
  logCountsOf,
  type NamesOrPositions,
  selectionOf,
} from "./inputs/assay.js";
import { checkNumber } from "./inputs/checks.js";
import { type Experiment, isCellExperiment } from "./inputs/experiment.js";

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

/** The limit on the residual of the weakest components, relative to their variance. The others do far better. */
const TOLERANCE = 1e-5;

const checkPCAOptions = checkOptions<PCAOptions>()("assay", "rows", "ntop", "components", "scale");

/** The principal components of the cells. Each has the sign that makes its largest loading positive. */
export async function calculatePCA(data: ExpressionData, options: PCAOptions = {}): Promise<PCAResult> {
  checkPCAOptions(options);
  const matrix = logCountsOf(data, options);
  const wanted = checkNumber("components", options.components ?? 50, "a positive whole number");
  const rows = await chosenGenes(data, matrix, options);
  const [genes, cells] = matrix.shape;
  const count = Math.min(wanted, rows.length, cells - 1);
  if (count < 1) throw invalid(`PCA needs a gene and two cells, and has ${rows.length} and ${cells}.`);
  checkFits(
    matrix.session,
    `PCA with ${count} components`,
    8 * count * (genes + 2 * cells),
    "Ask for fewer, or raise memoryLimit (--memory-limit).",
  );
  const values = matrix.subset({ rows });
  const run = runOptions(options);
  const moments = await geneMoments(matrix, asStage(run, "Reading the genes for PCA"));
  const [mean, variances] = [moments.mean, moments.variance].map((all) => pick(all, rows.toArray()));
  const missing = variances.findIndex((variance) => !Number.isFinite(variance));
  const totalVariance = total(options.scale ? variances.map(Math.sign) : variances);
  if (missing >= 0 || totalVariance === 0) {
    const problem =
      missing >= 0 ? `gene ${rows.at(missing)} has missing or infinite values` : "no chosen gene varies";
    throw invalidInput(`PCA cannot be done: ${problem}.`);
  }
  // The SVD scans for the means again, to centre exactly a gene whose mean dwarfs its spread. Few genes need that.
  const isWellScaled = !options.scale && mean.every((value, gene) => value * value <= 1e3 * variances[gene]);
  const { d, u, v } = await (isWellScaled
    ? values.sub({ rows: mean }).svd(count, { ...run, tolerance: TOLERANCE })
    : values.svd(count, {
        ...run,
        tolerance: TOLERANCE,
        center: "rows",
        scale: options.scale ? "rows" : undefined,
      }));
  const [loadings, scores] = [new Float64Array(genes * count), new Float64Array(cells * count)];
  for (let component = 0; component < count; component++) {
    for (let i = 0; i < rows.length; i++) loadings[rows.at(i) * count + component] = u[component][i];
  }
  for (let cell = 0, at = 0; cell < cells; cell++)
    for (let component = 0; component < count; component++) scores[at++] = d[component] * v[component][cell];
  const varExplained = Array.from(d, (value) => value ** 2 / (cells - 1));
  const percentVar = varExplained.map((variance) => (100 * variance) / totalVariance);
  const { session } = matrix;
  const attributes = { varExplained, percentVar };
  return {
    scores: Embedding.fromDense(scores, [cells, count], { session, attributes }),
    loadings: Embedding.fromDense(loadings, [genes, count], { session }),
    ...attributes,
  };
}

const checkRunOptions = checkOptions<PCAOptions & { name?: string }>()(
  "assay",
  "rows",
  "ntop",
  "components",
  "scale",
  "name",
);

/**
 * Stores the principal components as `reducedDim(name)` and `rowLoading(name)`, by default under `PCA`.
 *
 * @example
 * sce = await runPCA(sce, { rows: hvgs, components: 30 });
 * sce.reducedDim("PCA").attributes.percentVar;
 */
export async function runPCA<Data extends Experiment>(
  experiment: Data,
  options: PCAOptions & { name?: string } = {},
): Promise<Data> {
  checkRunOptions(options);
  if (!isCellExperiment(experiment)) {
    throw invalid(
      "runPCA stores its result in a SingleCellExperiment.",
      "For another experiment or a matrix, use calculatePCA.",
    );
  }
  const { name = "PCA", ...rest } = options;
  const { scores, loadings } = await calculatePCA(experiment, rest);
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
    const { variance } = await geneMoments(matrix, options);
    positions = orderOf(variance.map((value) => -value)).slice(0, ntop);
  } else positions = new Int32Array((await selectionOf(data, 0, options.rows, options)).toArray());
  const repeated = positions.sort().find((position, i) => position === positions[i - 1]);
  if (repeated !== undefined)
    throw invalid(`rows holds gene ${repeated} twice, and a gene has one row of loadings.`);
  return Selection.of(positions, matrix.shape[0]);
}
