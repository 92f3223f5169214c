import { NumberParser } from "@duckomics/core";
import { ColumnBuilder, type ColumnShape, type ValueKind } from "@duckomics/core/parquet";
import { type VcfField, widerKind } from "../schema/field.js";
import { ASCII, isMissing, textOf } from "./ascii.js";
import { hasEscapes, unescapeValue } from "./escapes.js";
import type { SampleKernel } from "./sample-kernel.js";
import type { AnomalyKind, InputPlan } from "./task.js";

const { COLON, COMMA, DOT, LINE_FEED, MINUS, NINE, PERCENT, SEMICOLON, ZERO } = ASCII;

const MIN_NORMAL_FLOAT = 2 ** -126;
const MAX_FLOAT = 3.4028235e38;

/** What a decimal's digits are divided by, by the length of its point and fraction. */
const SCALES = Float64Array.from({ length: 10 }, (_, length) => Number(`1e${Math.max(0, length - 1)}`));

const number = new NumberParser();

/** The byte that ends a value, besides a tab and a line feed. */
export function separatorOf(group: VcfField["group"], { bcf }: InputPlan): number {
  return bcf ? 0 : group === "FORMAT" ? COLON : SEMICOLON;
}

/**
 * Reads one field's values from text into its columns. Text is read as the header declares it, and stored
 * as the column's type. A value that does not fit widens `field`, which invalidates the piece's columns.
 */
export class FieldReader {
  field: VcfField;
  widened = false;
  /** Whether the current record has its value already, so that the file's is passed over. */
  isReplaced = false;
  /** For a FORMAT tag, it has a row for each record and sample. */
  column: ColumnBuilder;
  /** Whether it is declared and stored as INTEGER. */
  hasIntegers: boolean;
  /** Whether it is declared and stored as FLOAT. */
  hasFloats: boolean;
  readonly counts: Record<AnomalyKind, number> = {
    undeclared: 0,
    typeMismatch: 0,
    multipleValues: 0,
    noValue: 0,
    extraParts: 0,
  };
  readonly undeclared: boolean;
  readonly declaredKind: ValueKind;
  readonly #declaredList: boolean;
  readonly #numeric: boolean;
  /** GT stays as written, even a lone dot, which is a haploid call that is missing. */
  readonly #isGenotype: boolean;
  readonly #escapes: boolean;
  /** Whether an empty value is a list of no items, as from version 4.5. */
  readonly #emptyLists: boolean;
  readonly #separator: number;

  constructor(field: VcfField, declared: ColumnShape | undefined, plan: InputPlan) {
    this.field = field;
    this.column = new ColumnBuilder(field);
    this.undeclared = declared === undefined;
    this.declaredKind = (declared ?? field).kind;
    this.#declaredList = (declared ?? field).list;
    this.#numeric = this.declaredKind !== "string" && this.declaredKind !== "boolean";
    this.hasIntegers = this.declaredKind === "int32" && field.kind === "int32";
    this.hasFloats = this.declaredKind === "float32" && field.kind === "float32";
    this.#isGenotype = field.group === "FORMAT" && field.tag === "GT";
    this.#escapes = hasEscapes(plan.version);
    this.#emptyLists = Number(plan.version) >= 4.5;
    this.#separator = separatorOf(field.group, plan);
  }

