// Encodes row groups of coordinate-form Parquet. DuckDB's writer packs the indices in blocks that take twice the
// bits and then rely on zstd, and inflating those would be the largest cost of every scan.
import type { KernelScope } from "@duckomics/core";
import {
  assembleRowGroup,
  CODECS,
  compressZstd,
  type RowGroup,
  type StoredColumn,
} from "@duckomics/core/parquet";
import {
  encodeAsDeltas,
  encodeAsRuns,
  encodeValues,
  putColumn,
  type WasmBlock,
  type WasmColumn,
  Workspace,
} from "@duckomics/numerics";
import type { Entries } from "./entries.js";

/** A column of the file, with the axis whose index it is, if any. */
export interface PartColumn extends StoredColumn {
  readonly kind: WasmColumn["type"];
  readonly axis?: number;
  /** Whether the entries are sorted by this column first. */
  readonly isMajor?: boolean;
}

const ZSTD = { id: CODECS.zstd, compress: compressZstd };
/** For packed deltas, where entropy coding would save little and be slow to undo. */
const FAST_ZSTD = { ...ZSTD, compress: (bytes: Uint8Array) => compressZstd(bytes, -1) };

/** The kernel that encodes entries that are sorted. */
export function encodeEntries(
  columns: readonly PartColumn[],
  scope: KernelScope,
): (entries: Entries) => RowGroup {
  const workspace = Workspace.open(scope);
  return (entries) =>
    workspace.scoped(() => encodeBlock(workspace, putEntries(workspace, entries, columns), columns));
}

/** Copies entries into a workspace. Integers with NaN among them stay floats. */
export function putEntries(
  workspace: Workspace,
  { coords, values }: Entries,
  columns: readonly PartColumn[],
): WasmBlock {
  const { kind } = columns.find(({ axis }) => axis === undefined) as PartColumn;
  const hasMissing = kind === "int32" && !(values instanceof Int32Array) && values.includes(Number.NaN);
  return {
    count: values.length,
    coords: coords.map((positions) => putColumn(workspace, positions, "int32").address),
    values: putColumn(workspace, values, hasMissing ? "float64" : kind),
  };
}

/** Encodes at least one entry. The block's positions are changed. */
export function encodeBlock(
  workspace: Workspace,
  { count, coords, values }: WasmBlock,
  columns: readonly PartColumn[],
): RowGroup {
  const chunks = columns.map(({ axis, isMajor, kind }) => {
    if (axis === undefined) return encodeValues(workspace, values, count, ZSTD, kind);
    workspace.wasm.addToInt32(coords[axis], count, 1);
    return isMajor
      ? encodeAsRuns(workspace, coords[axis], count, ZSTD)
      : encodeAsDeltas(workspace, coords[axis], count, FAST_ZSTD);
  });
  const names = columns.map(({ column }) => column);
  return assembleRowGroup(names, chunks, count, ZSTD);
}
