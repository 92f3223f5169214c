import { writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { checkOptions, checkOutput, runOptions, type WriteOptions, writeAtomically } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { defaultSession, type OpenOptions, openOptions } from "@duckomics/duckdb-frame/engine";
import type { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import type { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { readParquet } from "../storage/read-parquet.js";
import { packageOutput } from "../storage/write-parquet.js";
import { REPORT_FILE, writeResults } from "../storage/write-results.js";
import { RECORD } from "./attach-results.js";
import { BASE_BYTES, checkAnalysisFits, reserveMemory } from "./input.js";
import { loadStudy } from "./load.js";
import type { ClusterMarker } from "./markers.js";
import { runPipeline } from "./pipeline.js";
import { type SettingsOptions, settingsOf } from "./settings.js";

export interface AnalyzeOptions extends SettingsOptions, OpenOptions, WriteOptions {
  /** The assay of raw counts. By default `counts`, or else the first. */
  assay?: string;
  /** The report's heading. By default the name of the output's folder. */
  title?: string;
}

export interface Analysis {
  /** The saved result, opened lazily. */
  readonly experiment: SingleCellExperiment;
  /** The markers of every cluster, best first. */
  readonly markers: Frame<ClusterMarker>;
  /** With `compare`: the test of every gene in every cluster. */
  readonly comparison?: Frame;
  /** With `compare`: the test of every cluster's share of the cells. */
  readonly proportions?: Frame;
  /** The number of cells in each cluster. */
  readonly clusterSizes: readonly number[];
  /** The number of barcodes that were empty droplets. */
  readonly emptyDroplets: number;
  /** The number of cells that failed quality control, doublets included. */
  readonly discarded: number;
  readonly doublets: number;
  /** The absolute path of the report. */
  readonly report: string;
}

// biome-ignore format: a line for each kind of option.
const checkAnalyzeOptions = checkOptions<AnalyzeOptions>()(
  "assay", "where", "sample", "callCells", "nmads", "keepDoublets",
  "hvgs", "components", "batch", "k", "resolution", "seed",
  "compare", "baseline", "covariates", "categorical", "continuous",
  "title", "session", "overwrite",
);

/**
 * Takes the raw counts of one sample or many to clusters, markers, a UMAP and the genes that differ between
 * conditions. The input is an experiment, a package, a sample sheet, or anything else that can be imported. The result
 * is saved as a package with a `report.html` in it, which appear together or not at all.
 *
 * @example
 * await analyze("samples.csv", "analysis", { batch: "sample", compare: "condition", baseline: "ctrl" });
 */
export async function analyze(
  input: string | SummarizedExperiment,
  out: string,
  options: AnalyzeOptions = {},
): Promise<Analysis> {
  checkAnalyzeOptions(options);
  const { assay, title = basename(resolve(out)) } = options;
  const settings = { ...settingsOf(options), assay };
  const run = runOptions(options);
  await checkOutput(out, packageOutput(options));
  const { session = typeof input === "string" ? defaultSession() : input?.session } = options;
  using _base = session?.executor.aimFor(BASE_BYTES);
  const study = await loadStudy(input, settings, options.batch !== undefined, {
    ...openOptions(options),
    session,
  });
  checkAnalysisFits(study.cells, study.settings);
  using _reserved = reserveMemory(study.cells, study.settings);

  const { clusters, quality } = await writeAtomically(out, packageOutput(options), async (folder) => {
    const findings = await runPipeline(study, run);
    run.onProgress?.({ stage: "Drawing the report" });
    const { renderReport } = await import("../report/report.js");
    await writeFile(join(folder, REPORT_FILE), await renderReport(findings, title, run));
    await writeResults(findings.experiment, folder, [REPORT_FILE], run);
    return findings;
  });

  const experiment = await readParquet(out, { session: study.cells.session });
  const { markers, comparison, proportions } = experiment.metadata[RECORD] as Analysis;
  return {
    experiment,
    markers,
    ...(settings.compare !== undefined && { comparison, proportions }),
    clusterSizes: clusters.sizes,
    emptyDroplets: study.calling.reduce((sum, { barcodes, cells }) => sum + barcodes - cells, 0),
    discarded: quality.reasons.length - quality.kept.length,
    doublets: quality.reasons.filter((reason) => reason === "doublet").length,
    report: resolve(out, REPORT_FILE),
  };
}
