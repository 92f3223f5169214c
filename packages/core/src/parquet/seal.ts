// A seal lets a reader notice a flipped bit anywhere in a Parquet file without reading all of it. Large zstd pages
// are verified by whoever inflates them. The seal, which lies just before the footer, has a CRC-32 of the footer
// and one of everything else: page headers, small pages, Bloom filters. docs/reference/format.md specifies it.
import { crc32 } from "node:zlib";
import { damagedParquet } from "../errors.js";
import { storedPages } from "./read-thrift.js";
import { hasChecksum } from "./zstd.js";

const SEAL_MAGIC = Buffer.from("DUCKSEAL");
/** The index's length, the CRC-32 of the index and the footer, and the magic. */
const SEAL_END_BYTES = 16;
/** Reading through a smaller page is cheaper than a separate read after it. */
const MIN_SKIPPED_BYTES = 4096;
/** So that one request brings most footers and their seals. */
const TAIL_BYTES = 2 ** 13;
const BLOCK_BYTES = 2 ** 22;

export interface SealIndex {
  /** Lengths of bytes, from the file's start, that in turn count towards `crc32` and are skipped. */
  readonly runs: number[];
  crc32: number;
}

/** The bytes of a file in each range of `[start, end)`, in order. */
export type ReadRanges = (
  ranges: readonly (readonly [number, number])[],
) => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Follows the bytes of a file as they are written, and then makes its seal. */
export class SealWriter {
  readonly #index: SealIndex = { runs: [0], crc32: 0 };

  addBytes(bytes: Uint8Array): void {
    // Node's crc32 forgets its running value when it is given an empty buffer without memory.
    if (bytes.length === 0) return;
    const index = this.#index;
    index.runs[index.runs.length - 1] += bytes.length;
    index.crc32 = crc32(bytes, index.crc32);
  }

  /** Takes whole pages, with their headers. */
  addPages(bytes: Uint8Array): void {
    let added = 0;
    for (const { body, end } of storedPages(bytes)) {
      if (body.length < MIN_SKIPPED_BYTES || !hasChecksum(body)) continue;
      this.addBytes(bytes.subarray(added, end - body.length));
      this.#index.runs.push(body.length, 0);
      added = end;
    }
    this.addBytes(bytes.subarray(added));
  }

  /** The seal. `footer` is all that will follow it, up to the final `PAR1`. */
  async finish(footer: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<Uint8Array> {
    const index = Buffer.from(JSON.stringify(this.#index));
    const numbers = Buffer.alloc(8);
    numbers.writeUInt32LE(index.length);
    numbers.writeUInt32LE(await checksumOf(footer, crc32(index)), 4);
    return Buffer.concat([index, numbers, SEAL_MAGIC]);
  }
}

/** Verifies the footer of a file of `size` bytes, and gives its seal's index if it has a seal. */
export async function readSeal(file: string, size: number, read: ReadRanges): Promise<SealIndex | undefined> {
  if (size < 8) return undefined;
  const whole = async (blocks: ReturnType<ReadRanges>): Promise<Buffer> => {
    const all: Uint8Array[] = [];
    for await (const block of blocks) all.push(block);
    return Buffer.concat(all);
  };
  const tailStart = Math.max(0, size - TAIL_BYTES);
  const tail = await whole(read([[tailStart, size]]));
  const blocksAt = (start: number, end: number): ReturnType<ReadRanges> =>
    start >= tailStart ? [tail.subarray(start - tailStart, end - tailStart)] : read(inBlocks(start, end));
  const bytesAt = (start: number, end: number): Promise<Buffer> => whole(blocksAt(start, end));
  const footer = size - 8 - (await bytesAt(size - 8, size)).readUInt32LE();
  const indexEnd = footer - SEAL_END_BYTES;
  if (indexEnd < 0) return undefined;
  const end = await bytesAt(indexEnd, footer);
  if (!end.subarray(8).equals(SEAL_MAGIC)) return undefined;
  const index = await bytesAt(Math.max(0, indexEnd - end.readUInt32LE()), indexEnd);
  if ((await checksumOf(blocksAt(footer, size), crc32(index))) !== end.readUInt32LE(4))
    throw damagedParquet(file, "its footer fails its checksum");
  return JSON.parse(index.toString());
}

/** Verifies all that lies between a file's large zstd pages. */
export async function verifySeal(file: string, index: SealIndex, read: ReadRanges): Promise<void> {
  let end = 0;
  const ranges = index.runs.flatMap((length, i) => {
    end += length;
    return i % 2 ? [] : inBlocks(end - length, end);
  });
  if ((await checksumOf(read(ranges))) !== index.crc32)
    throw damagedParquet(file, "its pages fail their checksum");
}

function inBlocks(start: number, end: number): [number, number][] {
  return Array.from({ length: Math.ceil((end - start) / BLOCK_BYTES) }, (_, i) => [
    start + i * BLOCK_BYTES,
    Math.min(end, start + (i + 1) * BLOCK_BYTES),
  ]);
}

async function checksumOf(blocks: ReturnType<ReadRanges>, initial = 0): Promise<number> {
  let checksum = initial;
  for await (const block of blocks) if (block.length > 0) checksum = crc32(block, checksum);
  return checksum;
}
