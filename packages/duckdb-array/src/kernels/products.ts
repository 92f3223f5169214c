// The kernels that multiply a sparse matrix, which is cut into shards of whole columns.
import { closeSync, openSync, readSync } from "node:fs";
import { DuckomicsError, type KernelScope } from "@duckomics/core";
import {
  type Gram,
  GramBuilder,
  type GramLayout,
  gramOrder,
  multiplyColumns,
  type WasmColumns,
  Workspace,
  widen,
} from "@duckomics/numerics";
import { lowerBound } from "./entries.js";
import { type Chunk, createScanner, type Transform } from "./scan.js";

/** The columns from `firstLine` on, in compressed form. */
export interface Shard {
  readonly firstLine: number;
  readonly pointers: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
}

/** A shard whose values and then indices lie in a file. */
export interface SpilledShard extends Pick<Shard, "firstLine" | "pointers"> {
  readonly file: string;
  readonly offset: number;
}

/** A shard that the kernel reads from its source. The first and last chunks may hold other columns too. */
export interface ScannedShard {
  readonly firstLine: number;
  readonly cols: number;
  readonly chunks: readonly Chunk[];
  /** The entries of the chunks, of which the shard may keep fewer. */
  readonly count: number;
}

export type AnyShard = Shard | SpilledShard | ScannedShard;

export function sizeOfShard(shard: AnyShard): { cols: number; count: number } {
  if ("chunks" in shard) return shard;
  const { pointers } = shard;
  return { cols: pointers.length - 1, count: pointers[pointers.length - 1] };
}

/** What every kernel here needs to know. Scanned shards have a `transform`, which must keep their order. */
export interface ShardParams {
  readonly transform?: Transform;
}

/** Makes a function that puts a shard's columns in the workspace. */
function createLoader(workspace: Workspace, { transform }: ShardParams): (shard: AnyShard) => WasmColumns {
  const scan = transform && createScanner(workspace, transform, true);
  return (shard) =>
    "chunks" in shard ? scanShard(workspace, scan as Scanner, shard) : loadShard(workspace, shard);
}

type Scanner = ReturnType<typeof createScanner>;

function scanShard(workspace: Workspace, scan: Scanner, shard: ScannedShard): WasmColumns {
  const { firstLine, cols } = shard;
  const pointers = workspace.zeros(4 * (cols + 1));
  const [indices, values] = [4, 8].map((bytes) => workspace.allocate(bytes * shard.count));
  let count = 0;
  for (const chunk of shard.chunks) {
    scan(chunk, (block) => {
      const lines = workspace.view(Int32Array, block.coords[1], block.count);
      const [start, end] = [lowerBound(lines, firstLine), lowerBound(lines, firstLine + cols)];
      workspace.wasm.countRuns(pointers + 4, firstLine, block.coords[1], start, end);
      const length = end - start;
      const doubles = widen(workspace, values + 8 * count, block.values, start, length);
      workspace.copy(values + 8 * count, doubles, 8 * length);
      workspace.copy(indices + 4 * count, block.coords[0] + 4 * start, 4 * length);
      count += length;
    });
  }
  const ends = workspace.view(Int32Array, pointers, cols + 1);
  for (let col = 0; col < cols; col++) ends[col + 1] += ends[col];
  return { cols, count, pointers, indices, values };
}

function loadShard(workspace: Workspace, shard: Shard | SpilledShard): WasmColumns {
  const { cols, count } = sizeOfShard(shard);
  const pointers = workspace.put(shard.pointers);
  if (!("file" in shard))
    return {
      cols,
      count,
      pointers,
      indices: workspace.put(shard.indices),
      values: workspace.put(shard.values),
    };
  const values = workspace.allocate(12 * count);
  const descriptor = openSync(shard.file, "r");
  try {
    const bytes = workspace.view(Uint8Array, values, 12 * count);
    if (readSync(descriptor, bytes, 0, bytes.length, shard.offset) < bytes.length)
      throw new DuckomicsError("IO", "the temporary file ends too soon.", { file: shard.file });
  } finally {
    closeSync(descriptor);
  }
  return { cols, count, pointers, values, indices: values + 8 * count };
}

export interface ProductTask {
  readonly shard: AnyShard;
  /** Panels with a row for each of the shard's columns. */
  readonly t: Float64Array[];
}

/** The kernel that gives T + Aᵀ·X for the panels `x`, if any, and then A times that, if `rows` is above 0. */
export function multiplyShard(
  { x, rows, ...params }: ShardParams & { x: readonly Float64Array[]; rows: number },
  scope: KernelScope,
): (task: ProductTask) => { firstLine: number; t: Float64Array[]; y: Float64Array[] } {
  const workspace = Workspace.open(scope);
  const load = createLoader(workspace, params);
  const panels = x.map((panel) => workspace.put(panel));
  return ({ shard, t }) =>
    workspace.scoped(() => {
      const columns = load(shard);
      const y = t.map((weights, p) => multiplyColumns(workspace, columns, weights, panels[p], rows));
      return { firstLine: shard.firstLine, t, y };
    });
}

/** The kernel that gives the order of rows in which a Gram matrix is quickest to form, judged by one shard. */
export function orderOfRows(
  { rows, ...params }: ShardParams & { rows: number },
  scope: KernelScope,
): (shard: AnyShard) => Int32Array {
  const workspace = Workspace.open(scope);
  const load = createLoader(workspace, params);
  return (shard) =>
    workspace.scoped(() => {
      const { indices, count } = load(shard);
      return gramOrder(rows, workspace.view(Int32Array, indices, count));
    });
}

/** The kernel that gives the strips of A·Aᵀ for some shards together, and each shard's A·T. */
export function gramOfShards(
  { layout, ...params }: ShardParams & { layout: GramLayout },
  scope: KernelScope,
): (tasks: readonly ProductTask[]) => { strips: Gram["strips"]; ys: Float64Array[][] } {
  const workspace = Workspace.open(scope);
  const load = createLoader(workspace, params);
  const builder = new GramBuilder(workspace, layout);
  return (tasks) => {
    const ys = tasks.map(({ shard, t }) =>
      workspace.scoped(() => {
        const columns = load(shard);
        const y = t.map((weights) => multiplyColumns(workspace, columns, weights, 0, layout.order.length));
        builder.add(columns);
        return y;
      }),
    );
    return { strips: builder.take(), ys };
  };
}
