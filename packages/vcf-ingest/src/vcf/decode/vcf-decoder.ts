import { isUtf8 } from "node:buffer";
import { invalidInput, NumberParser } from "@duckomics/core";
import type { Workspace } from "@duckomics/numerics";
import { withPlace } from "../errors.js";
import { RegionFilter } from "../input/regions.js";
import { ASCII, addList, endOfValue, isMissing, textOf } from "./ascii.js";
import { lastPosition } from "./extent.js";
import { InfoDecoder } from "./info-decoder.js";
import { columnCount, cutShort, SampleDecoder } from "./sample-decoder.js";
import type { Table } from "./table.js";

const { COMMA, HASH, LINE_FEED, QUOTE, RETURN, SEMICOLON, SPACE, TAB } = ASCII;

/** Decodes one piece, so that what it remembers of tags and contigs cannot grow with the file. */
export class VcfDecoder {
  readonly filter?: RegionFilter;
  readonly #table: Table;
  readonly #number = new NumberParser();
  /** Where each of the eight fixed columns starts. */
  readonly #starts = new Int32Array(8);
  readonly #bytes: Uint8Array;
  readonly #info: InfoDecoder;
  readonly #samples: SampleDecoder;

  constructor(table: Table, records: Uint8Array, workspace: Workspace) {
    this.#table = table;
    this.#bytes = cleanLines(records);
    const text = workspace.put(this.#bytes);
    this.#info = new InfoDecoder(table, workspace, text);
    // Last, since it keeps views of the workspace, which allocating may move.
    this.#samples = new SampleDecoder(table, workspace, text, this.#bytes.length);
    this.filter = table.plan.regions && new RegionFilter(table.plan.regions);
  }

  /** Adds the records to the table, calls `added` after each, and returns the number of lines. */
  decode(added: () => void): number {
    const bytes = this.#bytes;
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
      const excerpt = textOf(bytes, start, Math.min(start + 40, text.indexOf(LINE_FEED, start)));
      const shown = JSON.stringify(excerpt.replaceAll("\t", " "));
      throw withPlace(error, { line: lines }, `, in the record that starts ${shown}`);
    }
    return lines;
  }

  /** Completes the table's columns, which must be done before they are encoded or cleared. */
  flush(): void {
    this.#info.flush();
  }

  #readRecord(bytes: Uint8Array, start: number, end: number): boolean {
    const table = this.#table;
    const { site, rows: row } = table;
    const starts = this.#starts;
    if (bytes[start] === HASH)
      throw invalidInput(
        "a header line stands among the records. Headers must all come first; to join VCFs, use bcftools concat.",
      );
    starts[0] = start;
    for (let i = 1; i < 8; i++) {
      const at = endOfValue(bytes, starts[i - 1], TAB);
      if (bytes[at] !== TAB) throw cutShort(table, bytes[at], i);
      starts[i] = at + 1;
    }
    if (bytes[starts[3]] === QUOTE || bytes[starts[4]] === QUOTE) {
      throw invalidInput("an allele is in quotes.", {
        remedy: "Save it as tab-separated text without quotes.",
      });
    }
    const number = this.#number;
    if (!number.parse(bytes, starts[1], starts[2] - 1) || !Number.isSafeInteger(number.value)) {
      throw invalidInput("POS is not a whole number.");
    }
    const position = number.value;
    if (this.filter && !this.#isInRegion(bytes, position, end, this.filter)) return false;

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
      if (!number.parse(bytes, starts[5], starts[6] - 1)) throw invalidInput("QUAL is not a number.");
      site.QUAL.open(row);
      site.QUAL.addNumber(number.value);
    }
    addList(site.FILTER, row, bytes, starts[6], starts[7] - 1, SEMICOLON);

    let at = this.#readValues(bytes, starts[7], end);
    while (bytes[at] === TAB) at++;
    if (at === end) return true;
    if (bytes[at] < TAB) throw cutShort(table, bytes[at], 0);
    throw invalidInput(`there are more columns than the ${columnCount(table)} that the header names.`);
  }

  #isInRegion(bytes: Uint8Array, position: number, lineEnd: number, filter: RegionFilter): boolean {
    const starts = this.#starts;
    const contig = textOf(bytes, starts[0], starts[1] - 1);
    const next = filter.nextStart(contig, position);
    if (next <= position) return true;
    if (next === Infinity) return false;
    const infoEnd = endOfValue(bytes, starts[7], TAB);
    const tags = `;${textOf(bytes, starts[7], infoEnd)};`;
    const info = (tag: string): string | undefined => {
      const at = tags.indexOf(`;${tag}=`);
      return at < 0 ? undefined : tags.slice(at + tag.length + 2, tags.indexOf(";", at + 1));
    };
    const blockLengths = (): string[] => {
      const [, format = "", ...samples] = textOf(bytes, infoEnd, lineEnd).split("\t");
      const key = format.split(":").indexOf("LEN");
      return samples.map((sample) => sample.split(":")[key]);
    };
    const referenceLength = starts[4] - starts[3] - 1;
    return (
      lastPosition({ contig, position, referenceLength, alts: this.#alts(bytes), info, blockLengths }) >= next
    );
  }

  #alts(bytes: Uint8Array): string[] {
    const [start, end] = [this.#starts[4], this.#starts[5] - 1];
    return isMissing(bytes, start, end) ? [] : textOf(bytes, start, end).split(",");
  }

  #countAlts(bytes: Uint8Array): number {
    const start = this.#starts[4];
    const end = this.#starts[5] - 1;
    let count = isMissing(bytes, start, end) ? 0 : 1;
    for (let at = start; at < end; at++) if (bytes[at] === COMMA) count++;
    return count;
  }

  /** Reads INFO and what follows it, and returns where that ends. */
  #readValues(bytes: Uint8Array, from: number, lineEnd: number): number {
    const { wantsInfo, alleleCounts, packer, rows, plan } = this.#table;
    if (alleleCounts) {
      const end = this.#samples.read(
        bytes,
        endOfValue(bytes, from, TAB),
        lineEnd,
        1 + this.#countAlts(bytes),
      );
      alleleCounts.finish(rows);
      this.#info.read(bytes, from);
      return end;
    }
    const at = wantsInfo ? this.#info.read(bytes, from) : endOfValue(bytes, from, TAB);
    if (packer) return this.#samples.pack(packer, bytes, at, this.#countAlts(bytes));
    if (plan.places.length > 0) return this.#samples.read(bytes, at, lineEnd);
    return bytes[at] === TAB ? endOfValue(bytes, at + 1, TAB) : at;
  }
}

function isBlank(bytes: Uint8Array, start: number, end: number): boolean {
  let at = start;
  while (at < end && (bytes[at] === TAB || bytes[at] === SPACE)) at++;
  return at === end;
}

/** Lines of UTF-8 that each end in a bare line feed, as a plain typed array so that the parser sees one kind. */
function cleanLines(records: Uint8Array): Uint8Array {
  let text = Buffer.from(records.buffer, records.byteOffset, records.length);
  if (text.length > 0 && text[text.length - 1] !== LINE_FEED)
    text = Buffer.concat([text, Buffer.of(LINE_FEED)]);
  if (text.includes(RETURN) || text.includes(" \n"))
    text = Buffer.from(text.toString("latin1").replace(/(?<![ \r])[ \r]+\n/g, "\n"), "latin1");
  if (!isUtf8(text)) {
    const lines = text.toString("latin1").split("\n");
    text = Buffer.from(lines.map((line) => textOf(Buffer.from(line, "latin1"))).join("\n"));
  }
  return new Uint8Array(text.buffer, text.byteOffset, text.length);
}
