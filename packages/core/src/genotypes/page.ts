// A column of a block is one Parquet page. DELTA_LENGTH_BYTE_ARRAY puts the values' lengths first, and then their
// bytes end to end, so the end of the inflated page is the block as kernels read it.
import { ByteWriter } from "../parquet/byte-writer.js";

const DELTA_BLOCK = 128;
const MINIBLOCKS = 4;

/** The lengths of `count` values of `stride` bytes, as they stand before the values: DELTA_BINARY_PACKED. */
export function encodeLengths(count: number, stride: number): Uint8Array {
  const out = new ByteWriter();
  for (const number of [DELTA_BLOCK, MINIBLOCKS, count, 2 * stride]) out.varint(number);
  // Every delta is zero, so a block is a minimum of zero and a width of zero for each miniblock.
  out.append(new Uint8Array(Math.ceil((count - 1) / DELTA_BLOCK) * (1 + MINIBLOCKS)));
  return out.view();
}
