import { checkLimit, checkOptions, invalid, invalidInput, runOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { fromValues } from "@duckomics/duckdb-frame/engine";
import { LABEL_CELLS } from "@duckomics/numerics/cells";
import { type AssayOptions, countsOf, type ExpressionData, resultAlong } from "../inputs/assay.js";
import { type Grouping, type Groups, groupsOf, groupsOfLabels } from "../inputs/groups.js";
import { resultFrame } from "../inputs/tables.js";
import { commonGenes } from "./common-genes.js";
import { logExpressionOf } from "./log-expression.js";
import { prepareReference } from "./reference.js";

/** Every pair of labels has its markers. */
const MAX_LABELS = 500;
/** The cells of a task share the work of ranking the reference again for the labels that are close. */
const TASK_CELLS = 2000;
const STAGE = "Labelling the cells";

export interface AnnotateCellsOptions extends AssayOptions {
  /** Cells or bulk samples of known types, as counts or as log-expression. */
  reference: ExpressionData;
  /** The type of each of them, or the column of the reference's `colData` that holds it. */
  labels: Grouping;
  /** The reference's assay. Like `assay`, by default `logcounts`, or else the counts. */
  referenceAssay?: string | number;
}

export interface CellLabelRow {
  /** Missing for a cell that expresses none of the reference's markers, or has a missing value for one. */
  label: string | null;
  /** The 80th percentile of the cell's rank correlations with that label's samples. */
  score: number | null;
}

const checkAnnotateOptions = checkOptions<AnnotateCellsOptions>()(
  "assay",
  "reference",
  "labels",
  "referenceAssay",
);

/**
 * Gives each cell the label of the reference's samples that it resembles most, by SingleR's method. Genes are matched
 * by id or symbol.
 *
 * @example
 * const types = await annotateCells(sce, { reference, labels: "cell_type" });
 * sce = sce.with({ colData: sce.colData.bindCols(types) });
 */
export async function annotateCells(
  data: ExpressionData,
  options: AnnotateCellsOptions,
): Promise<Frame<CellLabelRow>> {
  checkAnnotateOptions(options);
  if (options?.reference === undefined || options.labels === undefined)
    throw invalid("annotateCells needs a reference and its labels.");
  const run = runOptions(options);
  const labels = await labelsOf(options);
  const theirs = await logExpressionOf(options.reference, "referenceAssay (--reference-assay)", {
    ...run,
    assay: options.referenceAssay,
  });
  const own = await logExpressionOf(data, "assay (--assay)", options);
  const genes = await commonGenes(own.genes, theirs.genes, run);
  const { reference, rows } = await prepareReference(
    theirs.values.subset({ rows: genes.theirs }),
    labels,
    run,
  );

  const values = own.values.subset({ rows: rows.map((row) => genes.own[row]) });
  const { session, shape } = values;
  const tasks = values.colBlocks({ ...run, onProgress: undefined, size: TASK_CELLS });
  const pass = {
    kernel: LABEL_CELLS,
    params: reference,
    tasks,
    inline: shape[1] <= TASK_CELLS,
    distributed: true,
  };
  const names: (string | null)[] = [];
  const score = new Float64Array(shape[1]);
  run.onProgress?.({ stage: STAGE, fraction: 0 });
  for await (const calls of session.executor.run(pass, run)) {
    score.set(calls.scores, names.length);
    for (const code of calls.labels) names.push(labels.names[code] ?? null);
    run.onProgress?.({ stage: STAGE, fraction: names.length / shape[1] });
  }
  const label = fromValues(names, { kind: "string" });
  return resultAlong(resultFrame<CellLabelRow>(Object.entries({ label, score }), session), data, 1);
}

/** A blank label, as a spreadsheet leaves for an unknown type, is no type. */
async function labelsOf(options: AnnotateCellsOptions): Promise<Groups> {
  // This refuses what is no experiment, such as a path or a promise.
  countsOf(options.reference, { assay: options.referenceAssay ?? 0 });
  const { names, codes } = await groupsOf(options.reference, 1, "labels", options.labels, options);
  const labels = groupsOfLabels(Array.from(codes, (code) => names[code]?.trim() || null));
  if (labels.names.length < 2)
    throw invalidInput(
      `The reference needs two labels or more to choose from, and has ${labels.names.length}.`,
    );
  checkLimit(
    labels.names.length,
    MAX_LABELS,
    "labels in a reference",
    "Choose the column of its cell types.",
  );
  return labels;
}
