import { checkFits, DuckomicsError, invalid, listNames, type RunOptions, runOptions } from "@duckomics/core";
import { DuckDBMatrix } from "@duckomics/duckdb-array";
import type { Frame } from "@duckomics/duckdb-frame";
import { Selection, type Selector } from "@duckomics/duckdb-frame/engine";
import { alongAxis, originOf } from "@duckomics/duckdb-frame/internal";
import { typeError } from "./checks.js";
import { type Experiment, isExperiment } from "./experiment.js";
import { geneAliases, isNameQuery, nameFinder } from "./genes.js";

/** The minimum memory that a method needs for each gene, with its name, and for each cell. */
const GENE_BYTES = 64;
const CELL_BYTES = 8;

/** An experiment, or a bare matrix of genes by cells. */
export type ExpressionData = Experiment | DuckDBMatrix;

export interface AssayOptions extends RunOptions {
  /** Which assay of an experiment to read, by name or position. */
  assay?: string | number;
}

/** Genes or cells: by position, by name, or by a pattern of names. A gene also answers to its symbol and its id. */
export type NamesOrPositions = Selector | readonly string[] | RegExp;

/** The counts: the assay of that name, or else the main one, which is `X` in an import from AnnData. */
export function countsName(experiment: Experiment, { assay }: AssayOptions): string {
  const names = checkExperiment(experiment).assayNames;
  if (assay !== undefined) return typeof assay === "number" ? (names[assay] ?? String(assay)) : assay;
  return names.includes("counts") || names[0] === "logcounts" ? "counts" : (names[0] ?? "counts");
}

export function countsOf(data: ExpressionData, options: AssayOptions): DuckDBMatrix {
  return checkSize(
    data instanceof DuckDBMatrix ? data : checkExperiment(data).assay(countsName(data, options)),
  );
}

export function logCountsOf(data: ExpressionData, { assay }: AssayOptions): DuckDBMatrix {
  if (data instanceof DuckDBMatrix) return checkSize(data);
  const names = checkExperiment(data).assayNames;
  if (assay !== undefined || names.includes("logcounts")) return checkSize(data.assay(assay ?? "logcounts"));
  throw new DuckomicsError("NOT_FOUND", 'The experiment has no assay "logcounts".', {
    remedy: `Run logNormCounts first, or set assay to one of ${listNames(names)}.`,
  });
}

function checkSize(matrix: DuckDBMatrix): DuckDBMatrix {
  const [genes, cells] = matrix.shape;
  const bytes = GENE_BYTES * genes + CELL_BYTES * cells;
  checkFits(
    matrix.session,
    `Work on ${genes} genes and ${cells} cells`,
    bytes,
    "Take a subset, or raise memoryLimit (--memory-limit).",
  );
  return matrix;
}

function checkExperiment(data: unknown): Experiment {
  if (isExperiment(data)) return data;
  throw typeError("A single-cell method takes an experiment or a DuckDBMatrix.", data);
}

const knownMoments = new WeakMap<DuckDBMatrix, Record<"mean" | "variance", Float64Array>>();

/** Each gene's mean and variance. A matrix never changes, so modelGeneVar and PCA share one pass over it. */
export async function geneMoments(
  matrix: DuckDBMatrix,
  options: RunOptions,
): Promise<Record<"mean" | "variance", Float64Array>> {
  const moments =
    knownMoments.get(matrix) ?? (await matrix.rowStats(["mean", "variance"], runOptions(options)));
  knownMoments.set(matrix, moments);
  return { mean: moments.mean.slice(), variance: moments.variance.slice() };
}

/** The names of the genes (axis 0) or cells (axis 1); if they have none, their positions as text. */
export async function namesOf(
  data: ExpressionData,
  axis: 0 | 1,
  options?: RunOptions,
): Promise<readonly string[]> {
  if (!(data instanceof DuckDBMatrix)) return data[axis === 0 ? "rowNames" : "colNames"](runOptions(options));
  return data.labels[axis] ?? Array.from({ length: data.shape[axis] }, (_, position) => String(position));
}

export async function selectionOf(
  data: ExpressionData,
  axis: 0 | 1,
  chosen: NamesOrPositions | undefined,
  options?: RunOptions,
): Promise<Selection> {
  return (await selectionsOf(data, axis, [chosen], options))[0];
}

async function selectionsOf(
  data: ExpressionData,
  axis: 0 | 1,
  choices: readonly (NamesOrPositions | undefined)[],
  options?: RunOptions,
): Promise<Selection[]> {
  const noun = axis === 0 ? "gene" : "cell";
  const byName = choices.some(isNameQuery);
  const aliases =
    byName && axis === 0 && isExperiment(data) ? await geneAliases(data.rowData, runOptions(options)) : [];
  const find = nameFinder(byName ? await namesOf(data, axis, options) : [], noun, aliases);
  return choices.map((chosen) =>
    Selection.of(isNameQuery(chosen) ? find(chosen) : chosen, data.shape[axis], `${noun}s`),
  );
}

/** Named sets of genes or cells. An empty one is refused, since its zeros would pass for a measurement. */
export async function namedSets(
  data: ExpressionData,
  axis: 0 | 1,
  sets: Readonly<Record<string, NamesOrPositions>> | ReadonlyMap<string, NamesOrPositions>,
  options?: RunOptions,
): Promise<Map<string, Selection>> {
  const entries: [string, NamesOrPositions][] = sets instanceof Map ? [...sets] : Object.entries(sets);
  const selections = await selectionsOf(
    data,
    axis,
    entries.map(([, chosen]) => chosen ?? []),
    options,
  );
  const empty = entries.find((_, i) => selections[i].length === 0);
  if (!empty) return new Map(entries.map(([name], i) => [name, selections[i]]));
  throw invalid(
    `The set ${JSON.stringify(empty[0])} has no ${axis === 0 ? "genes" : "cells"}.`,
    axis === 0
      ? "Row names may be ids. A list of names, or a pattern such as /^MT-/, finds symbols too."
      : undefined,
  );
}

/** Marks a result with a row for each gene or cell, so that it meets an experiment by name, even once sorted. */
export function resultAlong<Row>(table: Frame<Row>, data: ExpressionData, axis: 0 | 1): Frame<Row> {
  const origin = isExperiment(data) && originOf(axis === 0 ? data.rowData : data.colData);
  return origin ? alongAxis(table, origin.axis) : table;
}
