// Holds the ranges of a pass in memory, by sequence and in order of position.

import type { Execution } from "@duckomics/duckdb-frame/engine";
import { type Block, type RangeTable, UNSTRANDED } from "../table/range-table.js";
import { keepBlock, type Pass, readBlocks } from "./blocks.js";

/** Ranges on one sequence, sorted by start and then by end. */
export interface Intervals {
  readonly start: Float64Array;
  readonly end: Float64Array;
}

export interface Features extends Intervals {
  readonly strand: Uint8Array;
  /** Positions in the table. */
  readonly row: Float64Array;
}

const NO_INTERVALS: Intervals = { start: new Float64Array(), end: new Float64Array() };
const [BY_STRAND, BY_SEQUENCE] = [0, 2];

/** A counting sort of a pass's ranges by `place >> shift`. Gives a function that sorts and returns one group. */
async function loadGroups(
  source: AsyncIterable<Block>,
  sequences: number,
  shift: number,
  withRows: boolean,
): Promise<(key: number) => Features> {
  const blocks: Block[] = [];
  const offsets = new Uint32Array(((4 * sequences) >> shift) + 1);
  for await (const block of source) {
    blocks.push(keepBlock(block));
    tally(block, shift, offsets);
  }
  for (let key = 1; key < offsets.length; key++) offsets[key] += offsets[key - 1];
  const total = offsets[offsets.length - 1];
  const [start, end, row] = [total, total, withRows ? total : 0].map((length) => new Float64Array(length));
  const all = { start, end, row, strand: new Uint8Array(row.length) };
  const next = offsets.slice();
  for (const block of blocks.splice(0)) scatter(block, shift, next, all);
  return (key) => {
    const slice = <T extends Float64Array | Uint8Array>(values: T): T =>
      values.subarray(offsets[key], offsets[key + 1]) as T;
    const group = { start: slice(start), end: slice(end), row: slice(row), strand: slice(all.strand) };
    sortTogether(group.start, group.end, ...(withRows ? [group.row, group.strand] : []));
    return group;
  };
}

function tally({ length, place }: Block, shift: number, counts: Uint32Array): void {
  for (let i = 0; i < length; i++) counts[(place[i] >> shift) + 1]++;
}

function scatter(block: Block, shift: number, next: Uint32Array, into: Features): void {
  const { length, place, start, end, rows } = block;
  for (let i = 0; i < length; i++) {
    const at = next[place[i] >> shift]++;
    into.start[at] = start[i];
    into.end[at] = end[i];
    if (into.row.length === 0) continue;
    into.strand[at] = place[i] & 3;
    into.row[at] = typeof rows === "number" ? rows + i : rows[i];
  }
}

/** Gives the ranges of a sequence and strand. With `ignoreStrand`, all are unstranded. */
export async function loadIntervals(
  execution: Execution,
  table: RangeTable,
  pass: Pass,
  ignoreStrand = false,
): Promise<(name: string, strand: number) => Intervals> {
  const shift = ignoreStrand ? BY_SEQUENCE : BY_STRAND;
  const codes = new Map(table.seqinfo.map(({ name }, code) => [name, code]));
  const group = await loadGroups(readBlocks(execution, table, pass), codes.size, shift, false);
  return (name, strand) => {
    const code = codes.get(name);
    if (code === undefined || (ignoreStrand && strand !== UNSTRANDED)) return NO_INTERVALS;
    return group((4 * code + strand) >> shift);
  };
}

/** The ranges of each sequence that has any, by its name. */
export async function loadFeatures(
  execution: Execution,
  table: RangeTable,
  pass: Pass,
): Promise<Map<string, Features>> {
  const group = await loadGroups(readBlocks(execution, table, pass), table.seqinfo.length, BY_SEQUENCE, true);
  const groups = new Map<string, Features>();
  for (const [code, { name }] of table.seqinfo.entries()) {
    const features = group(code);
    if (features.row.length > 0) groups.set(name, features);
  }
  return groups;
}

/** Sorts parallel arrays in place, by `first` and then by `second`. Sorted input costs one pass. */
export function sortTogether(
  first: Float64Array,
  second: Float64Array,
  ...others: (Float64Array | Uint8Array)[]
): void {
  const { length } = first;
  let inOrder = true;
  for (let i = 1; i < length && inOrder; i++) inOrder = first[i - 1] <= first[i];
  if (!inOrder) permute(orderOf(first), 0, [first, second, ...others]);
  for (let from = 0, to = 1; from < length; from = to++) {
    let tiesInOrder = true;
    for (; to < length && first[to] === first[from]; to++) tiesInOrder &&= second[to - 1] <= second[to];
    if (!tiesInOrder) permute(orderOf(second.subarray(from, to)), from, [second, ...others]);
  }
}

/** The positions that put the keys in order. */
function orderOf(keys: Float64Array): Float64Array {
  const { length } = keys;
  let [min, max] = [Infinity, -Infinity];
  for (let i = 0; i < length; i++) {
    min = Math.min(min, keys[i]);
    max = Math.max(max, keys[i]);
  }
  const order = new Float64Array(length);
  if ((max - min + 1) * length > Number.MAX_SAFE_INTEGER) {
    return order.map((_, i) => i).sort((a, b) => keys[a] - keys[b]);
  }
  // Key and position share one double, since sorting without a comparator is several times faster.
  for (let i = 0; i < length; i++) order[i] = (keys[i] - min) * length + i;
  order.sort();
  for (let i = 0; i < length; i++) order[i] %= length;
  return order;
}

function permute(order: Float64Array, offset: number, arrays: readonly (Float64Array | Uint8Array)[]): void {
  for (const array of arrays) {
    const before = array.slice(offset, offset + order.length);
    for (let i = 0; i < order.length; i++) array[offset + i] = before[order[i]];
  }
}
