// Finds where a long array lies in its file, which h5wasm does not tell. It follows the HDF5 File Format
// Specification for the layouts that Cell Ranger, h5py and rhdf5 write by default. For anything else, and for
// anything that looks damaged, it gives nothing, and the library reads the array or says what is wrong.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

/** The place and the stored size of each chunk, in order. An array that is not chunked is one chunk. */
export interface ChunkTable {
  readonly chunkLength: number;
  readonly offsets: Float64Array;
  readonly sizes: Float64Array;
}

const SIGNATURE = Buffer.from("\x89HDF\r\n\x1a\n", "latin1");
const MESSAGE = { externalFiles: 7, layout: 8, continuation: 16 };
const LAYOUT = { contiguous: 1, chunked: 2 };
/** A header or a node of a B-tree is a few kilobytes. */
const MAX_READ_BYTES = 2 ** 22;
const MAX_HEADER_BLOCKS = 100;
const TREE_HEAD_BYTES = 24;
/** For one axis: the stored size, the skipped filters, two offsets, and then the child's address. */
const TREE_ENTRY_BYTES = 32;

class UnusualLayout extends Error {}

function expect(isUsual: unknown): asserts isUsual {
  if (!isUsual) throw new UnusualLayout();
}

function uint64At(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

type Read = (position: number, length: number) => Buffer;

/** For the one-dimensional dataset whose header is at `address`, and that has `length` items. */
export function readChunkTable(file: string, address: number, length: number): ChunkTable | undefined {
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const read: Read = (position, count) => {
      expect(count <= MAX_READ_BYTES && position + count <= size);
      const bytes = Buffer.alloc(count);
      readSync(descriptor, bytes, 0, count, position);
      return bytes;
    };
    checkSuperblock(read(0, 32));
    const table = tableOf(read, layoutMessage(read, address), length);
    expect(table.offsets.every((offset, i) => offset + table.sizes[i] <= size));
    return table;
  } catch (error) {
    // A field that lies past the end of its block is a RangeError.
    if (error instanceof UnusualLayout || error instanceof RangeError) return undefined;
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/** Addresses must have 8 bytes, and count from the start of the file. */
function checkSuperblock(bytes: Buffer): void {
  const version = bytes[8];
  const [sizesAt, baseAt] = version === 0 ? [13, 24] : [9, 12];
  expect(bytes.subarray(0, 8).equals(SIGNATURE) && [0, 2, 3].includes(version));
  expect(bytes[sizesAt] === 8 && bytes[sizesAt + 1] === 8 && uint64At(bytes, baseAt) === 0);
}

function layoutMessage(read: Read, address: number): Buffer {
  const prefix = read(address, 48);
  const isOld = prefix[0] === 1;
  expect(isOld || prefix.toString("latin1", 0, 5) === "OHDR\x02");
  // In version 2, flags say which fields there are: times, limits for attributes, and the order of creation.
  const flags = prefix[5];
  const sizeAt = isOld ? 8 : 6 + (flags & 32 ? 16 : 0) + (flags & 16 ? 4 : 0);
  const sizeBytes = isOld ? 4 : 2 ** (flags & 3);
  const headBytes = isOld ? 8 : flags & 4 ? 6 : 4;
  const blocks = [read(address + (isOld ? 16 : sizeAt + sizeBytes), prefix.readUIntLE(sizeAt, sizeBytes))];
  const layouts: Buffer[] = [];
  for (const block of blocks) {
    for (let at = 0; at + headBytes <= block.length; ) {
      const type = isOld ? block.readUInt16LE(at) : block[at];
      const body = block.subarray(at + headBytes, at + headBytes + block.readUInt16LE(at + (isOld ? 2 : 1)));
      at += headBytes + body.length;
      expect(type !== MESSAGE.externalFiles && blocks.length < MAX_HEADER_BLOCKS);
      if (type === MESSAGE.layout) layouts.push(body);
      if (type !== MESSAGE.continuation) continue;
      const next = read(uint64At(body, 0), uint64At(body, 8));
      // In version 2, a block lies between a signature and a checksum.
      blocks.push(isOld ? next : next.subarray(4, -4));
    }
  }
  expect(layouts.length === 1);
  return layouts[0];
}

function tableOf(read: Read, layout: Buffer, length: number): ChunkTable {
  const [version, kind, rank] = layout;
  if (kind === LAYOUT.contiguous && (version === 3 || version === 4)) {
    const [offsets, sizes] = [2, 10].map((at) => Float64Array.of(uint64At(layout, at)));
    return { chunkLength: length, offsets, sizes };
  }
  // An item's bytes count as a second axis.
  expect(kind === LAYOUT.chunked && version === 3 && rank === 2);
  const chunkLength = layout.readUInt32LE(11);
  const [offsets, sizes]: number[][] = [[], []];
  const visit = (address: number, wantedLevel?: number): void => {
    const head = read(address, TREE_HEAD_BYTES);
    const [level, count] = [head[5], head.readUInt16LE(6)];
    expect(head.toString("latin1", 0, 5) === "TREE\x01" && level === (wantedLevel ?? level) && count > 0);
    const entries = read(address + TREE_HEAD_BYTES, count * TREE_ENTRY_BYTES);
    for (let at = 0; at < entries.length && offsets.length * chunkLength < length; at += TREE_ENTRY_BYTES) {
      // Each step must bring the next chunk, so a tree with a gap or a circle ends here.
      expect(uint64At(entries, at + 8) === offsets.length * chunkLength && uint64At(entries, at + 16) === 0);
      if (level > 0) visit(uint64At(entries, at + 24), level - 1);
      else {
        expect(entries.readUInt32LE(at + 4) === 0);
        sizes.push(entries.readUInt32LE(at));
        offsets.push(uint64At(entries, at + 24));
      }
    }
  };
  expect(chunkLength > 0);
  visit(uint64At(layout, 3));
  expect(offsets.length * chunkLength >= length);
  return { chunkLength, offsets: Float64Array.from(offsets), sizes: Float64Array.from(sizes) };
}
