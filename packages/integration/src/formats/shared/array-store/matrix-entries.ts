// The entries of stored matrices, a block at a time.

import { asStage, type RunOptions } from "@duckomics/core";
import {
  type DuckDBMatrix,
  type EntryBlock,
  matrixFromChunked,
  matrixFromEntries,
  type ValueType,
} from "@duckomics/duckdb-array";
import {
  type NumberArray,
  type OpenOptions,
  openOptions,
  toTypedArray,
} from "@duckomics/duckdb-frame/engine";
import type { Ranges, StoreNode } from "./node.js";

const BLOCK_ELEMENTS = 2 ** 20;
const MAX_ELEMENTS = 2 ** 24;

/** A chunk is unpacked whole by each read that touches it, so reads end where chunks do. */
function wholeChunks(wanted: number, chunk = 1): number {
  return Math.max(1, Math.floor(wanted / chunk)) * chunk;
}

export async function* transposed(blocks: AsyncIterable<EntryBlock>): AsyncGenerator<EntryBlock> {
  for await (const { rows, cols, values } of blocks) yield { rows: cols, cols: rows, values };
}

/** A group of `data`, `indices` and `indptr`, taken as compressed by column. Its pointers are read and checked. */
export interface CompressedGroup {
  readonly group: StoreNode;
  readonly shape: readonly number[];
  readonly data: StoreNode;
  readonly indices: StoreNode;
  readonly pointers: NumberArray;
}

export async function openCompressed(group: StoreNode, shape: readonly number[]): Promise<CompressedGroup> {
  const width = shape[1];
  const [data, indices, indptr] = await Promise.all(
    ["data", "indices", "indptr"].map((name) => group.child(name)),
  );
  const [count] = data.shape;
  if (String(indices.shape) !== String(count) || data.shape.length !== 1)
    throw group.invalid(`has ${data.shape.join(" x ")} values and ${indices.shape.join(" x ")} indices`);
  if (String(indptr.shape) !== String(width + 1))
    throw indptr.invalid(`has ${indptr.shape.join(" x ")} entries, not ${width + 1}`);
  const pointers = await indptr.numbers();
  if (
    pointers[0] !== 0 ||
    pointers[width] !== count ||
    pointers.some((at, j) => !Number.isInteger(at) || at < pointers[j - 1])
  )
    throw indptr.invalid(`does not rise from 0 to the number of values, ${count}`);
  await data.reserveScan();
  return { group, shape, data, indices, pointers };
}

/**
 * The matrix of a compressed group. Where they can, the threads read its arrays from the file for themselves.
 * Without a `valueType`, it has the first of int32, int64 and float64 that holds its values.
 */
export async function readCompressed(
  compressed: CompressedGroup,
  options: OpenOptions & RunOptions,
  valueType?: ValueType,
): Promise<DuckDBMatrix> {
  const { group, shape, data, pointers } = compressed;
  const settings = { ...openOptions(options), file: group.file };
  const keepsType = data.kind === (valueType ?? "int32") && data.kind !== "int64";
  const values = keepsType && (await data.locate());
  const indices = values && compressed.indices.kind.startsWith("int") && (await compressed.indices.locate());
  if (!indices)
    return matrixFromEntries(compressedEntries(compressed, options), { ...settings, shape, valueType });
  const { onProgress } = asStage(options, `Reading ${group.path}`);
  return matrixFromChunked({ shape, pointers, indices, values }, { ...settings, onProgress });
}

export async function* compressedEntries(
  { group, shape: [height], data, indices, pointers }: CompressedGroup,
  options: RunOptions,
): AsyncGenerator<EntryBlock> {
  const [count] = data.shape;
  const step = Math.min(MAX_ELEMENTS, wholeChunks(BLOCK_ELEMENTS, data.chunks?.[0]));
  const readBlock = (start: number): Promise<NumberArray[]> => {
    const ranges = [[start, Math.min(count, start + step)]] as const;
    const block = Promise.all(
      start < count ? [readPositions(indices, ranges, height), data.numbers(ranges)] : [],
    );
    // The worker reads it while the block before is stored, and a failure waits its turn.
    block.catch(() => undefined);
    return block;
  };
  for (let start = 0, column = 0, next = readBlock(0); start < count; start += step) {
    options.onProgress?.({ stage: `Reading ${group.path}`, fraction: start / count });
    const [rows, values] = await next;
    const end = start + rows.length;
    next = readBlock(end);
    const cols = new Int32Array(end - start);
    for (let at = start; at < end; at = pointers[column + 1]) {
      while (pointers[column + 1] <= at) column++;
      cols.fill(column, at - start, pointers[column + 1] - start);
    }
    yield { rows, cols, values };
  }
}

/** Checked positions on an axis of length `extent`. */
async function readPositions(indices: StoreNode, ranges: Ranges, extent: number): Promise<NumberArray> {
  if (indices.kind === "string") return indices.numbers(ranges);
  const column = await indices.read(ranges);
  const positions =
    (column.layout === "fixed" && !column.missing && lowHalves(column.values)) || toTypedArray(column);
  const stray = firstOutside(positions, extent);
  if (stray >= 0) throw indices.invalid(`has ${positions[stray]}, on an axis of length ${extent}`);
  if (indices.kind.startsWith("float") && !(positions as Float64Array).every(Number.isInteger))
    throw indices.invalid("has positions that are not whole numbers");
  return positions;
}

/** Cell Ranger's 64-bit indices in 32 bits, if they are such and all fit. */
function lowHalves(values: ArrayBufferView): Int32Array | undefined {
  if (!(values instanceof BigInt64Array)) return undefined;
  const halves = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const low = new Int32Array(values.length);
  let excess = 0;
  for (let k = 0; k < low.length; k++) {
    low[k] = halves[2 * k];
    excess |= halves[2 * k + 1] | (halves[2 * k] >> 31);
  }
  return excess === 0 ? low : undefined;
}

function firstOutside(positions: NumberArray, extent: number): number {
  for (let k = 0; k < positions.length; k++) if (!(positions[k] >= 0 && positions[k] < extent)) return k;
  return -1;
}

/** The elements of a two-dimensional dataset that are not zero. */
export async function* denseEntries(dataset: StoreNode, options: RunOptions): AsyncGenerator<EntryBlock> {
  const [height, width] = dataset.shape;
  if (width === 0) return;
  await dataset.reserveScan();
  const down = Math.min(height, wholeChunks(BLOCK_ELEMENTS / width, dataset.chunks?.[0]));
  const across = wholeChunks(MAX_ELEMENTS / down, dataset.chunks?.[1]);
  for (let top = 0; top < height; top += down) {
    for (let left = 0; left < width; left += across) {
      options.onProgress?.({ stage: `Reading ${dataset.path}`, fraction: top / height });
      const [bottom, right] = [Math.min(height, top + down), Math.min(width, left + across)];
      const values = await dataset.numbers([
        [top, bottom],
        [left, right],
      ]);
      const [rows, cols] = [new Int32Array(values.length), new Int32Array(values.length)];
      let count = 0;
      for (let row = top, k = 0; row < bottom; row++) {
        for (let col = left; col < right; col++, k++) {
          if (values[k] === 0) continue;
          rows[count] = row;
          cols[count] = col;
          values[count++] = values[k];
        }
      }
      yield {
        rows: rows.subarray(0, count),
        cols: cols.subarray(0, count),
        values: values.subarray(0, count),
      };
    }
  }
}
