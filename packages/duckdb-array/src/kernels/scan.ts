// Turns a source's entries into a plan's: picks, renumbers and transforms them, a block at a time.
import { closeSync, openSync } from "node:fs";
import {
  type ArrayKind,
  concatEntries,
  type Entries,
  gather,
  type IndexArray,
  kindOf,
  MOST_INT32,
} from "./entries.js";
import { type ColumnChunk, readColumn } from "./parquet/column-chunk.js";
import { type Program, runProgram } from "./program.js";
import { Scratch } from "./scratch.js";

export interface RowGroup {
  readonly file: string;
  readonly count: number;
  /** The index of each axis, and then the value. */
  readonly columns: readonly ColumnChunk[];
}

export type Chunk = Entries | RowGroup;

/** The chosen positions of an axis, all of which lie from `start` to `end`. */
export interface AxisPick {
  readonly start: number;
  readonly end: number;
  /** For each of those positions its first new one, or -1. Absent if all are chosen, in order. */
  readonly first?: Int32Array;
  /** For each new position the next with the same origin, or -1. Absent if nothing is chosen twice. */
  readonly next?: Int32Array;
}

export interface Transform {
  /** For each axis the source's. */
  readonly axes: readonly number[];
  readonly picks: readonly (AxisPick | undefined)[];
  /** The axes whose positions are needed. The others are not decoded, and stay empty. */
  readonly needed: readonly boolean[];
  readonly program?: Program;
}

export interface Scan extends Transform {
  readonly chunks: readonly Chunk[];
}

/** What the message of an unreadable file's error starts with. */
export const DAMAGED = "Damaged Parquet: ";

const UNREAD = new Int32Array(0);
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

export function transformBlock(
  block: Entries,
  { axes, picks, needed, program }: Transform,
  space: Scratch,
): Entries {
  let entries: Entries = {
    coords: axes.map((axis, i) => (needed[i] ? block.coords[axis] : UNREAD)),
    values: block.values,
  };
  for (const [axis, pick] of picks.entries()) if (pick) entries = renumber(entries, axis, pick, space);
  const { coords, values } = entries;
  return program
    ? { coords, values: runProgram(program, space.take(Float64Array, values.length), coords, values) }
    : entries;
}

/** Keeps the entries at chosen positions, once for each time they were chosen, under their new positions. */
function renumber({ coords, values }: Entries, axis: number, pick: AxisPick, space: Scratch): Entries {
  const old = coords[axis];
  const room = pick.next ? repeated(old, pick) : old.length;
  const kept = space.take(Int32Array, room);
  const Indices: ArrayKind<IndexArray> = pick.end - pick.start > MOST_INT32 ? Float64Array : Int32Array;
  const renumbered = space.take(Indices, room);
  const count = pick.next
    ? repeated(old, pick, kept, renumbered)
    : pick.first
      ? chosen(old, pick, pick.first, kept, renumbered)
      : inRun(old, pick, kept, renumbered);
  const used = kept.subarray(0, count);
  const isWhole = count === old.length && !pick.next;
  const keep = <T extends Entries["values"]>(items: T): T =>
    isWhole || items === UNREAD ? items : gather(items, used, space.take(kindOf(items), count));
  return {
    coords: coords.map((other, i) => (i === axis ? renumbered.subarray(0, count) : keep(other))),
    values: keep(values),
  };
}

function inRun(old: IndexArray, { start, end }: AxisPick, kept: Int32Array, renumbered: IndexArray): number {
  let count = 0;
  for (let k = 0; k < old.length; k++) {
    if (old[k] < start || old[k] >= end) continue;
    kept[count] = k;
    renumbered[count++] = old[k] - start;
  }
  return count;
}

function chosen(
  old: IndexArray,
  { start, end }: AxisPick,
  first: Int32Array,
  kept: Int32Array,
  renumbered: IndexArray,
): number {
  let count = 0;
  for (let k = 0; k < old.length; k++) {
    if (old[k] < start || old[k] >= end) continue;
    // Written whether chosen or not, since a branch here could not be predicted.
    const target = first[old[k] - start];
    kept[count] = k;
    renumbered[count] = target;
    count += ~target >>> 31;
  }
  return count;
}

/** Without arrays to fill, it only counts. */
function repeated(old: IndexArray, pick: AxisPick, kept?: Int32Array, renumbered?: IndexArray): number {
  const { start, first, next } = pick as Required<AxisPick>;
  let count = 0;
  for (let k = 0; k < old.length; k++) {
    for (let target = first[old[k] - start] ?? -1; target >= 0; target = next[target], count++) {
      if (!kept || !renumbered) continue;
      kept[count] = k;
      renumbered[count] = target;
    }
  }
  return count;
}
