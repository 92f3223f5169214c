// Turns a matrix that a file holds compressed by column into row groups. Each thread reads its own entries.
import { invalidInput, type KernelScope } from "@duckomics/core";
import type { RowGroup } from "@duckomics/core/parquet";
import { viewColumn, type WasmBlock, type WasmColumn, Workspace } from "@duckomics/numerics";
import { type ChunkedArray, ChunkReader } from "./chunked-array.js";
import { encodeBlock, type PartColumn, putEntries } from "./encode.js";
import { duplicateEntry, MAX_INT32, withoutZeros } from "./entries.js";
import { sortDistinct } from "./sort.js";

export interface CompressedFile {
  readonly indices: ChunkedArray;
  readonly values: ChunkedArray;
  readonly height: number;
  readonly columns: readonly PartColumn[];
  /** What errors call it. */
  readonly file: string;
}

/** Neighbouring columns of the matrix, which become one row group. */
export interface ColumnRun {
  readonly first: number;
  /** Where each column's entries start, and then where the last one's end. */
  readonly pointers: Float64Array;
}

/** The kernel that checks, sorts and encodes runs of columns. A run of nothing but zeros gives no row group. */
export function encodeCompressed(
  source: CompressedFile,
  scope: KernelScope,
): (runs: readonly ColumnRun[]) => RowGroup[] {
  const { columns, file } = source;
  const workspace = Workspace.open(scope);
  const indices = new ChunkReader(workspace, source.indices, file, scope);
  const values = new ChunkReader(workspace, source.values, file, scope);
  const read = (run: ColumnRun): WasmBlock => {
    const [start, end] = [run.pointers[0], run.pointers[run.pointers.length - 1]];
    const count = end - start;
    const rows = checkedRows(workspace, indices.read(start, end), count, source);
    return {
      count,
      coords: [rows, columnOfEach(workspace, run, count)],
      values: { type: source.values.kind as WasmColumn["type"], address: values.read(start, end) },
    };
  };
  const encode = (run: ColumnRun): RowGroup[] => {
    const block = sortedWithoutZeros(workspace, read(run), source);
    return block.count > 0 ? [encodeBlock(workspace, block, columns)] : [];
  };
  return (runs) => runs.flatMap((run) => workspace.scoped(() => encode(run)));
}

/** The address of the stored indices in 32 bits. */
function checkedRows(
  workspace: Workspace,
  stored: number,
  count: number,
  { indices, height, file }: CompressedFile,
): number {
  const { narrowInt64, allWithin } = workspace.wasm;
  const isWide = indices.kind === "int64";
  const rows = isWide ? workspace.allocate(4 * count) : stored;
  if ((!isWide || narrowInt64(rows, stored, count)) && allWithin(rows, count, 0, height)) return rows;
  const items = workspace.view<BigInt64Array | Int32Array>(
    isWide ? BigInt64Array : Int32Array,
    stored,
    count,
  );
  const stray = items.find((row: number | bigint) => row < 0 || row >= height);
  throw invalidInput(`${JSON.stringify(indices.name)} has ${stray}, on an axis of length ${height}.`, {
    file,
  });
}

function columnOfEach(workspace: Workspace, { first, pointers }: ColumnRun, count: number): number {
  const address = workspace.allocate(4 * count);
  for (let j = 0; j + 1 < pointers.length; j++)
    workspace.wasm.fillInt32(
      address + 4 * (pointers[j] - pointers[0]),
      pointers[j + 1] - pointers[j],
      first + j,
    );
  return address;
}

/** Most files have their entries in order and no zeros, and then the block stays as it is. */
function sortedWithoutZeros(
  workspace: Workspace,
  block: WasmBlock,
  { columns, file }: CompressedFile,
): WasmBlock {
  const { count, coords } = block;
  const { isSorted, allWithin } = workspace.wasm;
  const isInOrder = isSorted(workspace.put(Int32Array.from(coords.toReversed())), coords.length, count);
  const values = viewColumn(workspace, block.values, count);
  // The bits of a positive 32-bit float are a positive integer too.
  const isPositive = block.values.type !== "float64" && allWithin(block.values.address, count, 1, MAX_INT32);
  if (isInOrder && (isPositive || !values.includes(0))) return block;
  // Copies, since the workspace may move when the result is put into it.
  const entries = {
    coords: coords.map((address) => workspace.view(Int32Array, address, count).slice()),
    values: values.slice(),
  };
  const sorted = sortDistinct(entries, [1, 0], (at) => duplicateEntry(at, file));
  return putEntries(workspace, withoutZeros(sorted), columns);
}
