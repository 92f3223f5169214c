import { stat } from "node:fs/promises";
import { invalidInput, oneOf } from "@duckomics/core";
import { type DuckDBMatrix, readMatrixMarket } from "@duckomics/duckdb-array";
import { type ColumnInput, fromValues, makeUnique } from "@duckomics/duckdb-frame/engine";
import { granges } from "@duckomics/duckdb-granges";
import { SingleCellExperiment } from "../../experiment/single-cell-experiment.js";
import { typed } from "../count-table/annotations.js";
import type { ImportOptions } from "../format.js";
import { GENES, isFeatureType, splitByFeatureType } from "../shared/feature-types.js";
import { ARCHIVE_NAME, findMatrixFiles, type MatrixFiles } from "./find-files.js";
import { fitsAxis, fitToAxis, type List, readList } from "./read-lists.js";

/** The names that R and pandas give columns that have none. */
const NO_NAME = /^(x|V?\d*)$/;
const SYMBOL_NAME = /^((gene|feature)[ _.]?(short_)?(name|symbol)s?|symbols?|names?|gene)$/i;
const JUNCTION_COLUMNS = ["motif", "annotated", "unique_reads", "multi_reads", "max_overhang"];
const TYPE_NAME = /^feature[ _.]?types?$/i;

export async function importTenx(path: string, options: ImportOptions): Promise<SingleCellExperiment> {
  oneOf("orientation", options.orientation, ["features-by-cells", "cells-by-features"]);
  const isFolder = (await stat(path)).isDirectory();
  if (!isFolder && ARCHIVE_NAME.test(path))
    return (await import("./archive.js")).withUnzipped(path, options, importTenx);
  const files = await findMatrixFiles(path, isFolder, options);
  const { session, signal, encoding, onProgress, onWarning } = options;
  const featureList = await readList(files.features, true, { signal, encoding });
  const barcodeList = await readList(files.barcodes, false, { signal, encoding });
  if (featureList.columns[0].some((id) => GENES.test(id))) {
    const problem = "its first column holds the features' types. The order must be id, symbol, type.";
    throw invalidInput(problem, { file: files.features });
  }
  const assays = new Map<string, DuckDBMatrix>();
  for (const [name, file] of files.matrices)
    assays.set(name, await readMatrixMarket(file, { session, signal, onProgress, onWarning }));
  const [{ shape }] = assays.values();
  const isTransposed = hasCellsAsRows(shape, featureList, barcodeList, files, options);
  for (const [name, matrix] of assays) {
    if (String(matrix.shape) !== String(shape)) {
      const problem = `it is ${matrix.shape.join(" x ")}, and the matrix beside it ${shape.join(" x ")}.`;
      throw invalidInput(problem, { file: files.matrices.get(name) });
    }
    if (isTransposed) assays.set(name, matrix.transpose());
  }

  const [featureAxis, cellAxis] = isTransposed ? [1, 0] : [0, 1];
  const fit = (list: List, axis: number): List => fitToAxis(list, shape[axis], ["rows", "columns"][axis]);
  const junctions = nameJunctions(fit(featureList, featureAxis));
  let features = junctions?.list ?? namePeaks(fit(featureList, featureAxis));
  if (files.symbols && features.columns.length === 1) {
    const symbols = fit(await readList(files.symbols, false, { signal, encoding }), featureAxis);
    features = { file: features.file, columns: [features.columns[0], symbols.columns[0]] };
  }
  const barcodes = fit(barcodeList, cellAxis);
  const prefixes =
    files.prefixes && fit(await readList(files.prefixes, false, { signal, encoding }), cellAxis);
  const [ids] = features.columns;
  const rowData = annotationsOf(features, ["symbol", "type"]);
  const whole = new SingleCellExperiment({
    assays: withTotalCounts(assays),
    rowNames: ids,
    rowRanges: junctions && granges(junctions.ranges, { session }),
    colNames: prefixes
      ? prefixes.columns[0].map((prefix, i) => prefix + barcodes.columns[0][i])
      : barcodes.columns[0],
    rowData: Object.fromEntries(rowData.map(({ name, values }) => [name, values])),
    colData: Object.fromEntries(annotationsOf(barcodes, []).map(({ name, values }) => [name, values])),
  });
  const types = rowData.find(({ name }) => name === "type")?.cells.map((type) => type.replace(/\s+/g, " "));
  if (types?.some(isFeatureType)) return splitByFeatureType(whole, types, files.features, ids);
  return splitBySplicing(whole, ids);
}

/** The lists' lengths decide, and where they fit either way, the tool whose names the files have. */
function hasCellsAsRows(
  [rows, cols]: readonly number[],
  features: List,
  barcodes: List,
  files: MatrixFiles,
  options: ImportOptions,
): boolean {
  const upright = fitsAxis(features, rows) && fitsAxis(barcodes, cols);
  const transposed = fitsAxis(features, cols) && fitsAxis(barcodes, rows);
  if (!options.orientation && upright !== transposed) return transposed;
  const orientation = options.orientation ?? files.orientation;
  if (orientation || !upright) return orientation === "cells-by-features";
  throw invalidInput(`it is ${rows} x ${cols}, and nothing shows whether its rows are features or cells.`, {
    file: [...files.matrices.values()][0],
    remedy: 'Set orientation (--orientation) to "features-by-cells" or "cells-by-features".',
  });
}

