import {
  type Batch,
  batchOf,
  type Column,
  DuckomicsError,
  fromValues,
  type Output,
  type RunOptions,
  type Sql,
  sql,
} from "@duckomics/duckdb-frame/engine";
import { COORDINATE, TEXT } from "../table/range-table.js";
import type { Seqinfo } from "../table/seqinfo.js";

/** Parses the records of one text file into batches, and says in the end what their columns mean. */
export interface LineFormat {
  /** Takes a line that is neither blank nor a comment. */
  add(cells: string[], line: number): void;
  /** The records since the last call. */
  take(): Batch;
  /** The table's columns, as SQL over the batches' columns. */
  finish(options: RunOptions): Output[];
}

/** What the lines above the records say. */
export interface Preamble {
  /** The cells of the last `#` line. */
  header?: string[];
  /** The `type=` of a track line. */
  trackType?: string;
  lengths: Seqinfo[number][];
}

export function badLine(file: string, line: number, problem: string, remedy?: string): DuckomicsError {
  return new DuckomicsError("INVALID_INPUT", problem, { file, line, remedy });
}

/** A coordinate, or NaN. R writes round ones as `1e+05`; a spreadsheet's `1.23E+08` has lost digits. */
export function parseCoordinate(cell: string | undefined): number {
  if (cell === undefined || !/^\d+(\.0+)?$|^\d(\.\d+)?e\+\d+$/.test(cell)) return Number.NaN;
  const value = Number(cell);
  return Number.isSafeInteger(value) ? value : Number.NaN;
}

export function isStrand(cell: string): boolean {
  return cell === "+" || cell === "-" || cell === "." || cell === "*" || cell === "?" || cell === "";
}

/** The sequence, start and end of a batch's records. */
export class Locations {
  #seqnames: string[] = [];
  #starts: number[] = [];
  #ends: number[] = [];

  get length(): number {
    return this.#starts.length;
  }

  push(seqname: string, start: number, end: number): void {
    this.#seqnames.push(seqname);
    this.#starts.push(start);
    this.#ends.push(end);
  }

  /** A batch of these and the other columns, after which it is empty. */
  take(others: Iterable<[string, Column]>): Batch {
    const batch = batchOf(
      new Map<string, Column | Float64Array>([
        ["seq", fromValues(this.#seqnames, TEXT)],
        ["lo", new Float64Array(this.#starts)],
        ["hi", new Float64Array(this.#ends)],
        ...others,
      ]),
    );
    [this.#seqnames, this.#starts, this.#ends] = [[], [], []];
    return batch;
  }

  static outputs(strand: Sql): Output[] {
    return [
      { name: "seqnames", type: TEXT, value: sql`seq` },
      { name: "start", type: COORDINATE, value: sql`lo::BIGINT` },
      { name: "end", type: COORDINATE, value: sql`hi::BIGINT` },
      { name: "strand", type: TEXT, value: strand },
    ];
  }
}

/** A column from values by row, which may have holes and stop early. */
export function sparseColumn(values: unknown[], length: number, type = TEXT): Column {
  values.length = length;
  return fromValues(values, type);
}

/** Makes a text format's lines from the values of some columns. */
export interface LineWriter {
  readonly header: string;
  readonly outputs: readonly Output[];
  line(values: readonly unknown[]): string;
}

export function textOfValue(value: unknown): string {
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== "object" || value === null) return String(value);
  return JSON.stringify(value, (_, member) => (typeof member === "bigint" ? String(member) : member));
}