  /** Reads the value at `start` into a row, and returns where it ends. */
  read(bytes: Uint8Array, start: number, row: number): number {
    const { column } = this;
    const separator = this.#separator;
    const first = bytes[start];
    if (first === DOT) {
      const next = bytes[start + 1];
      if ((next <= LINE_FEED || next === separator) && !this.#isGenotype) return start + 1;
    } else if (first <= LINE_FEED || first === separator) {
      if (this.#emptyLists && column.list) this.addBare(row);
      return start;
    }
    column.open(row);
    return this.#numeric ? this.#readNumbers(bytes, start, column) : this.#readText(bytes, start, column);
  }

  /** Reads each sample's next value, and moves its cursor on. The kernel, if it has the record, reads all that it can. */
  readSamples(bytes: Uint8Array, cursors: Int32Array, firstRow: number, kernel?: SampleKernel): void {
    const { column } = this;
    const integers = this.hasIntegers && column.list === this.#declaredList;
    let sample = 0;
    if (kernel && (integers || (this.#isGenotype && !column.list))) {
      column.close(firstRow);
      sample = integers ? kernel.readIntegers(column) : kernel.readGenotypes(column);
    }
    for (; sample < cursors.length; sample++) {
      if (cursors[sample] < 0) continue;
      const end = this.read(bytes, cursors[sample], firstRow + sample);
      cursors[sample] = bytes[end] === COLON ? end + 1 : -1;
    }
  }

  /** Notes a tag that stands without a value. */
  addBare(row: number): void {
    const { column } = this;
    if (row < column.rows) return;
    if (!column.list && column.kind !== "boolean" && column.kind !== "string") {
      this.counts.noValue++;
      return;
    }
    column.open(row);
    if (column.list) column.addEmptyList();
    else if (column.kind === "boolean") column.addTrue();
    else column.addText(column.definitions, 0, 0);
  }

  /** Adds one value, or one item of a list, to the open row. */
  addItem(bytes: Uint8Array, start: number, end: number): void {
    const { column } = this;
    if (isMissing(bytes, start, end)) column.addMissing();
    else if (this.#numeric) this.#addNumber(bytes, start, end, column);
    else this.#addText(bytes, start, end, column);
  }

  /** Notes that a row has more than one value. */
  needList(): void {
    if (!this.#declaredList) this.counts.multipleValues++;
    if (!this.field.list) this.#widen({ ...this.field, list: true });
  }

  /** Decimals of up to nine digits are read in one sweep. `addItem` takes all else. */
  #readNumbers(bytes: Uint8Array, from: number, column: ColumnBuilder): number {
    const separator = this.#separator;
    for (let start = from; ; ) {
      const negative = bytes[start] === MINUS;
      const first = negative ? start + 1 : start;
      let at = first;
      let digits = 0;
      let byte = bytes[at];
      for (; byte >= ZERO && byte <= NINE; byte = bytes[++at])
        digits = (Math.imul(digits, 10) + byte - ZERO) | 0;
      const point = at;
      if (byte === DOT && this.hasFloats) {
        byte = bytes[++at];
        for (; byte >= ZERO && byte <= NINE; byte = bytes[++at])
          digits = (Math.imul(digits, 10) + byte - ZERO) | 0;
      }
      const simple =
        point > first && at - first <= 9 && (byte === separator || byte === COMMA || byte <= LINE_FEED);
      if (simple && this.hasIntegers) column.addWord(negative ? 0 - digits : digits);
      else if (simple && this.hasFloats)
        column.addFloat(digits / (negative ? -SCALES[at - point] : SCALES[at - point]));
      else {
        while (byte > LINE_FEED && byte !== separator && byte !== COMMA) byte = bytes[++at];
        this.addItem(bytes, start, at);
      }
      if (byte !== COMMA) return at;
      // A value counts once, however many commas it has.
      if (!this.#declaredList && start === from) this.needList();
      start = at + 1;
    }
  }

  #readText(bytes: Uint8Array, from: number, column: ColumnBuilder): number {
    if (this.declaredKind === "boolean") this.#need("string");
    const separator = this.#separator;
    const comma = this.#declaredList ? COMMA : separator;
    for (let start = from; ; ) {
      let end = start;
      let byte = bytes[end];
      while (byte > LINE_FEED && byte !== separator && byte !== comma) byte = bytes[++end];
      if (end === start + 1 && bytes[start] === DOT && !this.#isGenotype) column.addMissing();
      else this.#addText(bytes, start, end, column);
      if (byte !== COMMA) return end;
      start = end + 1;
    }
  }

  #addText(bytes: Uint8Array, start: number, end: number, column: ColumnBuilder): void {
    if (this.#escapes) {
      for (let at = start; at < end - 2; at++) {
        if (bytes[at] !== PERCENT) continue;
        const decoded = Buffer.from(unescapeValue(textOf(bytes, start, end)));
        column.addText(decoded, 0, decoded.length);
        return;
      }
    }
    column.addText(bytes, start, end);
  }

  #addNumber(bytes: Uint8Array, start: number, end: number, column: ColumnBuilder): void {
    const needed = number.parse(bytes, start, end) ? this.#kindFor(number.value, number.isInteger) : "string";
    if (needed !== this.declaredKind) this.#need(needed);
    if (column.kind === "string") this.#addText(bytes, start, end, column);
    else if (needed !== "int64" || Number.isSafeInteger(number.value)) column.addNumber(number.value);
    else {
      const exact = BigInt(textOf(bytes, start, end));
      if (this.field.kind === "int64" && BigInt.asIntN(64, exact) === exact) column.addBigInt(exact);
      else if (this.field.kind !== "string") this.#widen({ ...this.field, kind: "string" });
    }
  }

  #kindFor(value: number, isInteger: boolean): ValueKind {
    const declared = this.declaredKind;
    if (declared === "int32" || declared === "int64") {
      return !isInteger ? "float64" : (value | 0) === value ? declared : "int64";
    }
    const size = Math.abs(value);
    return (size < MIN_NORMAL_FLOAT && size > 0) || (size > MAX_FLOAT && size < Infinity)
      ? "float64"
      : declared;
  }

  #need(kind: ValueKind): void {
    if (!this.undeclared) this.counts.typeMismatch++;
    const wider = widerKind(this.field.kind, kind);
    if (wider !== this.field.kind) this.#widen({ ...this.field, kind: wider });
  }

  #widen(field: VcfField): void {
    this.field = field;
    this.widened = true;
    this.hasIntegers &&= field.kind === "int32";
    this.hasFloats &&= field.kind === "float32";
    // Reading goes on only to find what else must widen.
    this.column = new ColumnBuilder(field);
  }
}
