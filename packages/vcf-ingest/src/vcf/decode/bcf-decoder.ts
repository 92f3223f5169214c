import { invalidInput, shortestDecimal } from "@duckomics/core";
import { ByteWriter, type ColumnBuilder } from "@duckomics/core/parquet";
import { withPlace } from "../errors.js";
import { addBcfRecord, type BcfTag } from "../genotypes/bcf-calls.js";
import type { BcfDictionaries } from "../header/header.js";
import { RegionFilter } from "../input/regions.js";
import { ASCII, addList, textOf } from "./ascii.js";
import { BCF_TYPE, BcfCursor, damaged, END_WORDS, MISSING_WORDS } from "./bcf-cursor.js";
import { lastPosition } from "./extent.js";
import type { FieldReader } from "./field-reader.js";
import type { InfoReader } from "./info-reader.js";
import type { Table } from "./table.js";

const { BAR, DOT, LINE_FEED, SLASH, TAB, ZERO } = ASCII;

const FIXED_BYTES = 24;
const MIN_NORMAL_FLOAT_BITS = 0x00800000;

/**
 * Numbers of the column's own type are copied. Everything else is formatted as in a VCF and handed
 * to the text readers, so that a BCF and its VCF give one table.
 */
export class BcfDecoder {
  readonly filter?: RegionFilter;
  readonly #table: Table;
  readonly #records: Uint8Array;
  readonly #names: BcfDictionaries;
  readonly #infoReaders = new Map<number, InfoReader>();
  readonly #formatReaders = new Map<number, FieldReader | undefined>();
  readonly #nameBytes = new Map<string, Uint8Array>();
  /** The values of the current record that were formatted as text. */
  readonly #text = new ByteWriter();

  constructor(table: Table, records: Uint8Array, names: BcfDictionaries) {
    this.#table = table;
    this.#records = records;
    this.#names = names;
    this.filter = table.plan.regions && new RegionFilter(table.plan.regions);
  }

