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
  readonly dictionary: TextDictionary = new TextDictionary();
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

  constructor({ kind, list }: ColumnShape) {
    this.kind = kind;
    this.list = list;
    this.present = list ? LIST_ITEM : 1;
    this.stride = kind === "int64" || kind === "float64" ? 2 : 1;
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
    this.reserve(0);
  }

  /** Makes room for that many more entries and values, for a caller that writes them itself. */
  reserve(count: number): void {
    if (this.entries + count > this.definitions.length) this.#growEntries(this.entries + count);
    const words = (this.values + count) * this.stride;
    if (words > this.words.length) this.#growValues(words);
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

  /** Like `open` and `addWord` for each pair of a row and a word, and quicker. The rows must rise from after the last. */
  addWordRows(pairs: Int32Array): void {
    const offset = this.entries - this.rows;
    const first = this.values;
    this.values += pairs.length / 2;
    this.close(pairs[pairs.length - 2] + 1);
    const { definitions, words, present } = this;
    for (let i = 0; i < pairs.length; i += 2) {
      definitions[offset + pairs[i]] = present;
      words[first + (i >> 1)] = pairs[i + 1];
    }
  }

  addFloat(value: number): void {
    const at = this.#nextValue();
    this.floats[at] = value;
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

  get isAllMissing(): boolean {
    const levels = Buffer.from(this.definitions.buffer).subarray(0, this.entries);
    return this.values === 0 && !levels.includes(EMPTY_LIST) && !levels.includes(MISSING_ITEM);
  }

  clear(): void {
    // Zeros that were never written take no memory, so a tag that is declared but unused costs none.
    if (!this.isAllMissing) {
      this.definitions.fill(0, 0, this.entries);
      this.repetitions.fill(0, 0, this.entries);
    }
    this.dictionary.clear();
    this.rows = this.entries = this.values = 0;
  }

  #enter(definition: number): void {
    const at = this.entries++;
    if (at >= this.definitions.length) this.#growEntries(at + 1);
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

  #growValues(minLength = 0): void {
    this.words = grown(this.words, minLength + (minLength % 2));
    this.floats = new Float32Array(this.words.buffer);
    this.doubles = new Float64Array(this.words.buffer);
  }

  #growEntries(minLength: number): void {
    this.definitions = grown(this.definitions, minLength);
    if (this.list) this.repetitions = grown(this.repetitions, minLength);
  }
}
