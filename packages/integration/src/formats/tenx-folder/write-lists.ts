// features.tsv and barcodes.tsv. Their readers know no escapes, so a name is written as it is or not at all.
import { DuckomicsError, listNames, type RunOptions, runOptions, warn } from "@duckomics/core";
import type { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import { isFeatureType } from "../shared/feature-types.js";

const SYMBOL_COLUMNS = ["symbol", "Symbol", "gene_symbols", "gene_name"];
const TYPE_COLUMNS = ["type", "Type", "feature_types"];

export interface FeatureList {
  /** The id, symbol and type of each feature. */
  readonly rows: string[][];
  /** The columns of `rowData` that they hold. */
  readonly columns: string[];
}

export async function featureList(
  experiment: SummarizedExperiment,
  defaultType: string,
  options: RunOptions,
): Promise<FeatureList> {
  const names = await experiment.rowData.names(runOptions(options));
  const columns: string[] = [];
  const firstOf = async (candidates: string[], accepts: (value: unknown) => boolean): Promise<unknown[]> => {
    for (const name of candidates.filter((candidate) => names.includes(candidate))) {
      const values = await experiment.rowData.pull(name, runOptions(options));
      if (!values.some(accepts)) continue;
      columns.push(name);
      return values;
    }
    return [];
  };
  const symbols = await firstOf(SYMBOL_COLUMNS, (symbol) => symbol !== null);
  // Readers keep only the rows of "Gene Expression", so a column of biotypes must not pass for feature types.
  const types = await firstOf(TYPE_COLUMNS, isFeatureType);
  const ids = await experiment.rowNames(runOptions(options));
  const rows = ids.map((id, i) => [id, String(symbols[i] ?? id), String(types[i] ?? defaultType)]);
  return { rows, columns };
}

/** pandas takes a leading quote for the start of a quoted cell, and R's readLines would keep quotes that we added. */
export function lineOf(cells: readonly string[]): string {
  const unwritable = cells[0] === "" ? "" : cells.find((cell) => /^"|[\t\r\n\0]/.test(cell));
  if (unwritable === undefined) return `${cells.join("\t")}\n`;
  const problem = `A 10x folder cannot hold the name ${JSON.stringify(unwritable)}.`;
  throw new DuckomicsError("UNSUPPORTED", problem, { remedy: "Rename it, or export to .h5ad." });
}

export function warnOfFormulas(path: string, names: readonly string[], options: RunOptions): void {
  const isFormula = (name: string): boolean => /^\s*[-+=@]./.test(name) && Number.isNaN(Number(name));
  const formulas = [...new Set(names.filter(isFormula))];
  if (formulas.length === 0) return;
  warn(
    options,
    `${path}: a spreadsheet would run ${listNames(formulas, 3)} as a formula. It is written unchanged, since Seurat and scanpy would read a protective ' as part of the name.`,
  );
}
