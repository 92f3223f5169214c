// The two halves of the external sort. One turns some of the entries into a run that is sorted by line. The other
// reads the same stretch of lines from every run, and joins the pieces.
import { closeSync, openSync, readSync } from "node:fs";
import { fileError, type KernelScope } from "@duckomics/core";
import type { NumberArray } from "@duckomics/duckdb-frame/engine";
import {
  createEvaluator,
  newColumn,
  type Program,
  putColumn,
  viewColumn,
  type WasmBlock,
  type WasmColumn,
  Workspace,
} from "@duckomics/numerics";
import { type ArrayKind, BLOCK_ENTRIES, type Entries } from "./entries.js";
import { type Chunk, createScanner, type Transform, takeEntries, viewEntries } from "./scan.js";
import { rangeOf, sortEntries } from "./sort.js";

const STORED_ARRAYS = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
} satisfies Record<string, ArrayKind>;

/** How a run holds a column. Integers that lie close together are kept as 8 or 16 bits above `base`. */
export interface RunFormat {
  readonly type: WasmColumn["type"];
  readonly storedAs: keyof typeof STORED_ARRAYS;
  readonly base: number;
}

/** Entries in the order of their lines. */
export interface Run {
  /** Where each line starts, and where the last one ends. */
  readonly starts: Int32Array;
  /** The positions on each of the other axes, and then the values. */
  readonly columns: readonly (RunFormat & { readonly items: NumberArray })[];
}

/** Where a run's arrays lie in the file. */
export interface StoredRun {
  readonly startsOffset: number;
  readonly columns: readonly (RunFormat & { readonly offset: number })[];
}

export interface SortedRuns {
  readonly file: string;
  readonly runs: readonly StoredRun[];
  /** The axes to sort by, slowest first. The lines run along the first. */
  readonly order: readonly number[];
  /** Turns stored values into the plan's. It runs after the sort, as counts take far less room than their logarithms. */
  readonly program?: Program;
}

/** The lines from `first` on. */
export interface Stretch {
  readonly first: number;
  /** Where each starts among the stretch's entries, and where the last one ends. */
  readonly starts: Int32Array;
}

/** The kernel that sorts the entries of some chunks stably by `axis`, which has `lineCount` positions. */
export function sortRun(
  { transform, axis, lineCount }: { transform: Transform; axis: number; lineCount: number },
  scope: KernelScope,
): (chunks: readonly Chunk[]) => Run {
  const [workspace, held] = [Workspace.open(scope), Workspace.open(scope)];
  const scan = createScanner(workspace, transform, true);
  const hold = (block: WasmBlock): { count: number; columns: WasmColumn[] } => {
    const { coords, values } = viewEntries(workspace, block);
    return { count: block.count, columns: [...coords, values].map((items) => putColumn(held, items)) };
  };
  return (chunks) =>
    held.scoped(() => {
      const blocks = chunks
        .map((chunk) => scan(chunk, hold))
        .filter(({ count }) => count > 0)
        .map(({ count, columns }) => columns.map((column) => viewColumn(held, column, count)));
      const starts = new Int32Array(lineCount + 1);
      if (blocks.length === 0) return { starts, columns: [] };
      const lines = blocks.map((columns) => columns.splice(axis, 1)[0] as Int32Array);
      for (const some of lines) countLines(some, starts);
      for (let line = 0; line < lineCount; line++) starts[line + 1] += starts[line];
      const next = starts.slice();
      for (const some of lines) turnIntoPlaces(some, next);
      const columns = blocks[0].map((_, i) => {
        const pieces = blocks.map((columns) => columns[i]);
        const format = formatOf(pieces);
        const items = new STORED_ARRAYS[format.storedAs](starts[lineCount]);
        for (const [block, piece] of pieces.entries()) scatter(piece, format.base, lines[block], items);
        return { ...format, items };
      });
      return { starts, columns };
    });
}

function formatOf(pieces: readonly NumberArray[]): RunFormat {
  if (!pieces.every((piece) => piece instanceof Int32Array)) {
    const type = pieces.every((piece) => piece instanceof Float32Array) ? "float32" : "float64";
    return { type, storedAs: type, base: 0 };
  }
  const [base, max] = rangeOf(Int32Array.from(pieces.flatMap(rangeOf)));
  if (max - base >= 2 ** 16) return { type: "int32", storedAs: "int32", base: 0 };
  return { type: "int32", storedAs: max - base < 2 ** 8 ? "uint8" : "uint16", base };
}

function countLines(lines: Int32Array, starts: Int32Array): void {
  for (let k = 0; k < lines.length; k++) starts[lines[k] + 1]++;
}

function turnIntoPlaces(lines: Int32Array, next: Int32Array): void {
  for (let k = 0; k < lines.length; k++) lines[k] = next[lines[k]]++;
}

function scatter(items: NumberArray, base: number, places: Int32Array, target: NumberArray): void {
  for (let k = 0; k < items.length; k++) target[places[k]] = items[k] - base;
}

