import { invalidInput, parseNumber, type RunOptions, warn } from "@duckomics/core";
import type { ColumnBuilder } from "@duckomics/core/parquet";
import { cast, type DataType, id, type Output, type Sql, sql } from "@duckomics/duckdb-frame/engine";
import { listOf } from "../table/list-table.js";
import { COORDINATE, TEXT } from "../table/range-table.js";
import { MAX_COLUMNS } from "./cells.js";
import {
  COORDINATE_REMEDY,
  isStrand,
  LineParser,
  locationOutputs,
  type NamedColumns,
  NO_NUMBER,
  parseCoordinate,
  textColumn,
} from "./line-parser.js";
import { DigitReader, DOT, HASH, LINE_FEED, plainEnd, TAB } from "./plain-cells.js";

const BED6 = ["name", "score", "strand"];
const SIGNAL = ["signalValue", "pValue", "qValue"];
const BED12: readonly string[] = [
  ...BED6,
  ...["thickStart", "thickEnd", "itemRgb", "blockCount", "blockSizes", "blockStarts"],
];

/** The columns after the first three. */
export const BED_COLUMNS = {
  bed: BED12,
  narrowPeak: [...BED6, ...SIGNAL, "peak"],
  broadPeak: [...BED6, ...SIGNAL],
  gappedPeak: [...BED12, ...SIGNAL],
  bedGraph: ["score"],
} as const;

export type BedFormat = keyof typeof BED_COLUMNS;

/** An integer with leading zeros, or too long for a double, is a label. */
const INTEGER = /^[-+]?(0|[1-9]\d{0,14})$/;
const INTEGERS = /^(\d{1,15},)*\d{1,15},?$/;

interface CellAt {
  readonly cell: string;
  readonly line: number;
}

/** A column's text, and the types that all of it still fits. */
class Cells {
  readonly values: ColumnBuilder = textColumn();
  integer = true;
  integers = true;
  /** The first cell that is not a strand. */
  notStrand?: CellAt;
  /** The first cell that is not a number. */
  notNumber?: CellAt;

  add(row: number, bytes: Buffer, from: number, to: number, line: number): void {
    if (to === from || (to === from + 1 && bytes[from] === DOT)) return;
    const { values } = this;
    const { dictionary } = values;
    const known = dictionary.size;
    values.open(row);
    values.addWord(
      to === from + 1 ? dictionary.shortCodeOf(bytes[from]) : dictionary.codeOf(bytes, from, to),
    );
    const isSettled = this.notStrand && this.notNumber && !this.integers;
    if (dictionary.size > known && !isSettled) this.#narrowTypes(bytes.toString("utf8", from, to), line);
  }

  #narrowTypes(cell: string, line: number): void {
    if (!this.notStrand && !isStrand(cell)) this.notStrand = { cell, line };
    if (this.integers && !INTEGERS.test(cell)) this.integers = false;
    if (this.notNumber || INTEGER.test(cell) || NO_NUMBER.includes(cell)) return;
    this.integer = false;
    if (/^[-+]?\d+$/.test(cell) || parseNumber(cell) === undefined) this.notNumber = { cell, line };
  }
}

/** BED and its relatives. A header's names replace the standard ones. */
export class BedParser extends LineParser {
  readonly #format: BedFormat;
  readonly #header?: readonly string[];
  readonly #columns: Cells[] = [];
  readonly #rowsByWidth = new Float64Array(MAX_COLUMNS + 1);
  readonly #cellEnds = new Int32Array(MAX_COLUMNS);
  readonly #digits = new DigitReader();
  #storedColumns = 0;

  constructor(file: string, format: BedFormat, header?: readonly string[]) {
    super(file);
    this.#format = format;
    this.#header = header;
  }

  get cellCount(): number {
    return this.length * this.#columns.length;
  }

  add(cells: string[], line: number): void {
    const [start, end] = [parseCoordinate(cells[1]), parseCoordinate(cells[2])];
    if (!(end >= start) || cells[0] === "") throw this.#refuse(cells, line, end < start);
    let width = cells.length;
    while (width > 3 + this.#columns.length && cells[width - 1] === "") width--;
    const row = this.length;
    for (let i = 3; i < width; i++) {
      this.#columns[i - 3] ??= new Cells();
      const cell = Buffer.from(cells[i]);
      this.#columns[i - 3].add(row, cell, 0, cell.length, line);
    }
    this.#rowsByWidth[cells.length]++;
    const seqname = Buffer.from(cells[0]);
    this.addRange(seqname, 0, seqname.length, start + 1, end);
  }

  addPlain(bytes: Buffer, from: number, line: number): number {
    const digits = this.#digits;
    const nameEnd = plainEnd(bytes, from);
    if (nameEnd === from || bytes[nameEnd] !== TAB || bytes[from] === HASH) return -1;
    const start = digits.read(bytes, nameEnd + 1);
    if (start < 0 || bytes[digits.end] !== TAB) return -1;
    const end = digits.read(bytes, digits.end + 1);
    if (end < start) return -1;

    const columns = this.#columns;
    const cellEnds = this.#cellEnds;
    let at = digits.end;
    let count = 0;
    while (bytes[at] === TAB && count < columns.length) {
      at = plainEnd(bytes, at + 1);
      cellEnds[count++] = at;
    }
    if (bytes[at] !== LINE_FEED) return -1;

    const row = this.length;
    for (let i = 0, tab = digits.end; i < count; tab = cellEnds[i++])
      columns[i].add(row, bytes, tab + 1, cellEnds[i], line);
    this.#rowsByWidth[3 + count]++;
    this.addRange(bytes, from, nameEnd, start + 1, end);
    return at + 1;
  }

  protected metadata(): NamedColumns {
    const stored = this.#storedColumns;
    this.#storedColumns = this.#columns.length;
    // A column that one long line brought costs nothing in the later parts.
    return this.#columns.flatMap(
      ({ values }, i): NamedColumns => (values.rows === 0 && i < stored ? [] : [[`c${i}`, values]]),
    );
  }

