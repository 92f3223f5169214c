// Parquet's hybrid of run lengths and bit packing, for levels and dictionary codes.
import type { ByteWriter } from "./byte-writer.js";

export type Codes = Uint8Array | Int32Array;

/** A shorter run costs less packed and compressed than it does as a header among packed values. */
const MIN_RUN = 64;
/** Narrow codes, such as levels, take less time to pack than to cut into runs, unless those are this long. */
const MIN_RUN_BITS = 1024;
const MIN_COMPARED = 256;

/** Where codes are narrowed before they are packed. */
let room = new Uint8Array(0);

/** Bits for codes below `count`. No code straddles a byte, so that the compressor sees them as symbols. */
export function widthFor(count: number): number {
  return [1, 2, 4, 8, 16, 24].find((width) => count <= 2 ** width) ?? 32;
}

export function writeRun(out: ByteWriter, value: number, count: number, width: number): void {
  if (count === 0) return;
  out.varint(2 * count);
  for (let shift = 0; shift < width; shift += 8) out.byte(value >>> shift);
}

export function writeHybrid(out: ByteWriter, codes: Codes, start: number, end: number, width: number): void {
  const minRun = Math.max(MIN_RUN, MIN_RUN_BITS / width) & ~7;
  let packedFrom = start;
  let at = start;
  while (at + minRun <= end) {
    const value = codes[at];
    const runEnd = codes[at + minRun - 1] === value ? endOfRun(codes, at, end) : at;
    if (runEnd - at < minRun) {
      // Packed values come in eights. Longer steps miss only the head of a run.
      at += minRun;
      continue;
    }
    writePacked(out, codes, packedFrom, at, width);
    writeRun(out, value, runEnd - at, width);
    at = packedFrom = runEnd;
  }
  writePacked(out, codes, packedFrom, end, width);
}

function endOfRun(codes: Codes, start: number, end: number): number {
  let at = start + 1;
  while (at < Math.min(end, start + MIN_RUN) && codes[at] === codes[start]) at++;
  return at < start + MIN_RUN ? at : endOfLongRun(codes, at, end);
}

/** Within a run, the codes equal those one place earlier. The system compares a stretch of them many times faster than a loop. */
function endOfLongRun(codes: Codes, from: number, end: number): number {
  const bytes = Buffer.from(codes.buffer, codes.byteOffset, codes.byteLength);
  const size = codes.BYTES_PER_ELEMENT;
  let at = from;
  for (let step = MIN_COMPARED; step >= MIN_COMPARED; ) {
    const to = Math.min(end, at + step);
    const isAlike =
      to > at && bytes.compare(bytes, (at - 1) * size, (to - 1) * size, at * size, to * size) === 0;
    if (isAlike) at = to;
    step = isAlike ? 2 * step : step >> 2;
  }
  while (at < end && codes[at] === codes[at - 1]) at++;
  return at;
}

function writePacked(out: ByteWriter, codes: Codes, start: number, end: number, width: number): void {
  if (start === end) return;
  out.varint(2 * Math.ceil((end - start) / 8) + 1);
  packBits(out, codes, start, end, width);
}

/** Packs from the lowest bit up, and pads to a multiple of eight values. */
export function packBits(out: ByteWriter, codes: Codes, start: number, end: number, width: number): void {
  const size = Math.ceil((end - start) / 8) * width;
  out.reserve(size);
  const packed = out.bytes.subarray(out.length, out.length + size);
  out.length += size;
  packed.fill(0, -width);
  const some = codes.subarray(start, end);
  if (width === 8) packed.set(some);
  else if (width > 16) packWide(packed, some, width);
  else if (width === 16) {
    const halves = new Uint16Array(roomFor(2 * some.length).buffer, 0, some.length);
    halves.set(some);
    packed.set(room.subarray(0, halves.byteLength));
  } else {
    const bytes = roomFor(some.length + 8);
    bytes.set(some);
    bytes.fill(0, some.length, some.length + 8);
    (width === 1 ? packOnes : width === 2 ? packTwos : packFours)(packed, new Int32Array(bytes.buffer));
  }
}

function roomFor(bytes: number): Uint8Array {
  if (room.length < bytes) room = new Uint8Array(8 * Math.ceil(bytes / 4));
  return room;
}

function packWide(packed: Uint8Array, codes: Codes, width: number): void {
  for (let i = 0, to = 0; i < codes.length; i++)
    for (let bit = 0; bit < width; bit += 8) packed[to++] = codes[i] >> bit;
}

// Each of `fours` has a code in each of its bytes. One multiplication moves them side by side, into the top byte.

function packOnes(packed: Uint8Array, fours: Int32Array): void {
  for (let i = 0; i < packed.length; i++)
    packed[i] = Math.imul(fours[2 * i] | (fours[2 * i + 1] << 4), 0x01020408) >>> 24;
}

function packTwos(packed: Uint8Array, fours: Int32Array): void {
  for (let i = 0; i < packed.length; i++) packed[i] = Math.imul(fours[i], 0x01041040) >>> 24;
}

function packFours(packed: Uint8Array, fours: Int32Array): void {
  for (let i = 0; i < packed.length; i += 2) {
    const pairs = fours[i >> 1] | (fours[i >> 1] >>> 4);
    packed[i] = pairs;
    packed[i + 1] = pairs >> 16;
  }
}
