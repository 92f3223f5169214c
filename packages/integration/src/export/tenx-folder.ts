// The folder that Cell Ranger 3 and later write.
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { DuckDBMatrix, writeMatrixMarket } from "@duckomics/duckdb-array";
import { DuckomicsError, listNames, type RunOptions, writeAtomically } from "@duckomics/duckdb-frame/engine";
import { SingleCellExperiment } from "../experiment/single-cell-experiment.js";
import type { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import type { LeftOut } from "../import/hdf5/left-out.js";
import type { ExportOptions } from "./export-experiment.js";

/** Cell Ranger's own output has the same three names, and overwriting must never take it for ours. */
const MARKER = ".duckomics-export";
const FILES = { matrix: "matrix.mtx.gz", features: "features.tsv.gz", barcodes: "barcodes.tsv.gz" };

const GENES = "Gene Expression";
const SYMBOL_COLUMNS = ["symbol", "Symbol", "gene_symbols", "gene_name"];
const TYPE_COLUMNS = ["type", "Type", "feature_types"];

export async function writeTenxFolder(
  experiment: SummarizedExperiment,
  path: string,
  leftOut: LeftOut,
  options: ExportOptions,
): Promise<void> {
  const { overwrite, signal, onProgress } = options;
  const { assayNames } = experiment;
  const assay = options.assay ?? (assayNames.includes("counts") ? "counts" : assayNames[0]);
  let matrix = experiment.assay(assay);
  for (const name of assayNames) if (name !== assay) leftOut.add(name, "a 10x folder has one assay");
  for (const [kind, names = []] of Object.entries(experiment.outline().parts)) {
    const lost = names.filter(
      (name) => kind !== "rowData" || ![...SYMBOL_COLUMNS, ...TYPE_COLUMNS].includes(name),
    );
    if (kind !== "assays" && kind !== "altExps" && lost.length > 0) leftOut.add(kind, listNames(lost, 3));
  }
  let features = await featureLines(experiment, GENES, { signal });
  for (const [name, other] of experiment instanceof SingleCellExperiment ? experiment.parts.altExps : []) {
    const more = other.parts.assays.get(assay);
    if (name === "raw") leftOut.add(name, "it repeats the features");
    else if (!(more instanceof DuckDBMatrix)) leftOut.add(name, `it has no assay ${assay}`);
    else {
      matrix = matrix.rbind(more);
      features = features.concat(await featureLines(other, name, { signal }));
    }
  }
  const barcodes = (await experiment.colNames({ signal })).map((name) => lineOf([name]));

  await writeAtomically(path, { kind: "folder", overwrite, signal, foreignEntries }, async (folder) => {
    await writeFile(join(folder, MARKER), "Written by duckomics export, which may overwrite this folder.\n");
    await writeFile(join(folder, FILES.features), await promisify(gzip)(features.join("")));
    await writeFile(join(folder, FILES.barcodes), await promisify(gzip)(barcodes.join("")));
    await writeMatrixMarket(matrix, join(folder, FILES.matrix), {
      signal,
      onProgress: onProgress && (({ fraction }) => onProgress({ stage: `Writing ${path}`, fraction })),
    });
  });
}

async function foreignEntries(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const ours = entries.some(({ name }) => name === MARKER) ? [MARKER, ...Object.values(FILES)] : [];
  return entries.filter((entry) => !entry.isFile() || !ours.includes(entry.name)).map(({ name }) => name);
}

async function featureLines(
  experiment: SummarizedExperiment,
  usualType: string,
  options: RunOptions,
): Promise<string[]> {
  const names = await experiment.rowData.names(options);
  const firstOf = async (candidates: readonly string[]): Promise<unknown[]> => {
    const name = candidates.find((candidate) => names.includes(candidate));
    return name === undefined ? [] : experiment.rowData.pull(name, options);
  };
  const [symbols, stated] = [await firstOf(SYMBOL_COLUMNS), await firstOf(TYPE_COLUMNS)];
  // Readers keep only the rows of "Gene Expression", so a column of biotypes must not pass for feature types.
  const types = stated.some((type) =>
    /(Expression|Capture|Peaks|Custom|Codeword|Control.*)$/.test(String(type)),
  )
    ? stated
    : [];
  return (await experiment.rowNames(options)).map((id, i) =>
    lineOf([id, String(symbols[i] ?? id), String(types[i] ?? usualType)]),
  );
}

function lineOf(cells: readonly string[]): string {
  const misfit = cells[0] === "" ? "" : cells.find((cell) => /[\t\r\n\0]/.test(cell));
  if (misfit === undefined) return `${cells.join("\t")}\n`;
  throw new DuckomicsError("UNSUPPORTED", `A 10x folder cannot hold the name ${JSON.stringify(misfit)}.`, {
    remedy: "Rename it, or export to .h5ad.",
  });
}
