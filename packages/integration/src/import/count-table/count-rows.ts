import type { EntryBlock } from "@duckomics/duckdb-array";
import {
  type Column,
  DuckomicsError,
  fromValues,
  NumberReader,
  type TextRecord,
  type TextTable,
  toValues,
  warn,
} from "@duckomics/duckdb-frame/engine";
import type { ImportOptions } from "../importer.js";
import { type ColumnRoles, isNoValue } from "./column-roles.js";

/** Reads that went to no feature, as htseq-count (now and before 0.5.4) and STAR list them among the features. */
const UNASSIGNED =
  /^(__.+|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique|N_(unmapped|multimapping|noFeature|ambiguous))$/;
const TOTAL = /^((grand )?totals?|sum):?$/i;

/** Sorts a count table's rows into matrix entries, features' annotations and rows that describe the samples. */
export class CountRows {
  /** The rows that are not features, with a value for each sample. */
  readonly aboutSamples: [name: string, values: readonly string[] | Float64Array][] = [];
  featureCount = 0;
  readonly #table: TextTable;
  readonly #roles: ColumnRoles;
  readonly #options: ImportOptions;
  readonly #numbers: NumberReader;
  readonly #sums: Float64Array;
  /** Packed as bytes, because a string cut from a line would keep that whole piece of the file in memory. */
  readonly #texts: Map<number, Column[]>;
  #sampleFields: number;
  readonly #missing = { count: 0, line: 0 };

  constructor(table: TextTable, roles: ColumnRoles, sampleFields: number, options: ImportOptions) {
    this.#table = table;
    this.#roles = roles;
    this.#options = options;
    this.#sampleFields = sampleFields;
    this.#numbers = new NumberReader(table.file, { delimiter: table.delimiter, decimal: options.decimal });
    this.#sums = new Float64Array(roles.samples.length);
    this.#texts = new Map([roles.id, ...roles.annotations].map((i) => [i, []]));
  }

  /** Reads the file. The other members are complete when it ends. */
  async *entries(): AsyncGenerator<EntryBlock> {
    const width = this.#roles.samples.length;
    const row = new Float64Array(width);
    for await (const records of this.#table.records()) {
      const most = records.length * width;
      const [rows, cols, values] = [new Int32Array(most), new Int32Array(most), new Float64Array(most)];
      const features: TextRecord[] = [];
      let count = 0;
      for (const record of records) {
        if (!this.#readFeature(record, row)) continue;
        for (let k = 0; k < width; k++) {
          if (row[k] === 0) continue;
          rows[count] = this.featureCount;
          cols[count] = k;
          values[count++] = row[k];
          if (!Number.isNaN(row[k])) this.#sums[k] += row[k];
          else if (this.#missing.count++ === 0) this.#missing.line = record.line;
        }
        features.push(record);
        this.featureCount++;
      }
      for (const [i, parts] of this.#texts) {
        parts.push(
          fromValues(
            features.map(({ cells }) => cells[i]),
            { kind: "string" },
          ),
        );
      }
      yield {
        rows: rows.subarray(0, count),
        cols: cols.subarray(0, count),
        values: values.subarray(0, count),
      };
    }
    this.#numbers.finish();
    if (this.#missing.count > 0) {
      const { count, line } = this.#missing;
      warn(
        this.#options,
        `${this.#table.file}: ${count} of its values, the first on line ${line}, are empty or NA. They are kept as missing, not as zero.`,
      );
    }
  }

  /** The features' cells in the column of names or in one of annotations. */
  cells(column: number): string[] {
    return (this.#texts.get(column) ?? []).flatMap((part) => toValues<string>(part));
  }

  /** Fills `row` with a feature's values. Any other row is set aside. */
  #readFeature(record: TextRecord, row: Float64Array): boolean {
    const { samples, id } = this.#roles;
    const name = record.cells[id];
    if (this.#sampleFields-- > 0) {
      this.aboutSamples.push([name, samples.map((i) => record.cells[i])]);
      return false;
    }
    for (let k = 0; k < samples.length; k++) row[k] = this.#value(record, samples[k]);
    if (!UNASSIGNED.test(name) && !(TOTAL.test(name) && this.#isTotal(record, row))) return true;
    this.aboutSamples.push([name, row.slice()]);
    return false;
  }

  #isTotal({ line }: TextRecord, row: Float64Array): boolean {
    const addsUp = row.every((value, k) => Math.abs(value - this.#sums[k]) <= 1e-6 * Math.abs(value));
    const outcome = addsUp
      ? "holds the totals of the rows above it, so it goes to colData"
      : "is named like a row of totals, but the rows above do not add up to it, so it is kept as a feature";
    warn(this.#options, `${this.#table.file}: line ${line} ${outcome}.`);
    return addsUp;
  }

  #value({ line, cells }: TextRecord, i: number): number {
    const cell = cells[i];
    const column = this.#roles.names[i];
    const value = this.#numbers.read(cell, line, column);
    if (value === undefined && isNoValue(cell)) return Number.NaN;
    if (value !== undefined && (cell.length < 16 || Number.isSafeInteger(value) || !/^[-+]?\d+$/.test(cell)))
      return value;
    const problem = `${JSON.stringify(cell)} is ${value === undefined ? "not a number" : "too large to hold exactly"}.`;
    throw new DuckomicsError("INVALID_INPUT", problem, {
      file: this.#table.file,
      line,
      column,
      remedy: "Correct it or, if the column describes the features, list it in annotations.",
    });
  }
}
