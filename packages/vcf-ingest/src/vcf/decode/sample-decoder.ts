import { type DuckomicsError, invalidInput, limitExceeded } from "@duckomics/core";
import { TextDictionary } from "@duckomics/core/parquet";
import type { Workspace } from "@duckomics/numerics";
import type { GenotypePacker } from "../genotypes/packer.js";
import type { CallTag } from "../genotypes/rules.js";
import { addTextRecord, TextKernel } from "../genotypes/text-calls.js";
import { MAX_FORMAT_TAGS } from "../limits.js";
import type { AlleleCounts } from "./allele-counts.js";
import { ASCII, endOfValue, isMissing, textOf } from "./ascii.js";
import type { FieldReader } from "./field-reader.js";
import { MIN_KERNEL_SAMPLES, SampleKernel } from "./sample-kernel.js";
import type { Table } from "./table.js";

const { COLON, LINE_FEED, TAB } = ASCII;

/** Reads the FORMAT and sample columns of text records. It finds the samples, then reads a tag at a time. */
export class SampleDecoder {
  readonly #table: Table;
  /** Where the next value of each wanted sample starts, or -1. */
  readonly #cursors: Int32Array;
  readonly #formats = new TextDictionary();
  readonly #readers = new Map<number, (FieldReader | undefined)[]>();
  readonly #neededTags = new Map<number, (CallTag | undefined)[]>();
  readonly #callKernel?: TextKernel;
  readonly #valueKernel?: SampleKernel;
  #viewed?: { bytes: Uint8Array; words: DataView };

  /** `text` is the address of the piece in the workspace. */
  constructor(table: Table, workspace: Workspace, text: number, textBytes: number) {
    this.#table = table;
    const { packer, plan } = table;
    if (packer) this.#callKernel = new TextKernel(packer, workspace, text);
    else if (plan.places.length >= MIN_KERNEL_SAMPLES)
      this.#valueKernel = new SampleKernel(plan, workspace, text, textBytes);
    this.#cursors = new Int32Array(plan.samples.length);
  }

