import { grown } from "./byte-writer.js";
import { TextDictionary } from "./text-dictionary.js";

export type ValueKind = "boolean" | "int32" | "int64" | "float32" | "float64" | "string";

export interface ColumnShape {
  readonly kind: ValueKind;
  readonly list: boolean;
}

/** Parquet's definition levels in a list column. In a plain one, 0 is missing and 1 is a value. */
const EMPTY_LIST = 1;
const MISSING_ITEM = 2;
const LIST_ITEM = 3;

/**
 * One column of a row group, built in the form that Parquet stores: levels for each entry (a row, or an
 * item of its list), and the values that are present. Rows that are skipped are missing, at no cost.
 */
export class ColumnBuilder implements ColumnShape {
  readonly kind: ValueKind;
  readonly list: boolean;
  /** The definition level of an entry that has a value. */
  readonly present: number;
  /** How many 32-bit words a value takes. */
  readonly stride: number;
  readonly dictionary: TextDictionary;
  rows = 0;
  entries = 0;
  values = 0;
  definitions: Uint8Array = new Uint8Array(8);
  /** 1 where an entry continues the list of the entry before. Unused in a plain column. */
  repetitions: Uint8Array = new Uint8Array(8);
  /** The values' bits; for text, codes of the dictionary. A boolean has none: it is true where defined. */
  words: Int32Array = new Int32Array(16);
  floats: Float32Array = new Float32Array(this.words.buffer);
  doubles: Float64Array = new Float64Array(this.words.buffer);
  #continues = 0;

  constructor({ kind, list }: ColumnShape, dictionary: TextDictionary = new TextDictionary()) {
    this.kind = kind;
    this.list = list;
    this.present = list ? LIST_ITEM : 1;
    this.stride = kind === "int64" || kind === "float64" ? 2 : 1;
    this.dictionary = dictionary;
  }

  /** Starts a row, which must then get an entry. Starting the last row again continues its list. */
  open(row: number): void {
    this.#continues = row < this.rows ? 1 : 0;
    if (row > this.rows) this.entries += row - this.rows;
    this.rows = row + 1;
  }

  /** Ends the column with that many rows. */
  close(rows: number): void {
    this.entries += rows - this.rows;
    this.rows = rows;
    this.#makeRoom();
  }

  /** Ends a plain column of INTEGERs or text, none missing, with all its rows `times` times over. */
  cycle(times: number): void {
    const period = this.rows;
    this.close(period * times);
    this.definitions.fill(1, 0, this.rows);
    this.values = this.rows;
    this.#growValues(this.values);
    for (let filled = period; filled < this.values; filled *= 2) this.words.copyWithin(filled, 0, filled);
  }

  addMissing(): void {
    this.#enter(this.list ? MISSING_ITEM : 0);
  }

  addEmptyList(): void {
    this.#enter(EMPTY_LIST);
  }

  addTrue(): void {
    this.#enter(1);
  }

  /** An INTEGER, the bits of a FLOAT, or a code of the dictionary. */
  addWord(word: number): void {
    const at = this.#nextValue();
    this.words[at] = word;
  }

  /** A number that the column's kind holds; for a BIGINT, a safe integer. */
  addNumber(value: number): void {
    const at = this.#nextValue();
    if (this.kind === "float32") this.floats[at] = value;
    else if (this.kind === "int32") this.words[at] = value;
    else if (this.kind === "float64") this.doubles[at] = value;
    else {
      this.words[2 * at] = value;
      this.words[2 * at + 1] = Math.floor(value / 2 ** 32);
    }
  }

  addBigInt(value: bigint): void {
    const at = this.#nextValue();
    new BigInt64Array(this.words.buffer)[at] = value;
  }

  addText(source: Uint8Array, start: number, end: number): void {
    this.addWord(this.dictionary.codeOf(source, start, end));
  }

  /** Value number `at` of a numeric column. */
  numberAt(at: number): number | bigint {
    if (this.kind === "int64") return new BigInt64Array(this.words.buffer)[at];
    return (this.kind === "int32" ? this.words : this.kind === "float32" ? this.floats : this.doubles)[at];
  }

  clear(): void {
    this.definitions.fill(0, 0, this.entries);
    this.repetitions.fill(0, 0, this.entries);
    this.dictionary.clear();
    this.rows = this.entries = this.values = 0;
  }

  #enter(definition: number): void {
    const at = this.entries++;
    if (at >= this.definitions.length) this.#makeRoom();
    this.definitions[at] = definition;
    if (this.list) {
      this.repetitions[at] = this.#continues;
      this.#continues = 1;
    }
  }

  #nextValue(): number {
    this.#enter(this.present);
    if (this.values * this.stride >= this.words.length) this.#growValues();
    return this.values++;
  }

  #growValues(least = 0): void {
    this.words = grown(this.words, least + (least % 2));
    this.floats = new Float32Array(this.words.buffer);
    this.doubles = new Float64Array(this.words.buffer);
  }

  #makeRoom(): void {
    if (this.entries <= this.definitions.length) return;
    this.definitions = grown(this.definitions, this.entries);
    if (this.list) this.repetitions = grown(this.repetitions, this.entries);
  }
}

/** Where each row of a closed column starts among its entries and its values, and where the last ends. */
export interface RowStarts {
  readonly entries: Int32Array;
  readonly values: Int32Array;
}

export function rowStarts(column: ColumnBuilder): RowStarts {
  const entries = new Int32Array(column.rows + 1);
  const values = new Int32Array(column.rows + 1);
  const { definitions, repetitions, present, list } = column;
  for (let entry = 0, row = 0, value = 0; entry < column.entries; ) {
    if (definitions[entry++] === present) value++;
    if (list && entry < column.entries && repetitions[entry] === 1) continue;
    entries[++row] = entry;
    values[row] = value;
  }
  return { entries, values };
}

/** A new column of some rows of a closed one. */
export function takeRows(column: ColumnBuilder, starts: RowStarts, rows: readonly number[]): ColumnBuilder {
  const taken = new ColumnBuilder(column);
  for (const [row, from] of rows.entries()) {
    let value = starts.values[from];
    for (let entry = starts.entries[from]; entry < starts.entries[from + 1]; entry++) {
      const definition = column.definitions[entry];
      if (definition === 0) break;
      taken.open(row);
      if (column.kind === "boolean") taken.addTrue();
      else if (definition === column.present) copyValue(column, value++, taken);
      else if (definition === EMPTY_LIST) taken.addEmptyList();
      else taken.addMissing();
    }
  }
  taken.close(rows.length);
  return taken;
}

function copyValue(from: ColumnBuilder, at: number, to: ColumnBuilder): void {
  if (from.kind === "string") {
    const text = from.dictionary.entry(from.words[at]);
    to.addText(text, 0, text.length);
    return;
  }
  const value = from.numberAt(at);
  if (typeof value === "bigint") to.addBigInt(value);
  else to.addNumber(value);
}