/** kb's `nac` workflow splits each gene's reads three ways. `counts` is all of them, as `X` is in kb's own AnnData. */
function withTotalCounts(assays: ReadonlyMap<string, DuckDBMatrix>): ReadonlyMap<string, DuckDBMatrix> {
  const [mature, nascent, ambiguous] = ["mature", "nascent", "ambiguous"].map((name) => assays.get(name));
  if (!(mature && nascent && ambiguous) || assays.has("counts")) return assays;
  const counts = assays.get("total") ?? mature.add(nascent).add(ambiguous);
  return new Map([["counts", counts], ...[...assays].filter(([name]) => name !== "total")]);
}

/** The features of STARsolo's `SJ` are the rows of SJ.out.tab: introns, whose starts are 1-based, unlike peaks'. */
function nameJunctions({
  file,
  columns,
}: List): { list: List; ranges: Parameters<typeof granges>[0] } | undefined {
  const [seqnames, starts, ends, strands, ...others] = columns;
  const areNumbers = columns.slice(1).every((cells) => cells.every((cell) => /^\d+$/.test(cell)));
  if (others.length !== JUNCTION_COLUMNS.length || !areNumbers || strands.some((code) => Number(code) > 2))
    return undefined;
  const ids = seqnames.map((name, row) => `${name}:${starts[row]}-${ends[row]}`);
  const strand = strands.map((code) => "*+-"[Number(code)]);
  return {
    list: { file, header: ["", ...JUNCTION_COLUMNS], columns: [ids, ...others] },
    ranges: { seqnames, start: starts.map(Number), end: ends.map(Number), strand },
  };
}

/** Peaks that are listed as in BED get the ids and the type that Cell Ranger gives them elsewhere. */
function namePeaks(list: List): List {
  const [names, starts, ends, ...others] = list.columns;
  const areNumbers = [starts, ends].every((cells) => cells?.every((cell) => /^\d+$/.test(cell)));
  if (!areNumbers || !(/peaks[^/\\]*$/i.test(list.file) || new Set(names).size < names.length / 2))
    return list;
  const ids = names.map((name, row) => `${name}:${starts[row]}-${ends[row]}`);
  const header = list.header && ["", "", "", ...list.header.slice(3)];
  return { ...list, header, columns: [ids, ids, ids.map(() => "Peaks"), ...others] };
}

/** The columns after the first. One without a header has its `usual` name, or else is called by its position. */
function annotationsOf(
  { columns, header }: List,
  usual: readonly string[],
): { name: string; cells: string[]; values: ColumnInput }[] {
  const given = columns.map((_, i) => header?.[i] ?? "").slice(1);
  const names = given.map((name, i) => {
    if (NO_NAME.test(name)) return usual[i] ?? `column${i + 2}`;
    if (usual.length === 0) return name;
    if (!given.includes("symbol") && i === given.findIndex((other) => SYMBOL_NAME.test(other)))
      return "symbol";
    return TYPE_NAME.test(name) && !given.includes("type") ? "type" : name;
  });
  return makeUnique(names).map((name, i) => {
    const cells = columns[i + 1];
    const isText = usual.includes(name) || NO_NAME.test(given[i]);
    return { name, cells, values: isText ? fromValues(cells, { kind: "string" }) : numbersOrText(cells) };
  });
}

/** pandas and R spell some floats as `2.0` and `1e-05`. */
function numbersOrText(cells: readonly string[]): ColumnInput {
  const isFloat = (cell: string): boolean => /^-?([1-9]\d{0,14}\.0|0\.0|\d(\.\d+)?e[-+]\d\d)$/i.test(cell);
  const numbers = typed(cells.map((cell) => (isFloat(cell) ? String(Number(cell)) : cell)));
  return Array.isArray(numbers) ? numbers : typed(cells);
}

/**
 * In its USA mode alevin-fry lists each gene three times: spliced, then unspliced (`-U`), then ambiguous (`-A`).
 * `counts` is spliced plus ambiguous, as in its authors' own loader.
 */
function splitBySplicing(whole: SingleCellExperiment, ids: readonly string[]): SingleCellExperiment {
  const genes = ids.length / 3;
  const isRepeated = (id: string, i: number): boolean =>
    ids[genes + i] === `${id}-U` && ids[2 * genes + i] === `${id}-A`;
  if (genes < 1 || !ids.slice(0, genes).every(isRepeated)) return whole;
  const third = (k: number): SingleCellExperiment =>
    whole.subset({ rows: Array.from({ length: genes }, (_, i) => k * genes + i) });
  const [spliced, unspliced, ambiguous] = [0, 1, 2].map(
    (k) => third(k).parts.assays.get("counts") as DuckDBMatrix,
  );
  return third(0).with({ assays: { counts: spliced.add(ambiguous), spliced, unspliced, ambiguous } });
}
