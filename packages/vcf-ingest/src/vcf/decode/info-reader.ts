import { limitExceeded } from "@duckomics/core";
import { bestDefinition, type PartNames } from "../header/annotation.js";
import { MAX_ANNOTATION_ITEMS } from "../limits.js";
import { ASCII, endOfValue, isMissing, textOf } from "./ascii.js";
import type { FieldReader } from "./field-reader.js";

const { BAR, COMMA, LINE_FEED } = ASCII;

/** All that is read from one INFO tag in one piece: its own column, and the parts of an annotation. */
export class InfoReader {
  readonly whole?: FieldReader;
  /** `whole`, if the tag is declared and has no parts. */
  readonly plain?: FieldReader;
  readonly #definitions: readonly PartNames[];
  /** For each definition, the readers in its order, with a gap for each part that is not wanted. */
  readonly #layouts: readonly (readonly (FieldReader | undefined)[])[];
  /** Those of all definitions. */
  readonly #parts: readonly FieldReader[];
  readonly #separator: number;
  #lastRecord = -1;
  #lastStart = 0;
  #lastEnd = 0;
  #partItems = 0;

  constructor(
    whole: FieldReader | undefined,
    definitions: readonly PartNames[],
    readerOf: (part: string) => FieldReader | undefined,
    separator: number,
  ) {
    this.whole = whole;
    this.#definitions = definitions;
    this.#layouts = definitions.map((names) => names.map(readerOf));
    this.#parts = [...new Set(this.#layouts.flat())].filter((reader) => reader !== undefined);
    this.#separator = separator;
    this.plain = whole?.undeclared || this.#parts.length > 0 ? undefined : whole;
  }

  get isWanted(): boolean {
    return this.whole !== undefined || this.#parts.length > 0;
  }

  /** Reads the value at `start`, which may be empty, and returns where it ends. A record's values share `bytes`. */
  read(bytes: Uint8Array, start: number, row: number, record: number): number {
    const { whole } = this;
    if (whole?.isReplaced) return endOfValue(bytes, start, this.#separator);
    if (record === this.#lastRecord) {
      // A tag given twice: the same value again says nothing, and another must be kept too.
      const end = endOfValue(bytes, start, this.#separator);
      const last = bytes.subarray(this.#lastStart, this.#lastEnd);
      if (isMissing(bytes, start, end) || Buffer.compare(bytes.subarray(start, end), last) === 0) return end;
      whole?.needList();
    }
    let end = start;
    if (!whole) end = endOfValue(bytes, start, this.#separator);
    else {
      if (whole.undeclared) whole.counts.undeclared++;
      if (bytes[start] <= LINE_FEED || bytes[start] === this.#separator) whole.addBare(row);
      else end = whole.read(bytes, start, row);
    }
    if (this.#parts.length > 0 && !isMissing(bytes, start, end)) this.#readParts(bytes, start, end, row);
    this.#lastRecord = record;
    this.#lastStart = start;
    this.#lastEnd = end;
    return end;
  }

  /** Adds pairs of a row and a number's bits to the `plain` column. The last is of `record`, from `start` to `end`. */
  addNumbers(pairs: Int32Array, record: number, start: number, end: number): void {
    (this.plain as FieldReader).column.addWordRows(pairs);
    this.#lastRecord = record;
    this.#lastStart = start;
    this.#lastEnd = end;
  }

  /** Gives each part one item for each transcript, so that the lists stay aligned. */
  #readParts(bytes: Uint8Array, start: number, end: number, row: number): void {
    let parts = this.#layouts[0];
    let others: readonly FieldReader[] = [];
    if (this.#layouts.length > 1) {
      const values = textOf(bytes, start, end).split(",", 1)[0].split("|");
      parts = this.#layouts[bestDefinition(this.#definitions, values)];
      const used = new Set(parts);
      others = this.#parts.filter((part) => !used.has(part));
    }
    for (const part of this.#parts) part.column.open(row);
    for (let at = start; at <= end; at++) {
      this.#partItems += parts.length + others.length;
      if (this.#partItems > MAX_ANNOTATION_ITEMS) {
        const unit = "parts in a row, with those left out";
        throw limitExceeded("its annotations have", MAX_ANNOTATION_ITEMS, unit);
      }
      for (let i = 0; i < parts.length; i++) {
        if (i > 0 && at < end && bytes[at] === BAR) at++;
        const from = at;
        while (at < end && bytes[at] !== BAR && bytes[at] !== COMMA) at++;
        parts[i]?.addItem(bytes, from, at);
      }
      for (const part of others) part.column.addMissing();
      if (at < end && bytes[at] === BAR) {
        this.#parts[0].counts.extraParts++;
        while (at < end && bytes[at] !== COMMA) at++;
      }
    }
  }
}
