// The blocks that describe a BGEN file and each of its variants (Band and Marchini 2018, bioRxiv 308296).
import { DuckomicsError, invalidInput, limitExceeded } from "@duckomics/core";
import type { BinaryFile } from "../fileset/binary-file.js";
import { MAX_BUFFERED_BYTES, MAX_SAMPLES } from "../vcf/limits.js";

const COMPRESSIONS = ["none", "zlib", "zstd"] as const;

export interface BgenHeader {
  readonly variants: number;
  readonly samples: number;
  readonly layout: 1 | 2;
  readonly compression: (typeof COMPRESSIONS)[number];
  /** Where the first variant is. */
  readonly start: number;
  /** Where the samples' names are, if it has them. */
  readonly namesAt?: number;
}

export interface BgenVariant {
  readonly id: string;
  readonly rsid: string;
  readonly chromosome: string;
  readonly position: number;
  readonly alleles: string[];
  /** Where its probabilities start and end. The next variant follows them. */
  readonly start: number;
  readonly end: number;
}

const MIN_HEADER_BYTES = 20;

/** Reads numbers and texts in turn. */
class Cursor {
  readonly #file: BinaryFile;
  at: number;

  constructor(file: BinaryFile, at: number) {
    this.#file = file;
    this.at = at;
  }

  number(bytes: 2 | 4): number {
    this.at += bytes;
    return this.#file.read(this.at - bytes, bytes).readUIntLE(0, bytes);
  }

  text(lengthBytes: 2 | 4): string {
    const length = this.number(lengthBytes);
    if (length > MAX_BUFFERED_BYTES) throw this.#file.damaged(`a string at byte ${this.at} is too long`);
    this.at += length;
    return this.#file.read(this.at - length, length).toString();
  }
}

export function readHeader(file: BinaryFile): BgenHeader {
  const head = file.read(0, MIN_HEADER_BYTES);
  const [offset, length, variants, samples] = [0, 4, 8, 12].map((at) => head.readUInt32LE(at));
  // Old files have zeros for the magic number.
  if (
    !["bgen", "\0\0\0\0"].includes(head.toString("latin1", 16)) ||
    length < MIN_HEADER_BYTES ||
    length > offset
  )
    throw invalidInput("it does not start as a BGEN file does.", { file: file.path });
  if (samples > MAX_SAMPLES) throw limitExceeded("it has", MAX_SAMPLES, "samples", { file: file.path });
  if (samples === 0) throw invalidInput("it has no samples.", { file: file.path });
  const flags = file.read(length, 4).readUInt32LE();
  const [compression, layout] = [COMPRESSIONS[flags & 3], (flags >> 2) & 15];
  if (!compression || (layout !== 1 && layout !== 2)) {
    const problem = `it has layout ${layout} and compression ${flags & 3}, and only BGEN 1.1 to 1.3 can be read.`;
    throw new DuckomicsError("UNSUPPORTED", problem, { file: file.path, remedy: "Convert it with qctool." });
  }
  return {
    variants,
    samples,
    layout,
    compression,
    start: offset + 4,
    namesAt: flags >>> 31 ? length + 4 : undefined,
  };
}

export function readSampleNames(file: BinaryFile, { namesAt, samples }: BgenHeader): string[] | undefined {
  if (namesAt === undefined) return undefined;
  const cursor = new Cursor(file, namesAt + 4);
  if (cursor.number(4) !== samples) throw file.damaged("it has two different counts of samples");
  return Array.from({ length: samples }, () => cursor.text(2));
}

export function readVariant(
  file: BinaryFile,
  { layout, compression, samples }: BgenHeader,
  at: number,
): BgenVariant {
  const cursor = new Cursor(file, at);
  if (layout === 1 && cursor.number(4) !== samples)
    throw file.damaged(`the variant at byte ${at} has a different number of samples than the header`);
  const [id, rsid, chromosome] = [cursor.text(2), cursor.text(2), cursor.text(2)];
  const position = cursor.number(4);
  const alleles = Array.from({ length: layout === 1 ? 2 : cursor.number(2) }, () => cursor.text(4));
  if (alleles.length === 0) throw file.damaged(`the variant at byte ${at} has no alleles`);
  const length = layout === 1 && compression === "none" ? 6 * samples : cursor.number(4);
  file.require(cursor.at + length);
  return { id, rsid, chromosome, position, alleles, start: cursor.at, end: cursor.at + length };
}
