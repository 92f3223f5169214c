import { warn } from "@duckomics/core";
import type { TextRecord, TextTable } from "@duckomics/core/text";
import { type DuckDBMatrix, type EntryBlock, matrixFromEntries } from "@duckomics/duckdb-array";
import { type Column, fromValues, openOptions, toValues } from "@duckomics/duckdb-frame/engine";
import type { ImportOptions } from "../format.js";
import { ImportBudget } from "../shared/import-budget.js";
import { checkPointIsDecimal } from "./ambiguities.js";
import { checkAnnotationCount, type NamedColumn, typed } from "./annotations.js";
import { isUnassigned, ValueParser } from "./cell-values.js";
import type { ColumnRoles } from "./column-roles.js";

const SAMPLE_REMEDY =
  "Correct it or, if the column describes the features, list it in annotations (--annotations).";
const TOTAL = /^((grand )?totals?|sum):?$/i;

export interface CountRows {
  readonly counts: DuckDBMatrix;
  /** The rows that are not features, with a value for each sample. */
  readonly aboutSamples: readonly NamedColumn[];
  /** The line of each feature. */
  readonly lines: readonly number[];
  /** The features' cells in the column of names or in one of annotations. */
  cells(column: number): string[];
  /** The same, where they must be numbers. */
  numbers(column: number): number[];
}

/** Sorts a table's rows into a matrix, the features' annotations, and rows that describe the samples. */
export async function readCountRows(
  table: TextTable,
  roles: ColumnRoles,
  options: ImportOptions,
  sampleFields = 0,
): Promise<CountRows> {
  const { file } = table;
  const { id, samples, annotations, names } = roles;
  if (options.decimal === undefined) checkPointIsDecimal(table, roles);
  checkAnnotationCount(annotations.length, "columns", file);
  const budget = await ImportBudget.of(file);
  const parser = new ValueParser(table, names, options);
  // Packed as bytes, because a string cut from a line would keep that whole piece of the file in memory.
  const texts = new Map([id, ...annotations].map((i) => [i, [] as Column[]]));
  const aboutSamples: NamedColumn[] = [];
  const lines: number[] = [];
  const missing = { count: 0, line: 0 };
  const row = new Float64Array(samples.length);
  const sums = new Float64Array(samples.length);

  function isTotal(line: number): boolean {
    const addsUp = row.every((value, k) => Math.abs(value - sums[k]) <= 1e-6 * Math.abs(value));
    const outcome = addsUp
      ? "holds the totals of the rows above it, so it goes to colData"
      : "is named like a row of totals, but the rows above do not add up to it, so it is kept as a feature";
    warn(options, `${file}: line ${line} ${outcome}.`);
    return addsUp;
  }

  /** Fills `row` with a feature's values. Any other row is set aside. */
  function readFeature({ cells, line }: TextRecord): boolean {
    const isField = aboutSamples.length < sampleFields;
    if (!isField) {
      for (let k = 0; k < samples.length; k++)
        row[k] = parser.parse(cells[samples[k]], line, samples[k], SAMPLE_REMEDY);
      if (!isUnassigned(cells[id]) && !(TOTAL.test(cells[id]) && isTotal(line))) return true;
    }
    budget.reserveTexts(cells);
    aboutSamples.push([cells[id], isField ? typed(samples.map((i) => cells[i])) : row.slice()]);
    checkAnnotationCount(aboutSamples.length, "rows", file);
    return false;
  }

  async function* entries(): AsyncGenerator<EntryBlock> {
    for await (const records of table.records()) {
      const size = records.length * samples.length;
      const [rows, cols, values] = [new Int32Array(size), new Int32Array(size), new Float64Array(size)];
      const features: TextRecord[] = [];
      let end = 0;
      for (const record of records) {
        if (!readFeature(record)) continue;
        for (let k = 0; k < row.length; k++) {
          if (row[k] === 0) continue;
          rows[end] = lines.length;
          cols[end] = k;
          values[end++] = row[k];
          if (!Number.isNaN(row[k])) sums[k] += row[k];
          else if (missing.count++ === 0) missing.line = record.line;
        }
        features.push(record);
        lines.push(record.line);
      }
      for (const [i, parts] of texts) {
        const column = features.map(({ cells }) => cells[i]);
        budget.reserveTexts(column);
        parts.push(fromValues(column, { kind: "string" }));
      }
      yield { rows: rows.subarray(0, end), cols: cols.subarray(0, end), values: values.subarray(0, end) };
    }
    parser.finish();
  }

  const shape = (): number[] => [lines.length, samples.length];
  const counts = await matrixFromEntries(entries(), { ...openOptions(options), file, shape });
  if (missing.count > 0) {
    const which = `${missing.count} of its values, the first on line ${missing.line},`;
    warn(options, `${file}: ${which} are empty or NA. They are kept as missing, not as zero.`);
  }
  const cells = (i: number): string[] => (texts.get(i) ?? []).flatMap((part) => toValues<string>(part));
  const numbers = (i: number): number[] => {
    const values = cells(i).map((cell, k) => parser.parse(cell, lines[k], i));
    parser.finish();
    return values;
  };
  return { counts, aboutSamples, lines, cells, numbers };
}
