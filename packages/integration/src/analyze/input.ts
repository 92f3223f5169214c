// What an analysis needs of its input, and the errors that say why an input will not do.

import { checkFits, invalidInput, type RunOptions, runOptions } from "@duckomics/core";
import { which } from "@duckomics/duckdb-frame/engine";
import { geneAliases, IN_ALL_SAMPLES, typeError } from "@duckomics/single-cell/internal";
import { type SingleCellExperiment, toSingleCell } from "../experiment/single-cell-experiment.js";
import { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import type { AnalysisSettings } from "./settings.js";

export const MIN_CELLS = 20;
const MIN_GENES = 10;
/** A cell's name, its metrics, and what clustering keeps for each node. */
const CELL_BYTES = 400;
const EDGE_BYTES = 12;
/** In the rows of both its ends, and in the two smaller networks that Leiden merges from those. */
const CLUSTERED_EDGE_BYTES = 16 + 24;
/** The worker threads, and the entries that they have in flight. */
const SCAN_BYTES = 3e8;
/** A scan of few cells takes less. */
const SCANNED_CELL_BYTES = 1e4;
/** Those, Node and DuckDB: what an analysis of any size needs. */
export const BASE_BYTES = 4e8;
/** A reference of several genomes puts the genome first, as in `GRCh38_MT-CO1`. Flies have `mt:`. */
const MITOCHONDRIAL = /(^|_)mt[-:]/i;

export interface Genes {
  readonly names: readonly string[];
  /** The symbol where there is one, and else the name. */
  readonly symbols: readonly string[];
  readonly mitochondrial: readonly number[];
  /** The positions of those that some sample does not list. */
  readonly partial: ReadonlySet<number>;
}

export function checkCellCount(cells: number, found: string, remedy: string): void {
  if (cells < MIN_CELLS)
    throw invalidInput(`Clustering needs at least ${MIN_CELLS} cells, and ${found}.`, { remedy });
}

export function asSingleCell(input: unknown): SingleCellExperiment {
  if (!(input instanceof SummarizedExperiment)) {
    const remedy = "Import counts with duckomics import, or choose one experiment of a study.";
    throw typeError(
      "analyze takes one experiment of genes by cells, and the input is something else.",
      input,
      remedy,
    );
  }
  const [genes, cells] = input.shape;
  checkCellCount(
    cells,
    `the experiment has ${cells} columns`,
    "analyze is for single cells, not bulk samples.",
  );
  if (genes < MIN_GENES)
    throw invalidInput(`analyze needs at least ${MIN_GENES} genes, and there are ${genes}.`);
  return toSingleCell(input);
}

/** What an analysis holds outside DuckDB: its results, and the most that the PCA or the clustering adds to them. */
function memoryOf(
  [genes, cells]: readonly number[],
  settings: AnalysisSettings,
): { results: number; working: number } {
  const rowBytes = 8 * Math.min(settings.components, settings.hvgs, genes, cells);
  const edges = cells * Math.min(settings.k, cells);
  const embeddings = settings.batch.length > 0 ? 2 : 1;
  return {
    results: rowBytes * (genes + embeddings * cells) + CELL_BYTES * cells + EDGE_BYTES * edges,
    working: Math.max(CLUSTERED_EDGE_BYTES * edges, rowBytes * cells),
  };
}

/**
 * Leaves DuckDB, whose main work is to write the results, what they, Node and the scans do not take. A high limit is no
 * reason to keep garbage, so the process also aims for what the analysis needs.
 */
export function reserveMemory(
  { shape, session }: SingleCellExperiment,
  settings: AnalysisSettings,
): Disposable {
  const { results, working } = memoryOf(shape, settings);
  const held = [session.reserve(results + BASE_BYTES), session.executor.aimFor(results + working)];
  return {
    [Symbol.dispose]() {
      for (const each of held) each[Symbol.dispose]();
    },
  };
}

/** Checks the memory first, so that an analysis does not fail after minutes of work. */
export function checkAnalysisFits(
  { shape: [genes, barcodes], session }: SingleCellExperiment,
  settings: AnalysisSettings,
  cells = barcodes,
): void {
  const { results, working } = memoryOf([genes, cells], settings);
  checkFits(
    session,
    `An analysis of ${genes} genes and ${barcodes} cells`,
    results + Math.max(working, Math.min(SCAN_BYTES, SCANNED_CELL_BYTES * cells)),
    "Take a subset, or raise memoryLimit (--memory-limit).",
  );
}

export async function describeGenes(sce: SummarizedExperiment, options: RunOptions): Promise<Genes> {
  const names = await sce.rowNames(runOptions(options));
  const [given] = await geneAliases(sce.rowData, options);
  const symbols = names.map((name, gene) => given[gene] || name);
  const mitochondrial = which(
    names,
    (name, gene) => MITOCHONDRIAL.test(name) || MITOCHONDRIAL.test(symbols[gene]),
  );
  const isMarked = (await sce.rowData.names(options)).includes(IN_ALL_SAMPLES);
  const listed = isMarked ? await sce.rowData.pull(IN_ALL_SAMPLES, options) : [];
  return { names, symbols, mitochondrial, partial: new Set(which(listed, (flag) => flag === false)) };
}
