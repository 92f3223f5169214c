import { closeSync, openSync } from "node:fs";
import { concatEntries, type Entries, type IndexArray } from "./entries.js";
import { type ColumnChunk, readColumn } from "./parquet/column-chunk.js";
import { isWithin, risesWithin } from "./ranges.js";
import { Scratch } from "./scratch.js";
import { firstDisorder } from "./sort.js";
import { type Transform, transformBlock, UNREAD } from "./transform.js";

export interface RowGroup {
  readonly file: string;
  readonly count: number;
  /** The index of each axis, and then the value. */
  readonly columns: readonly ColumnChunk[];
  /** What the footer promises: for each axis a run of 0-based positions, and the axes that sort the entries. */
  readonly bounds: readonly { readonly start: number; readonly end: number }[];
  readonly order?: readonly number[];
  /** Shared flags, so that each promise is checked only once: for each axis, and then for the order. */
  readonly checked: Uint8Array;
}

export type Chunk = Entries | RowGroup;

export interface Scan extends Transform {
  readonly chunks: readonly Chunk[];
}

/** What the message of an unreadable file's error starts with. */
export const DAMAGED = "Damaged Parquet: ";
export const STRAY_INDEX = "an index is missing or out of range";
export const DISORDER = "entries are repeated, or not in the order that the footer states";

const scratch = new Scratch();

/** Each block is only valid until the next is asked for, and nothing else may scan in between. */
export function* scanBlocks(scan: Scan, needsOrder = false): Generator<Entries> {
  for (const chunk of scan.chunks) {
    scratch.reset();
    yield transformBlock("file" in chunk ? readRowGroup(chunk, scan, needsOrder) : chunk, scan, scratch);
  }
}

/** The kernel that gives a scan's entries themselves, on all axes. Its callers rely on their order. */
export function collectEntries(scan: Scan): Entries[] {
  return Array.from(scanBlocks(scan, true), (block) => concatEntries([block], block.coords.length));
}

function readRowGroup(group: RowGroup, { axes, needed }: Transform, needsOrder: boolean): Entries {
  const { file, count, columns, order, checked } = group;
  const descriptor = openSync(file, "r");
  try {
    const coords = axes.map((_, axis) =>
      needed[axes.indexOf(axis)] ? readIndices(descriptor, group, axis) : UNREAD,
    );
    if (needsOrder && order && !checked[axes.length]) {
      if (firstDisorder(order.map((axis) => coords[axis])) >= 0) throw new Error(DISORDER);
      checked[axes.length] = 1;
    }
    return { coords, values: readColumn(descriptor, columns[axes.length], count, 0, scratch) };
  } catch (error) {
    throw new Error(`${DAMAGED}${JSON.stringify([file, (error as Error).message])}`);
  } finally {
    closeSync(descriptor);
  }
}

/** Kernels use positions to index arrays, where one out of range would be passed over in silence. */
function readIndices(descriptor: number, group: RowGroup, axis: number): IndexArray {
  const { columns, count, bounds, order, checked } = group;
  const positions = readColumn(descriptor, columns[axis], count, -1, scratch);
  if (!(positions instanceof Int32Array)) throw new Error(STRAY_INDEX);
  if (checked[axis]) return positions;
  const { start, end } = bounds[axis];
  if (!(order?.[0] === axis ? risesWithin : isWithin)(positions, start, end))
    throw new Error(isWithin(positions, start, end) ? DISORDER : STRAY_INDEX);
  checked[axis] = 1;
  return positions;
}
