import { asStage, type RunOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { pick } from "@duckomics/numerics/statistics";
import {
  buildKNNGraph,
  type Clusters,
  calculatePCA,
  clusterGraph,
  runHarmony,
  runUMAP,
} from "@duckomics/single-cell";
import {
  centred,
  countsName,
  groupsOf,
  SIZE_FACTOR,
  scaled,
  toFrame,
  upsertColumns,
} from "@duckomics/single-cell/internal";
import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import { type Antibodies, analyzeAntibodies } from "./antibodies.js";
import { withResults } from "./attach-results.js";
import type { CellCalling } from "./cell-calling.js";
import { type Comparison, compareConditions } from "./comparison.js";
import { describeGenes, type Genes } from "./input.js";
import type { Study } from "./load.js";
import { findClusterMarkers, type Markers, markerTable } from "./markers.js";
import { checkQuality, type Quality, sampleTable } from "./quality.js";
import type { AnalysisSettings } from "./settings.js";
import { chooseVariableGenes, type VariableGenes } from "./variable-genes.js";

/** From here on, the arrays that a step leaves behind are too large to wait for the garbage collector. */
const MIN_RECLAIMED_CELLS = 20_000;

/** The results of an analysis. */
export interface Findings {
  readonly settings: AnalysisSettings & { assay: string };
  /** The cells that are kept, with every result attached. */
  readonly experiment: SingleCellExperiment;
  readonly genes: Genes;
  /** For each sample. It is empty where an earlier analysis called the cells. */
  readonly calling: readonly CellCalling[];
  readonly quality: Quality;
  /** The stored table `samples`. */
  readonly samples: Frame;
  readonly variance: VariableGenes;
  readonly clusters: Clusters;
  readonly markers: Markers;
  readonly antibodies?: Antibodies;
  readonly comparison?: Comparison;
}

export async function runPipeline(study: Study, run: RunOptions): Promise<Findings> {
  const { cells, calling } = study;
  const settings = { ...study.settings, assay: countsName(cells, study.settings) };
  const { assay, components, k, resolution, seed } = settings;
  const tidily = async <T>(step: Promise<T>): Promise<T> => {
    const result = await step;
    if (cells.shape[1] >= MIN_RECLAIMED_CELLS) await cells.session.executor.reclaim();
    return result;
  };
  const genes = await describeGenes(cells, run);
  const quality = await tidily(checkQuality(study, assay, genes, run));
  const metrics = Object.fromEntries(
    quality.checks.map(({ metric, values }) => [metric, pick(values, quality.kept)]),
  );
  if (quality.doubletScores) metrics.doublet_score = pick(quality.doubletScores, quality.kept);

  const passed = cells.subset({ cols: quality.kept });
  const batches = [];
  for (const column of settings.batch) batches.push(await groupsOf(passed, 1, "batch", column, run));
  const sizeFactors = centred(metrics.sum);
  const logcounts = scaled(passed.assay(assay), sizeFactors, {});
  const variance = await chooseVariableGenes(logcounts, genes, settings.hvgs, batches[0], run);
  const { scores, loadings } = await tidily(
    calculatePCA(logcounts, { ...run, rows: variance.chosen, components }),
  );
  const batch = Object.fromEntries(batches.map(({ codes }, i) => [settings.batch[i], codes]));
  const corrected =
    batches.length > 0 ? await tidily(runHarmony(scores, { ...run, batch, seed })) : undefined;
  const graph = await tidily(buildKNNGraph(corrected ?? scores, { ...run, k, seed }));
  const clusters = await tidily(clusterGraph(graph, { ...run, resolution, seed }));
  const umap = await tidily(runUMAP(corrected ?? scores, { ...run, graph, seed }));
  const markers = await tidily(findClusterMarkers(logcounts, clusters, genes, "gene", run));
  const antibodies = await analyzeAntibodies(passed, clusters, run);

  let comparison: Comparison | undefined;
  if (settings.compare !== undefined) {
    const colData = await upsertColumns(
      passed.colData,
      toFrame({ cluster: clusters.labels }, cells.session),
      run,
    );
    const step = asStage(run, "Comparing the conditions");
    comparison = await compareConditions(
      passed.with({ colData }),
      clusters.sizes.length,
      genes,
      settings,
      step,
    );
  }

  const chosen = new Set(variance.chosen);
  const rowData = { ...variance.columns, hvg: genes.names.map((_, gene) => chosen.has(gene)) };
  const colData = { ...metrics, [SIZE_FACTOR]: sizeFactors, cluster: clusters.labels };
  const samples = sampleTable(quality, study);
  const [droplets, ...moreDroplets] = calling.flatMap(({ tested }) => (tested ? [tested] : []));
  const thresholds = quality.checks.flatMap(({ metric, thresholds }) =>
    thresholds.length === 1 ? [[metric, thresholds[0]]] : [],
  );
  const record = {
    settings,
    thresholds: Object.fromEntries(thresholds),
    modularity: clusters.modularity,
    columns: { rowData: Object.keys(rowData), colData: Object.keys(colData) },
    samples,
    ...(droplets && { droplets: droplets.bindRows(...moreDroplets) }),
    qc: quality.table,
    markers: markerTable([markers, antibodies?.markers], cells.session),
    ...(comparison && { comparison: comparison.genes }),
    ...(comparison?.proportions && { proportions: comparison.proportions }),
  };
  const parts = {
    reducedDims: { PCA: scores, ...(corrected && { HARMONY: corrected }), UMAP: umap },
    rowLoadings: { PCA: loadings },
    colPairs: { KNN: graph },
  };
  const results = { assay, logcounts, antibodies, rowData, colData, ...parts, record };
  const experiment = await withResults(study.input, passed, results, run);
  return {
    settings,
    experiment,
    genes,
    calling,
    quality,
    samples,
    variance,
    clusters,
    markers,
    antibodies,
    comparison,
  };
}
