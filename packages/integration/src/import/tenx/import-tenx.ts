import { stat } from "node:fs/promises";
import { readMatrixMarket } from "@duckomics/duckdb-array";
import { type Column, DuckomicsError, fromValues, openTextTable } from "@duckomics/duckdb-frame/engine";
import { SingleCellExperiment } from "../../experiment/single-cell-experiment.js";
import { splitByFeatureType } from "../feature-types.js";
import type { Importer, ImportOptions } from "../importer.js";
import { findTenxFiles, MATRIX_NAME, matricesIn } from "./find-files.js";

const FEATURE_TYPE = /^(\w+ Expression|[\w ]+ Capture|Peaks|Custom)$/i;
const HEADER_CELL = /^(x|(gene|feature|cell|ensembl)?[ _.]?(id|name|barcode)?s?)$/i;

export const tenxImporter: Importer = {
  name: "a 10x folder with matrix.mtx, features.tsv and barcodes.tsv",
  recognises: async (path, isFolder) =>
    isFolder ? (await matricesIn(path)).length > 0 : MATRIX_NAME.test(path),
  import: importTenx,
};

export async function importTenx(path: string, options: ImportOptions): Promise<SingleCellExperiment> {
  const files = await findTenxFiles(path, (await stat(path)).isDirectory(), options);
  const features = await readList(files.features, options);
  const barcodes = await readList(files.barcodes, options);
  if (features[0].some((id) => /^gene expression$/i.test(id))) {
    const problem = "its first column holds the features' types. The order must be id, symbol, type.";
    throw new DuckomicsError("INVALID_INPUT", problem, { file: files.features });
  }
  const counts = await readMatrixMarket(files.matrix, options);

  const [rows, cols] = counts.shape;
  if (rows !== cols && rows === barcodes[0].length && cols === features[0].length) {
    const problem = `it has a row for each of the ${rows} barcodes and a column for each feature, and a 10x matrix is the other way round.`;
    throw new DuckomicsError("INVALID_INPUT", problem, {
      file: files.matrix,
      remedy: "Read it with readMatrixMarket, and transpose it.",
    });
  }
  const [rowNames, ...aboutFeatures] = fitted(features, rows, "rows", files.features);
  const [colNames, ...aboutCells] = fitted(barcodes, cols, "columns", files.barcodes);
  const whole = new SingleCellExperiment({
    assays: { counts },
    rowNames,
    colNames,
    rowData: textColumns(aboutFeatures, ["symbol", "type"]),
    colData: textColumns(aboutCells, []),
  });
  const types = aboutFeatures[1]?.map((type) => type.replace(/\s+/g, " "));
  if (!types) return whole;
  // Some tools put a gene's own details in the third column. Cell Ranger's types are a handful of phrases.
  return types.some((type) => FEATURE_TYPE.test(type))
    ? splitByFeatureType(
        whole,
        types.map((type) => type || "Unknown"),
      )
    : whole;
}

/** The columns of a list of features or barcodes. There is always one. */
async function readList(file: string, { signal, encoding }: ImportOptions): Promise<string[][]> {
  // Every line is kept, since only the matrix's size tells whether the first is a header.
  const table = await openTextTable(file, { signal, encoding, header: false, skip: 0 });
  const columns = Array.from({ length: Math.max(1, table.width) }, (): string[] => []);
  for await (const records of table.records()) {
    for (const { cells } of records) for (let i = 0; i < cells.length; i++) columns[i].push(cells[i]);
  }
  return columns;
}

/** The columns, with one entry for each position on the matrix's axis. A header that someone added is dropped. */
function fitted(columns: string[][], length: number, axis: string, file: string): string[][] {
  const [names] = columns;
  if (names.length === length) return columns;
  if (names.length === length + 1 && (names[0].startsWith("#") || HEADER_CELL.test(names[0])))
    return columns.map((column) => column.slice(1));
  throw new DuckomicsError(
    "INVALID_INPUT",
    `it has ${names.length} entries, and the matrix has ${length} ${axis}.`,
    {
      file,
      remedy: "Check that the three files come from the same run, and that the list has no header or title.",
    },
  );
}

/** Those without a name are called by their place in the file, in which the ids come first. */
function textColumns(columns: readonly string[][], names: readonly string[]): Record<string, Column> {
  return Object.fromEntries(
    columns.map((cells, i) => [names[i] ?? `column${i + 2}`, fromValues(cells, { kind: "string" })]),
  );
}
