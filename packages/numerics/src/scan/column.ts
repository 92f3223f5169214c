import type { Workspace } from "../wasm/workspace.js";

export const COLUMN_ARRAYS = { int32: Int32Array, float32: Float32Array, float64: Float64Array } as const;

/** Numbers in a workspace. Among floats, NaN is missing. */
export interface WasmColumn {
  readonly type: keyof typeof COLUMN_ARRAYS;
  readonly address: number;
}

/** Entries of a sparse array in a workspace. Kernels may change them in place. */
export interface WasmBlock {
  readonly count: number;
  /** For each axis the address of its 0-based, 32-bit positions, or 0 if those are not needed. */
  readonly coords: readonly number[];
  readonly values: WasmColumn;
}

export function bytesOfItem({ type }: Pick<WasmColumn, "type">): number {
  return COLUMN_ARRAYS[type].BYTES_PER_ELEMENT;
}

const TYPES = Object.keys(COLUMN_ARRAYS);

/** The number by which the kernels know a column's type. */
export function typeCode({ type }: WasmColumn): number {
  return TYPES.indexOf(type);
}

export function newColumn(workspace: Workspace, type: WasmColumn["type"], count: number): WasmColumn {
  return { type, address: workspace.allocate(count * bytesOfItem({ type })) };
}

/** The column's items, until the workspace's next allocation. */
export function viewColumn(
  workspace: Workspace,
  { type, address }: WasmColumn,
  count: number,
): Int32Array | Float32Array | Float64Array {
  return workspace.view<Int32Array | Float32Array | Float64Array>(COLUMN_ARRAYS[type], address, count);
}

/** Copies numbers into a column, by default of the first type that holds all of their kind. */
export function putColumn(
  workspace: Workspace,
  items: ArrayLike<number> & { readonly BYTES_PER_ELEMENT: number },
  type: WasmColumn["type"] = items instanceof Int32Array || items.BYTES_PER_ELEMENT < 4
    ? "int32"
    : items instanceof Float32Array
      ? "float32"
      : "float64",
): WasmColumn {
  const column = newColumn(workspace, type, items.length);
  viewColumn(workspace, column, items.length).set(items);
  return column;
}

/** The address of some items as doubles: their own if they are doubles, and else `out`, where they are written. */
export function widen(
  { wasm }: Workspace,
  out: number,
  column: WasmColumn,
  start: number,
  count: number,
): number {
  return wasm.widenItems(out, column.address, typeCode(column), start, count);
}

/** A new column of the items at the 32-bit `positions`. */
export function gatherColumn(
  workspace: Workspace,
  column: WasmColumn,
  positions: number,
  count: number,
): WasmColumn {
  const out = newColumn(workspace, column.type, count);
  const { gather32, gather64 } = workspace.wasm;
  (column.type === "float64" ? gather64 : gather32)(out.address, column.address, positions, count);
  return out;
}