  decode(added: () => void): number {
    const records = this.#records;
    const cursor = new BcfCursor(records);
    let count = 0;
    try {
      for (let start = 0; start < records.length; ) {
        count++;
        const samplesStart = start + 8 + cursor.view.getUint32(start, true);
        const end = samplesStart + cursor.view.getUint32(start + 4, true);
        if (samplesStart < start + 8 + FIXED_BYTES) throw damaged();
        if (this.#readRecord(cursor, start + 8, samplesStart, end)) added();
        start = end;
      }
    } catch (error) {
      throw withPlace(error, { line: count });
    }
    return count;
  }

  #readRecord(cursor: BcfCursor, start: number, samplesStart: number, end: number): boolean {
    const { view } = cursor;
    const { site, rows: row, wantsInfo, wantsFormat, alleleCounts, packer, plan } = this.#table;
    const { places } = plan;
    const contig = nameIn(this.#names.contigs, view.getInt32(start, true));
    const position = (view.getUint32(start + 4, true) + 1) % 2 ** 32;
    const next = this.filter?.nextStart(contig, position) ?? 0;
    if (next === Infinity) return false;
    if (next > position && this.#lastPosition(cursor, contig, position, [start, samplesStart, end]) < next)
      return false;

    cursor.seek(start + FIXED_BYTES, samplesStart);
    this.#text.length = 0;
    site.CHROM?.open(row);
    this.#addName(site.CHROM, contig);
    site.POS?.open(row);
    site.POS?.addNumber(position);
    if (view.getInt32(start + 12, true) !== MISSING_WORDS[BCF_TYPE.float]) {
      site.QUAL?.open(row);
      site.QUAL?.addNumber(shortestDecimal(view.getFloat32(start + 12, true)));
    }
    const alleles = view.getUint16(start + 18, true);
    this.#readNames(cursor, alleles);
    const infoStart = cursor.at;

    // The samples come first, since INFO's allele counts may be taken from them.
    const tags = cursor.bytes[start + 23];
    if (tags > 0 && (view.getUint32(start + 20, true) & 0xffffff) !== places.length) {
      throw invalidInput(`a record does not have the ${places.length} samples that the header names.`);
    }
    cursor.seek(samplesStart, end);
    if (wantsFormat || alleleCounts) {
      for (let i = 0, seen = new Set<number>(); i < tags; i++) this.#readFormat(cursor, seen, alleles);
    }
    if (packer) addBcfRecord(packer, cursor, this.#findTags(cursor, tags), Math.max(0, alleles - 1));
    alleleCounts?.finish(row);
    cursor.seek(infoStart, samplesStart);
    if (wantsInfo) for (let i = view.getUint16(start + 16, true); i > 0; i--) this.#readInfo(cursor);
    return true;
  }

  /** The length that a record states serves for plain alleles. For others, it depends on its writer's age. */
  #lastPosition(
    cursor: BcfCursor,
    contig: string,
    position: number,
    [start, samplesStart, end]: number[],
  ): number {
    const { view } = cursor;
    const nextText = (): string => {
      cursor.nextVector();
      return this.#textAt(cursor, cursor.start);
    };
    const nextTag = (): string => nameIn(this.#names.tags, cursor.nextInteger());
    cursor.seek(start + FIXED_BYTES, samplesStart);
    const [, reference = "", ...alts] = Array.from(
      { length: 1 + view.getUint16(start + 18, true) },
      nextText,
    );
    if (!alts.some((alt) => /[<[\]]/.test(alt)))
      return position + Math.max(1, view.getInt32(start + 8, true)) - 1;
    // FILTER stands between the alleles and INFO.
    cursor.nextVector();
    const tags = new Map(
      Array.from({ length: view.getUint16(start + 16, true) }, () => [nextTag(), nextText()]),
    );
    const blockLengths = (): string[] => {
      const { places } = this.#table.plan;
      cursor.seek(samplesStart, end);
      for (let i = cursor.bytes[start + 23]; i > 0; i--) {
        const tag = nextTag();
        cursor.nextVector(places.length);
        if (tag === "LEN")
          return Array.from(places, (_, sample) => this.#textAt(cursor, cursor.startOf(sample)));
      }
      return [];
    };
    const info = (tag: string): string | undefined => tags.get(tag);
    return lastPosition({ contig, position, referenceLength: reference.length, alts, info, blockLengths });
  }

  #textAt(cursor: BcfCursor, start: number): string {
    this.#text.length = 0;
    this.#format(cursor, start);
    return textOf(this.#text.bytes, 0, this.#text.length - 1);
  }

  /** ID, the alleles and FILTER. */
  #readNames(cursor: BcfCursor, alleles: number): void {
    const { site, rows: row } = this.#table;
    site.ALT?.open(row);
    if (alleles < 2) site.ALT?.addEmptyList();
    for (let i = -1; i < alleles; i++) {
      cursor.nextVector();
      if (cursor.count > 0 && cursor.type !== BCF_TYPE.char) throw damaged();
      const from = this.#format(cursor, cursor.start);
      const { bytes, length } = this.#text;
      if (i > 0) site.ALT?.addText(bytes, from, length - 1);
      else addList(i < 0 ? site.ID : site.REF, row, bytes, from, length - 1, TAB);
    }
    cursor.nextVector();
    if (cursor.count > 0) site.FILTER?.open(row);
    for (let i = 0; i < cursor.count; i++) {
      const key = cursor.word(cursor.start + i * cursor.width, cursor.width);
      this.#addName(site.FILTER, nameIn(this.#names.tags, key));
    }
  }

  #readInfo(cursor: BcfCursor): void {
    const { rows: row, records } = this.#table;
    const key = cursor.nextInteger();
    cursor.nextVector();
    const reader = this.#infoReaders.get(key) ?? this.#table.infoReader(nameIn(this.#names.tags, key));
    this.#infoReaders.set(key, reader);
    const { whole } = reader;
    const column = whole?.column;
    if (!reader.isWanted || whole?.isReplaced) return;
    if (whole && column && row < column.rows && !column.list && column.kind !== "boolean") whole.needList();
    if (whole && cursor.count > 0 && copyNumbers(cursor, cursor.start, whole, row)) return;
    // The specification lets a flag carry the number 1.
    if (whole?.declaredKind === "boolean" && cursor.type !== BCF_TYPE.char) cursor.count = 0;
    const from = this.#format(cursor, cursor.start);
    this.#checkEnd(reader.read(this.#text.bytes, from, row, records));
  }

  #findTags(cursor: BcfCursor, length: number): BcfTag[] {
    const tags: BcfTag[] = [];
    while (tags.length < length) {
      const tag = nameIn(this.#names.tags, cursor.nextInteger());
      if (tags.some((other) => other.tag === tag)) throw invalidInput("FORMAT names a tag twice.");
      cursor.nextVector(this.#table.plan.places.length);
      const { type, count, width, start } = cursor;
      tags.push({ tag, type, count, width, start });
    }
    return tags;
  }

  #readFormat(cursor: BcfCursor, seen: Set<number>, alleles: number): void {
    const { places, samples } = this.#table.plan;
    const key = cursor.nextInteger();
    const tag = nameIn(this.#names.tags, key);
    if (seen.has(key)) throw invalidInput("FORMAT names a tag twice.");
    seen.add(key);
    cursor.nextVector(places.length);
    if (!this.#formatReaders.has(key)) this.#formatReaders.set(key, this.#table.formatReader(tag));
    const reader = this.#formatReaders.get(key);
    const counts = tag === "GT" ? this.#table.alleleCounts : undefined;
    counts?.start(alleles);
    if (!(reader || counts) || cursor.count === 0) return;
    if (reader?.undeclared) reader.counts.undeclared++;
    const isGenotype = tag === "GT" && cursor.type <= BCF_TYPE.int32;
    for (let sample = 0; sample < places.length; sample++) {
      const place = places[sample];
      if (place < 0) continue;
      const row = this.#table.rows * samples.length + place;
      const start = cursor.startOf(sample);
      if (reader && !isGenotype && copyNumbers(cursor, start, reader, row)) continue;
      this.#text.length = 0;
      if (isGenotype) this.#formatGenotype(cursor, start);
      else this.#format(cursor, start);
      counts?.add(this.#text.bytes, 0);
      if (reader) this.#checkEnd(reader.read(this.#text.bytes, 0, row));
    }
  }

  /** Appends the vector at `start` as a line of text, and returns where that starts. */
  #format(cursor: BcfCursor, start: number): number {
    const text = this.#text;
    const from = text.length;
    if (cursor.type !== BCF_TYPE.char) cursor.formatNumbers(start, text);
    else {
      const end = cursor.endOfText(start);
      let bits = 0;
      for (let at = start; at < end; at++) {
        text.byte(cursor.bytes[at]);
        bits |= cursor.bytes[at];
      }
      if (bits > 127) {
        text.length = from;
        text.append(Buffer.from(textOf(cursor.bytes, start, end)));
      }
    }
    text.byte(LINE_FEED);
    return from;
  }

  #formatGenotype(cursor: BcfCursor, start: number): void {
    const text = this.#text;
    const { type, width } = cursor;
    let end = start;
    let othersPhased = 1;
    for (; end < start + cursor.count * width; end += width) {
      const word = cursor.word(end, width);
      if (word === END_WORDS[type]) break;
      if (end > start) othersPhased &= word;
    }
    for (let at = start; at < end; at += width) {
      const word = cursor.word(at, width);
      const allele = (word >> 1) - 1;
      // A first allele's mark is written only where it differs from what the others imply. A lone dot is unphased.
      const implied = allele < 0 && end === start + width ? 0 : othersPhased;
      const isKnown = this.#table.plan.hasFirstPhase && word !== MISSING_WORDS[type];
      const marked = at > start || (isKnown && (word & 1) !== implied);
      if (marked) text.byte(word & 1 ? BAR : SLASH);
      if (allele < 10) text.byte(allele < 0 ? DOT : ZERO + allele);
      else text.append(Buffer.from(String(allele)));
    }
    text.byte(LINE_FEED);
  }

  #addName(column: ColumnBuilder | undefined, name: string): void {
    if (!this.#nameBytes.has(name)) this.#nameBytes.set(name, new TextEncoder().encode(name));
    const bytes = this.#nameBytes.get(name) as Uint8Array;
    column?.addText(bytes, 0, bytes.length);
  }

  #checkEnd(end: number): void {
    if (end !== this.#text.length - 1) throw invalidInput("a value has a control character in it.");
  }
}

/** Copies a vector whose type is the column's own. Otherwise it adds nothing and returns false. */
function copyNumbers(cursor: BcfCursor, start: number, reader: FieldReader, row: number): boolean {
  const { column } = reader;
  const { type, width } = cursor;
  const kind = type === BCF_TYPE.float ? "float32" : "int32";
  if (type === BCF_TYPE.char || column.kind !== kind || reader.declaredKind !== kind) return false;
  const missing = MISSING_WORDS[type];
  let end = start;
  for (const limit = start + cursor.count * width; end < limit; end += width) {
    const word = cursor.word(end, width);
    if (word === missing + 1) break;
    const size = word & 0x7fffffff;
    if (kind === "float32" && size > 0 && size < MIN_NORMAL_FLOAT_BITS) return false;
  }
  if (end > start + width) reader.needList();
  else if (end === start || cursor.word(start, width) === missing) return true;
  column.open(row);
  for (let at = start; at < end; at += width) {
    const word = cursor.word(at, width);
    if (word === missing) column.addMissing();
    else column.addWord(word);
  }
  return true;
}

function nameIn(dictionary: ReadonlyMap<number, string>, key: number): string {
  const name = dictionary.get(key);
  if (name === undefined)
    throw invalidInput(`a record refers to entry ${key} of the header, which has none.`);
  return name;
}