/**
 * Makes a function that merges a stretch, cuts it where `cut` says, and gives each piece to `use`, with the plan's
 * values. A piece lasts until `use` returns.
 */
export function createMerger<T>(
  workspace: Workspace,
  sorted: SortedRuns,
  cut: (lines: Int32Array) => number[],
  use: (piece: WasmBlock) => T,
): (stretch: Stretch) => T[] {
  const evaluate = sorted.program && createEvaluator(workspace, sorted.program);
  return (stretch) =>
    workspace.scoped(() => {
      const block = inOrder(workspace, readStretch(workspace, sorted, stretch), sorted.order);
      const ends = cut(workspace.view(Int32Array, block.coords[sorted.order[0]], block.count));
      return ends.map((end, i) =>
        workspace.scoped(() => {
          const piece = sliceBlock(block, ends[i - 1] ?? 0, end);
          return use(evaluate ? { ...piece, values: evaluate(piece) } : piece);
        }),
      );
    });
}

/** The kernel that gives a stretch's entries in order. */
export function mergeRuns(sorted: SortedRuns, scope: KernelScope): (stretch: Stretch) => Entries[] {
  const workspace = Workspace.open(scope);
  const evenEnds = ({ length }: Int32Array): number[] =>
    Array.from({ length: Math.ceil(length / BLOCK_ENTRIES) }, (_, i) =>
      Math.min(length, (i + 1) * BLOCK_ENTRIES),
    );
  return createMerger(workspace, sorted, evenEnds, (piece) => takeEntries(workspace, piece));
}

function sliceBlock({ coords, values }: WasmBlock, start: number, end: number): WasmBlock {
  const address = values.address + start * STORED_ARRAYS[values.type].BYTES_PER_ELEMENT;
  return { count: end - start, coords: coords.map((at) => at + 4 * start), values: { ...values, address } };
}

/** The stretch's entries by line, and within a line in the order in which they were scanned. */
export function readStretch(
  workspace: Workspace,
  { file, runs, order: [axis] }: SortedRuns,
  { first, starts }: Stretch,
): WasmBlock {
  const count = starts[starts.length - 1];
  const columns = runs[0].columns.map(({ type }, i) =>
    newColumn(workspace, runs.every((run) => run.columns[i].type === type) ? type : "float64", count),
  );
  const lines = newColumn(workspace, "int32", count);
  const buffer = workspace.allocate(8 * count);
  const targets = columns.map((column) => viewColumn(workspace, column, count));
  const positions = viewColumn(workspace, lines, count);
  for (let i = 0; i + 1 < starts.length; i++) positions.fill(first + i, starts[i], starts[i + 1]);

  const [next, own] = [starts.slice(), new Int32Array(starts.length)];
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    for (const run of runs) {
      readInto(descriptor, own, run.startsOffset, first);
      const length = own[own.length - 1] - own[0];
      if (length === 0) continue;
      for (const [i, { storedAs, offset, base }] of run.columns.entries()) {
        const items = workspace.view<NumberArray>(STORED_ARRAYS[storedAs], buffer, length);
        readInto(descriptor, items, offset, own[0]);
        placeLines(items, base, own, next, targets[i]);
      }
      for (let i = 0; i + 1 < own.length; i++) next[i] += own[i + 1] - own[i];
    }
  } catch (error) {
    throw fileError(error, file);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  const coords = columns.slice(0, -1).toSpliced(axis, 0, lines);
  return { count, coords: coords.map(({ address }) => address), values: columns[columns.length - 1] };
}

/** Fills `items` from the array at `offset` in the file, from its item number `start` on. */
function readInto(descriptor: number, items: NumberArray, offset: number, start: number): void {
  const position = offset + start * items.BYTES_PER_ELEMENT;
  if (readSync(descriptor, items, 0, items.byteLength, position) < items.byteLength)
    throw new Error("it ends too soon");
}

/** Copies each line of a run, which `starts` delimits, to its place in `next`. */
function placeLines(
  items: NumberArray,
  base: number,
  starts: Int32Array,
  next: Int32Array,
  target: NumberArray,
): void {
  // Subtracting keeps the sign of a negative zero, which adding a base of 0 would lose.
  const shift = 0 - base;
  for (let line = 0, k = 0; line + 1 < starts.length; line++) {
    const end = starts[line + 1] - starts[0];
    for (let at = next[line]; k < end; ) target[at++] = items[k++] - shift;
  }
}

/** Entries that were scanned in the order of the other axes, as most are, need no second sort. */
function inOrder(workspace: Workspace, block: WasmBlock, order: readonly number[]): WasmBlock {
  const keys = workspace.put(Int32Array.from(order, (axis) => block.coords[axis]));
  if (workspace.wasm.isSorted(keys, order.length, block.count)) return block;
  const entries = viewEntries(workspace, block);
  const { coords, values } = sortEntries(entries, order);
  for (const [axis, positions] of coords.entries()) entries.coords[axis].set(positions);
  entries.values.set(values);
  return block;
}
