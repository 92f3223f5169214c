import { isUtf8 } from "node:buffer";
import { RegionFilter } from "../input/intervals.js";
import type { ColumnBuilder } from "../parquet/column-builder.js";
import { TextDictionary } from "../parquet/text-dictionary.js";
import {
  COLON,
  COMMA,
  DOT,
  EQUALS,
  endOfValue,
  HASH,
  isMissing,
  LINE_FEED,
  RETURN,
  SEMICOLON,
  TAB,
  textOf,
} from "./ascii.js";
import type { FieldReader } from "./field-reader.js";
import type { InfoReader } from "./info-reader.js";
import { NumberParser } from "./number-parser.js";
import type { Table } from "./table.js";
import { InputFault } from "./task.js";

export interface Decoder {
  readonly filter?: RegionFilter;
  /** Adds the records to the table, calls `added` after each, and returns the number of lines. */
  decode(records: Uint8Array, added: () => void): number;
}

const END_TAG = /(?:^|;)END=(\d+)/;

export class TextDecoder implements Decoder {
  readonly filter?: RegionFilter;
  readonly #table: Table;
  readonly #number = new NumberParser();
  /** Where each of the eight fixed columns starts. */
  readonly #starts = new Int32Array(8);
  readonly #infoTags = new TextDictionary();
  readonly #infoReaders: InfoReader[] = [];
  readonly #formats = new TextDictionary();
  readonly #formatReaders: (FieldReader | undefined)[][] = [];

  constructor(table: Table) {
    this.#table = table;
    this.filter = table.plan.regions && new RegionFilter(table.plan.regions);
  }

  decode(records: Uint8Array, added: () => void): number {
    const bytes = cleanLines(records);
    // A Buffer's search is the system's, and many times faster than a typed array's.
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    let lines = 0;
    let start = 0;
    try {
      while (start < bytes.length) {
        lines++;
        const end = text.indexOf(LINE_FEED, start);
        if (!isBlank(bytes, start, end) && this.#readRecord(bytes, start, end)) added();
        start = end + 1;
      }
    } catch (error) {
      if (!(error instanceof InputFault)) throw error;
      const excerpt = textOf(bytes, start, Math.min(start + 40, text.indexOf(LINE_FEED, start)));
      error.message += `, in the record that starts ${JSON.stringify(excerpt.replaceAll("\t", " "))}`;
      error.line = lines;
      throw error;
    }
    return lines;
  }

  #readRecord(bytes: Uint8Array, start: number, end: number): boolean {
    const table = this.#table;
    const { site, rows: row } = table;
    const starts = this.#starts;
    if (bytes[start] === HASH) throw new InputFault("a header line stands among the records");
    starts[0] = start;
    for (let i = 1; i < 8; i++) {
      const at = endOfValue(bytes, starts[i - 1], TAB);
      if (bytes[at] !== TAB) throw this.#cutShort(bytes, at, i);
      starts[i] = at + 1;
    }
    const number = this.#number;
    if (!number.parse(bytes, starts[1], starts[2] - 1) || !Number.isSafeInteger(number.value)) {
      throw new InputFault("POS is not a whole number");
    }
    const position = number.value;
    if (this.filter && !this.#isInRegion(bytes, position, this.filter)) return false;

    site.CHROM?.open(row);
    site.CHROM?.addText(bytes, start, starts[1] - 1);
    site.POS?.open(row);
    site.POS?.addNumber(position);
    addList(site.ID, row, bytes, starts[2], starts[3] - 1, TAB);
    addList(site.REF, row, bytes, starts[3], starts[4] - 1, TAB);
    if (isMissing(bytes, starts[4], starts[5] - 1)) {
      site.ALT?.open(row);
      site.ALT?.addEmptyList();
    } else addList(site.ALT, row, bytes, starts[4], starts[5] - 1, COMMA);
    if (site.QUAL && !isMissing(bytes, starts[5], starts[6] - 1)) {
      if (!number.parse(bytes, starts[5], starts[6] - 1)) throw new InputFault("QUAL is not a number");
      site.QUAL.open(row);
      site.QUAL.addNumber(number.value);
    }
    addList(site.FILTER, row, bytes, starts[6], starts[7] - 1, SEMICOLON);

    let at = table.wantsInfo ? this.#readInfo(bytes, starts[7]) : endOfValue(bytes, starts[7], TAB);
    if (table.places.length > 0) at = this.#readSamples(bytes, at);
    else if (bytes[at] === TAB) at = endOfValue(bytes, at + 1, TAB);
    while (bytes[at] === TAB) at++;
    if (at === end) return true;
    if (bytes[at] < TAB) throw this.#cutShort(bytes, at, 0);
    throw new InputFault(`there are more columns than the ${this.#columnCount} that the header names`);
  }

  #isInRegion(bytes: Uint8Array, position: number, filter: RegionFilter): boolean {
    const starts = this.#starts;
    const next = filter.nextStart(textOf(bytes, starts[0], starts[1] - 1), position);
    if (next <= position) return true;
    if (next === Infinity) return false;
    const end = Number(END_TAG.exec(textOf(bytes, starts[7], endOfValue(bytes, starts[7], TAB)))?.[1]);
    return (end >= position ? end : position + starts[4] - starts[3] - 2) >= next;
  }