  /** The cells after the coordinates as the file spells them, with `.` for a missing one. */
  get cells(): Sql[] {
    return this.#columns.map((_, i) => sql`coalesce(${id(`c${i}`)}, '.')`);
  }

  finish(options: RunOptions): Output[] {
    const width = 3 + this.#columns.length;
    const short = this.#rowsByWidth.subarray(0, width).reduce((sum, rows) => sum + rows, 0);
    if (short > 0)
      warn(
        options,
        `${this.file}: ${short} lines have fewer than ${width} columns. The absent columns are read as missing values.`,
      );
    const names = this.#names();
    const warnAbout = ({ cell, line }: CellAt, problem: string): void =>
      warn(options, `${this.file}, line ${line}: ${JSON.stringify(cell)} ${problem}.`);
    for (const [i, { notNumber }] of this.#columns.entries()) {
      // Only in BED's relatives, since plain BED often has other things where its score would be.
      if (notNumber && this.#format !== "bed" && ["score", "peak", ...SIGNAL].includes(names[i]))
        warnAbout(notNumber, `is not a number, so ${names[i]} is kept as text`);
    }
    let strand = sql`NULL`;
    const metadata = this.#columns.flatMap((column, i): Output[] => {
      const text = id(`c${i}`);
      if (names[i].toLowerCase() !== "strand") return [typed(names[i], text, column)];
      if (!column.notStrand) {
        strand = text;
        return [];
      }
      const name = `column${i + 4}`;
      warnAbout(
        column.notStrand,
        `is not a strand, so the ranges are unstranded and that column is kept as ${name}`,
      );
      return [typed(name, text, column)];
    });
    return [...locationOutputs(strand), ...metadata];
  }

  #names(): string[] {
    const count = this.#columns.length;
    let standard: readonly string[] = BED_COLUMNS[this.#format];
    // Files such as ENCODE's peaks call themselves BED and have other things after the sixth column.
    const [thickStart, thickEnd] = this.#columns.slice(3, 5);
    const isThick = thickStart?.integer && thickEnd?.integer && count !== 7 && count !== 8;
    if (this.#format === "bed" && !isThick) standard = BED6;
    const header = this.#header && this.#header.length >= count + 3 ? this.#header.slice(3) : [];
    return this.#columns.map((_, i) => header[i] || standard[i] || `column${i + 4}`);
  }

  #refuse(cells: string[], line: number, isBackwards: boolean): Error {
    const place = { file: this.file, line };
    if (isBackwards) return invalidInput(`the end ${cells[2]} is before the start ${cells[1]}.`, place);
    const shown = JSON.stringify(cells.slice(0, 3).join("\t").slice(0, 80));
    const remedy =
      cells[0] !== "" && /\d/.test(cells[2] ?? "")
        ? COORDINATE_REMEDY
        : "BED has those three first, between tabs or spaces. For a CSV table, use GRanges.fromFrame(await readFrame(path)).";
    return invalidInput(`${shown} is not a sequence, a start and an end.`, { ...place, remedy });
  }
}

function typed(name: string, text: Sql, column: Cells): Output {
  const as = (type: DataType, value: Sql): Output => ({ name, type, value });
  if (name === "name" || name === "itemRgb") return as(TEXT, text);
  if (/^block(Sizes|Starts)$/.test(name) && column.integers) {
    return as(listOf(COORDINATE), sql`string_split(rtrim(${text}, ','), ',')::BIGINT[]`);
  }
  if (column.notNumber) return as(TEXT, text);
  const type: DataType = column.integer && !SIGNAL.includes(name) ? COORDINATE : { kind: "float64" };
  const value = cast(sql`CASE WHEN NOT list_contains(${NO_NUMBER}, ${text}) THEN ${text} END`, type);
  return as(type, name === "thickStart" ? sql`${value} + 1` : value);
}