  /** Starts at the end of INFO, and returns the end of the last sample. `alleles` is for `Table.alleleCounts`. */
  read(bytes: Uint8Array, from: number, lineEnd: number, alleles = 0): number {
    const table = this.#table;
    if (bytes[from] !== TAB) throw cutShort(table, bytes[from], 8);
    const formatEnd = endOfValue(bytes, from + 1, TAB);
    let end = bytes[formatEnd] === TAB ? (this.#valueKernel?.load(formatEnd, lineEnd) ?? -1) : -1;
    const kernel = end >= 0 ? this.#valueKernel : undefined;
    const cursors = kernel?.cursors ?? this.#cursors;
    if (!kernel) end = findSamples(table, bytes, this.#wordsOf(bytes), formatEnd, cursors);
    if (table.alleleCounts)
      countAlleles(bytes, cursors, textOf(bytes, from + 1, formatEnd), table.alleleCounts, alleles);
    if (!table.wantsFormat) return end;

    const readers = this.#readersOf(bytes, from + 1, formatEnd);
    const last = readers.findLastIndex(Boolean);
    for (let key = 0; key <= last; key++) {
      const reader = readers[key];
      if (reader) reader.readSamples(bytes, cursors, table.rows * cursors.length, kernel);
      else
        for (let i = 0; i < cursors.length; i++)
          if (cursors[i] >= 0) cursors[i] = nextValue(bytes, cursors[i]);
    }
    if (last === readers.length - 1) this.#checkNoSurplus(bytes, cursors);
    return end;
  }

  /** Like `read`, for a table that packs genotypes. */
  pack(packer: GenotypePacker, bytes: Uint8Array, from: number, alts: number): number {
    if (bytes[from] !== TAB) throw cutShort(this.#table, bytes[from], 8);
    const formatEnd = endOfValue(bytes, from + 1, TAB);
    const code = this.#formats.codeOf(bytes, from + 1, formatEnd);
    if (!this.#neededTags.has(code))
      this.#neededTags.set(code, packer.neededTags(parseFormat(bytes, from + 1, formatEnd)));
    const needed = this.#neededTags.get(code) as (CallTag | undefined)[];
    if (this.#callKernel && bytes[formatEnd] === TAB && packer.countsAlleles(needed)) {
      const end = this.#callKernel.add(formatEnd + 1, alts);
      if (end >= 0) return end;
    }
    const end = findSamples(this.#table, bytes, this.#wordsOf(bytes), formatEnd, this.#cursors);
    addTextRecord(packer, bytes, this.#cursors, needed, alts);
    return end;
  }

  #wordsOf(bytes: Uint8Array): DataView {
    if (this.#viewed?.bytes !== bytes)
      this.#viewed = { bytes, words: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) };
    return this.#viewed.words;
  }

  #readersOf(bytes: Uint8Array, start: number, end: number): (FieldReader | undefined)[] {
    const code = this.#formats.codeOf(bytes, start, end);
    let readers = this.#readers.get(code);
    if (!readers) {
      readers = Array.from(parseFormat(bytes, start, end), (tag) => this.#table.formatReader(tag));
      this.#readers.set(code, readers);
    }
    for (const reader of readers) if (reader?.undeclared) reader.counts.undeclared++;
    return readers;
  }

  #checkNoSurplus(bytes: Uint8Array, cursors: Int32Array): void {
    for (let i = 0; i < cursors.length; i++) {
      for (let start = cursors[i]; start >= 0; start = nextValue(bytes, start)) {
        if (isMissing(bytes, start, endOfValue(bytes, start, COLON))) continue;
        throw invalidInput(
          `the sample ${JSON.stringify(this.#table.plan.samples[i])} has more values than FORMAT has tags.`,
        );
      }
    }
  }
}

function countAlleles(
  bytes: Uint8Array,
  cursors: Int32Array,
  format: string,
  counts: AlleleCounts,
  alleles: number,
): void {
  const key = format.split(":", MAX_FORMAT_TAGS).indexOf("GT");
  if (key < 0) return;
  counts.start(alleles);
  for (let at of cursors) {
    for (let passed = 0; passed < key && at >= 0; passed++) at = nextValue(bytes, at);
    if (at >= 0) counts.add(bytes, at);
  }
}

function parseFormat(bytes: Uint8Array, start: number, end: number): string[] {
  const tags = isMissing(bytes, start, end) ? [] : textOf(bytes, start, end).split(":", MAX_FORMAT_TAGS + 1);
  if (tags.length > MAX_FORMAT_TAGS) throw limitExceeded("FORMAT names", MAX_FORMAT_TAGS, "tags");
  while (tags.at(-1) === "") tags.pop();
  if (new Set(tags).size < tags.length) throw invalidInput("FORMAT names a tag twice.");
  return tags;
}

function findSamples(
  table: Table,
  bytes: Uint8Array,
  words: DataView,
  from: number,
  cursors: Int32Array,
): number {
  const { places } = table.plan;
  const lastWord = bytes.length - 4;
  let at = from;
  for (let sample = 0; sample < places.length; sample++) {
    if (bytes[at] !== TAB) throw cutShort(table, bytes[at], 9 + sample);
    const start = ++at;
    // Four bytes at a time. Subtracting 11 from each sets the top bit of the first that is a tab, a line feed or less.
    for (; at <= lastWord; at += 4) {
      const word = words.getInt32(at, true);
      const ends = (word - 0x0b0b0b0b) & ~word & 0x80808080;
      if (ends === 0) continue;
      at += (31 - Math.clz32(ends & -ends)) >> 3;
      break;
    }
    while (bytes[at] > LINE_FEED) at++;
    if (places[sample] >= 0) cursors[places[sample]] = at > start ? start : -1;
  }
  return at;
}

function nextValue(bytes: Uint8Array, start: number): number {
  const end = endOfValue(bytes, start, COLON);
  return bytes[end] === COLON ? end + 1 : -1;
}

export function columnCount({ plan: { places } }: Table): number {
  return places.length > 0 ? 9 + places.length : 8;
}

/** The error for a record that has `byte`, and not a tab, after that many columns. */
export function cutShort(table: Table, byte: number, columns: number): DuckomicsError {
  if (byte !== LINE_FEED) return invalidInput("there is a control character, so the file may be damaged.");
  return invalidInput(`only ${columns} of the ${columnCount(table)} tab-separated columns are there.`);
}
