import { BAR, COMMA, isMissing, LINE_FEED } from "./ascii.js";
import type { FieldReader } from "./field-reader.js";

/** All that is read from one INFO tag: its own column, and the parts of an annotation. */
export class InfoReader {
  readonly whole?: FieldReader;
  /** In the annotation's order, with a gap for each part that is not wanted. */
  readonly parts: readonly (FieldReader | undefined)[];
  /** The tag that followed this one last time, which most records repeat. */
  nextCode = -1;
  readonly #separator: number;
  #lastRecord = -1;
  #lastValue: Uint8Array = new Uint8Array(0);
  #lastStart = 0;
  #lastEnd = 0;

  constructor(whole: FieldReader | undefined, parts: InfoReader["parts"], separator: number) {
    this.whole = whole;
    this.parts = parts.some(Boolean) ? parts : [];
    this.#separator = separator;
  }

  /** Reads the value at `start`, which may be empty, and returns where it ends. */
  read(bytes: Uint8Array, start: number, row: number, record: number): number {
    const { whole } = this;
    const column = whole?.columns[0];
    if (record === this.#lastRecord) {
      // A tag given twice: the same value again says nothing, and another must be kept too.
      const end = this.#skip(bytes, start);
      const last = this.#lastValue.subarray(this.#lastStart, this.#lastEnd);
      if (isMissing(bytes, start, end) || Buffer.compare(bytes.subarray(start, end), last) === 0) return end;
      whole?.needList();
    }
    let end = start;
    if (!whole || !column) end = this.#skip(bytes, start);
    else {
      if (whole.undeclared) whole.counts.undeclared++;
      if (bytes[start] <= LINE_FEED || bytes[start] === this.#separator) whole.addBare(column, row);
      else end = whole.read(bytes, start, column, row);
    }
    if (this.parts.length > 0 && !isMissing(bytes, start, end)) this.#readParts(bytes, start, end, row);
    this.#lastRecord = record;
    this.#lastValue = bytes;
    this.#lastStart = start;
    this.#lastEnd = end;
    return end;
  }

  #skip(bytes: Uint8Array, start: number): number {
    let end = start;
    while (bytes[end] > LINE_FEED && bytes[end] !== this.#separator) end++;
    return end;
  }

  /** Gives each part one item for each transcript, so that the lists stay aligned. */
  #readParts(bytes: Uint8Array, start: number, end: number, row: number): void {
    const { parts } = this;
    for (const part of parts) part?.columns[0]?.open(row);
    for (let at = start; at <= end; at++) {
      for (let i = 0; i < parts.length; i++) {
        if (i > 0 && at < end && bytes[at] === BAR) at++;
        const from = at;
        while (at < end && bytes[at] !== BAR && bytes[at] !== COMMA) at++;
        const column = parts[i]?.columns[0];
        if (column) parts[i]?.addItem(bytes, from, at, column);
      }
      if (at < end && bytes[at] === BAR) {
        (parts.find(Boolean) as FieldReader).counts.surplus++;
        while (at < end && bytes[at] !== COMMA) at++;
      }
    }
  }
}