  #readInfo(bytes: Uint8Array, from: number): number {
    const { rows, records } = this.#table;
    const readers = this.#infoReaders;
    const tags = this.#infoTags;
    let previous: InfoReader | undefined;
    for (let start = from; ; ) {
      let at = start;
      let byte = bytes[at];
      while (byte !== EQUALS && byte !== SEMICOLON && byte > LINE_FEED) byte = bytes[++at];
      if (byte === EQUALS || !isMissing(bytes, start, at)) {
        let code = previous ? previous.nextCode : -1;
        if (code < 0 || !tags.holds(code, bytes, start, at)) {
          code = tags.codeOf(bytes, start, at);
          if (code === readers.length) readers.push(this.#table.infoReader(textOf(bytes, start, at)));
          if (previous) previous.nextCode = code;
        }
        previous = readers[code];
        at = previous.read(bytes, byte === EQUALS ? at + 1 : at, rows, records);
      }
      if (bytes[at] !== SEMICOLON) return at;
      start = at + 1;
    }
  }

  #readSamples(bytes: Uint8Array, from: number): number {
    const { places, interleaved, rows, samples, wantsFormat } = this.#table;
    if (bytes[from] !== TAB) throw this.#cutShort(bytes, from, 8);
    let at = endOfValue(bytes, from + 1, TAB);
    const readers = wantsFormat ? this.#readersOf(bytes, from + 1, at) : [];
    const firstRow = rows * samples.length;
    for (let sample = 0; sample < places.length; sample++) {
      if (bytes[at] !== TAB) throw this.#cutShort(bytes, at, 9 + sample);
      const place = places[sample];
      if (place < 0 || !wantsFormat || bytes[at + 1] <= LINE_FEED) {
        at = endOfValue(bytes, at + 1, TAB);
        continue;
      }
      const slot = interleaved ? 0 : place;
      const row = interleaved ? firstRow + place : rows;
      let key = 0;
      do {
        if (key === readers.length) {
          at = this.#skipSurplus(bytes, at + 1, sample);
          continue;
        }
        const reader = readers[key++];
        const column = reader?.columns[slot];
        at = reader && column ? reader.read(bytes, at + 1, column, row) : endOfValue(bytes, at + 1, COLON);
      } while (bytes[at] === COLON);
    }
    return at;
  }

  #skipSurplus(bytes: Uint8Array, start: number, sample: number): number {
    const end = endOfValue(bytes, start, COLON);
    if (isMissing(bytes, start, end)) return end;
    const name = JSON.stringify(this.#table.plan.samples[sample]);
    throw new InputFault(`the sample ${name} has more values than FORMAT has tags`);
  }

  #readersOf(bytes: Uint8Array, start: number, end: number): (FieldReader | undefined)[] {
    const code = this.#formats.codeOf(bytes, start, end);
    if (code === this.#formatReaders.length) {
      const tags = bytes[start] === DOT && end === start + 1 ? [] : textOf(bytes, start, end).split(":");
      while (tags.at(-1) === "") tags.pop();
      if (new Set(tags).size < tags.length) throw new InputFault("FORMAT names a tag twice");
      this.#formatReaders.push(tags.map((tag) => this.#table.formatReader(tag)));
    }
    const readers = this.#formatReaders[code];
    for (const reader of readers) if (reader?.undeclared) reader.counts.undeclared++;
    return readers;
  }

  get #columnCount(): number {
    const samples = this.#table.places.length;
    return samples > 0 ? 9 + samples : 8;
  }

  #cutShort(bytes: Uint8Array, at: number, columns: number): InputFault {
    if (bytes[at] !== LINE_FEED)
      return new InputFault("there is a control character, so the file may be damaged");
    return new InputFault(`only ${columns} of the ${this.#columnCount} tab-separated columns are there`);
  }
}

/** Adds the items between `separator`s, unless the whole is missing. */
export function addList(
  column: ColumnBuilder | undefined,
  row: number,
  bytes: Uint8Array,
  start: number,
  end: number,
  separator: number,
): void {
  if (!column || isMissing(bytes, start, end)) return;
  column.open(row);
  for (let from = start; from <= end; ) {
    let to = column.list ? from : end;
    while (to < end && bytes[to] !== separator) to++;
    column.addText(bytes, from, to);
    from = to + 1;
  }
}

function isBlank(bytes: Uint8Array, start: number, end: number): boolean {
  let at = start;
  while (at < end && (bytes[at] === TAB || bytes[at] === 32)) at++;
  return at === end;
}

/** Lines of UTF-8 that each end in a bare line feed, as a plain typed array so that the parser sees one kind. */
function cleanLines(records: Uint8Array): Uint8Array {
  let text = Buffer.from(records.buffer, records.byteOffset, records.length);
  if (text.length > 0 && text[text.length - 1] !== LINE_FEED)
    text = Buffer.concat([text, Buffer.of(LINE_FEED)]);
  if (text.includes(RETURN))
    text = Buffer.from(text.toString("latin1").replace(/\r{1,2}\n/g, "\n"), "latin1");
  if (!isUtf8(text)) {
    const lines = text.toString("latin1").split("\n");
    text = Buffer.from(lines.map((line) => textOf(Buffer.from(line, "latin1"))).join("\n"));
  }
  return new Uint8Array(text.buffer, text.byteOffset, text.length);
}
