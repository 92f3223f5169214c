import { closeSync, openSync } from "node:fs";
import { concatEntries, type Entries, type IndexArray } from "./entries.js";
import { type ColumnChunk, readColumn } from "./parquet/column-chunk.js";
import { Scratch } from "./scratch.js";
import { type Transform, transformBlock, UNREAD } from "./transform.js";

export interface RowGroup {
  readonly file: string;
  readonly count: number;
  /** The index of each axis, and then the value. */
  readonly columns: readonly ColumnChunk[];
}

export type Chunk = Entries | RowGroup;

export interface Scan extends Transform {
  readonly chunks: readonly Chunk[];
}

/** What the message of an unreadable file's error starts with. */
export const DAMAGED = "Damaged Parquet: ";

const scratch = new Scratch();

/** Each block is only valid until the next is asked for, and nothing else may scan in between. */
export function* scanBlocks(scan: Scan): Generator<Entries> {
  for (const chunk of scan.chunks) {
    scratch.reset();
    yield transformBlock("file" in chunk ? readRowGroup(chunk, scan) : chunk, scan, scratch);
  }
}

/** The kernel that gives a scan's entries themselves. */
export function collectEntries(scan: Scan): Entries[] {
  return Array.from(scanBlocks(scan), (block) => concatEntries([block], block.coords.length));
}

function readRowGroup({ file, count, columns }: RowGroup, { axes, needed }: Transform): Entries {
  const descriptor = openSync(file, "r");
  try {
    const read = (column: number, shift: number): IndexArray =>
      readColumn(descriptor, columns[column], count, shift, scratch) as IndexArray;
    return {
      coords: axes.map((_, axis) => (needed[axes.indexOf(axis)] ? read(axis, -1) : UNREAD)),
      values: read(axes.length, 0),
    };
  } catch (error) {
    throw new Error(`${DAMAGED}${JSON.stringify([file, (error as Error).message])}`);
  } finally {
    closeSync(descriptor);
  }
}
